#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "driver/api/secc.h"
#include "runtime/data/data_options.h"
#include "support/error.h"

namespace secc::driver {

enum class Emit { Image, Ceal, Llvm };

inline constexpr unsigned kDefaultOracleTimeoutSeconds = 120;

/// All that a command line can say. A path that is not given is empty.
struct Options {
  std::vector<std::string> sources;
  std::string program;  ///< An image.
  std::vector<std::string> encFiles;
  std::vector<std::string> reusedFiles;
  bool isUnpaired = false;
  runtime::DataOptions data;
  std::string key;
  std::string output;
  std::string stats;
  std::string trace;
  std::string keep;
  std::string rowList;
  std::string title;
  std::string instructions;
  bool json = false;

  api::CompileOptions compile;
  Emit emit = Emit::Image;
  bool embedG = false;
  std::optional<unsigned> bits;
  std::vector<unsigned> keySizes = {256, 512, 1024, 2048};  ///< Of `bench`.
  double latencyMilliseconds = 0;

  bool plain = false;
  bool simulate = false;
  std::optional<uint64_t> seed;
  unsigned threads = 0;  ///< 0 is all cores.
  std::optional<uint64_t> maxSteps;
  bool validates = false;
  std::string oracle;
  std::optional<runtime::Cells> cells;
  unsigned oracleTimeoutSeconds = kDefaultOracleTimeoutSeconds;

  unsigned keyBits() const { return bits.value_or(api::kDefaultKeyBits); }
};

}  // namespace secc::driver
