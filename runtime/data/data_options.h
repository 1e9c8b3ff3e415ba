#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/data/inputs.h"
#include "support/encoding.h"
#include "support/file.h"

namespace secc::runtime {

inline constexpr size_t kMaxDataFileBytes = 256 * kMebibyte;

/// The DATA of a command line.
struct DataOptions {
  std::vector<std::string> inputs;  ///< `FILE.json`, `NAME=FILE` or `NAME=FILE:COLUMN`.
  std::vector<std::string> sets;    ///< `NAME=1,2,3`.
  ReadOptions reading{};
};

/// The paths of the files that `options` names.
std::vector<std::string> dataFiles(const DataOptions& options);

/// Gives `inputs` all that `options` names, and returns the warnings. A file is read only once, so
/// several columns may come from one pipe. `texts` keeps the files by path, for a later call.
std::vector<std::string> readData(const DataOptions& options, Inputs& inputs,
                                  std::map<std::string, DecodedText>& texts);

inline std::vector<std::string> readData(const DataOptions& options, Inputs& inputs) {
  std::map<std::string, DecodedText> texts;
  return readData(options, inputs, texts);
}

}  // namespace secc::runtime
