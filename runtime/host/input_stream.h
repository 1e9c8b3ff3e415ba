#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "runtime/crypto/seed_stream.h"
#include "runtime/data/inputs.h"
#include "runtime/host/input_files.h"
#include "runtime/host/input_validator.h"
#include "runtime/host/run_program.h"

namespace secc::runtime {

/// The items of the inputs that are given, in the program's order. Private values that are given in
/// clear are encrypted or sealed a batch at a time, as they are asked for.
class InputStream final : public InputSource {
 public:
  struct Options {
    /// For the private values that are given in clear.
    Encrypt encrypt{};
    Cells cells = Cells::Ciphertexts;  ///< Whether those are sealed.
    InputFiles* files = nullptr;
    InputValidator* validator = nullptr;  ///< For the ciphertexts in files.
    bool isRehearsal = false;             ///< Whether anything may stand in for the private values.
    std::function<void(uint64_t done)> progress{};
  };

  /// `inputs` must outlive the stream.
  InputStream(const Inputs& inputs, Options options);

  bool feed(InputSink& sink) override;
  uint64_t total() const { return total_; }

 private:
  uint64_t countOf(size_t input) const;
  void feedFlags(InputSink& sink);
  void feedGiven(const InputDeclaration& input, uint64_t count, InputSink& sink);
  /// The number of items that it took.
  uint64_t feedFiles(const InputDeclaration& input, uint64_t count, InputSink& sink);
  void advance(uint64_t count);

  const Inputs& inputs_;
  Options options_;
  std::vector<uint64_t> counts_;
  uint64_t total_ = 0;
  uint64_t done_ = 0;
  bool hasBegun_ = false;
  std::optional<SeedStream> sealing_;
  mpz_class seed_;

  size_t input_ = 0;
  bool hasLength_ = false;  ///< Whether the current input's has been given.
  uint64_t position_ = 0;   ///< In the current input.
  size_t part_ = 0;
  uint64_t positionInPart_ = 0;
};

}  // namespace secc::runtime
