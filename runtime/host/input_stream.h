#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "runtime/data/inputs.h"
#include "runtime/host/input_files.h"
#include "runtime/host/input_validator.h"
#include "runtime/host/run_program.h"

namespace secc::runtime {

/// The items of the inputs that are given, in the program's order. Private values that are given in
/// clear are encrypted a batch at a time, as they are asked for.
class InputStream final : public InputSource {
 public:
  struct Options {
    Encrypt encrypt{};
    InputFiles* files = nullptr;
    InputValidator* validator = nullptr;  ///< For the private values in files.
    /// Whether every private value is replaced by some ciphertext, for a rehearsal.
    bool hidesPrivate = false;
    std::function<void(uint64_t done)> progress{};
  };

  /// `inputs` must outlive the stream.
  InputStream(const Inputs& inputs, Options options);

  std::optional<PortItem> next() override;
  uint64_t total() const { return total_; }

 private:
  uint64_t countOf(size_t input) const;
  void refill();
  std::vector<PortItem> readFiles(const InputDeclaration& input, uint64_t count);

  const Inputs& inputs_;
  Options options_;
  std::vector<uint64_t> counts_;
  uint64_t total_ = 0;
  uint64_t done_ = 0;

  size_t input_ = 0;
  uint64_t position_ = 0;  ///< In the current input.
  size_t part_ = 0;
  uint64_t positionInPart_ = 0;
  std::deque<PortItem> ready_;
};

}  // namespace secc::runtime
