#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/data/inputs.h"
#include "runtime/formats/record.h"
#include "support/image/manifest.h"
#include "support/image/port_protocol.h"

namespace secc::runtime {

/// The most that a run may print. Output waits for the end of the run, as a fault withholds it.
inline constexpr size_t kMaxOutputBytes = size_t{1} << 30;

/// Appends what C's `printf` prints for `format`, with `values` as `PrintSite` lays them out.
/// Throws `InputError` if they do not match, and `RunError` past `kMaxOutputBytes`.
void appendFormatted(std::string& output, std::string_view format,
                     std::span<const port::Number> values);

/// Builds an outcome from what a program says, in clear. It ignores all that follows the end.
/// A site that the manifest lacks throws `InputError`.
class Transcript {
 public:
  /// `manifest` must outlive the transcript.
  explicit Transcript(const Manifest& manifest) : manifest_(manifest) {}

  void print(uint64_t site);
  void value(port::Number value);
  /// A signed value of the current print site lies outside its type.
  void overflow();
  void fault(uint64_t site);
  void exit(int64_t status);

  bool hasEnded() const { return hasEnded_; }
  Outcome takeOutcome();

 private:
  const PrintSite& currentPrint() const;
  void finishPrint();
  void addPrint(const PrintSite& site);
  void addResult(OutputDeclaration output);
  void endWith(const FaultSite& fault);

  const Manifest& manifest_;
  std::optional<uint64_t> printSite_;
  std::vector<port::Number> values_;
  Outcome outcome_;
  bool hasEnded_ = false;
};

/// The host of a run without encryption.
class ClearHost final : public port::PlainHost {
 public:
  /// Both must outlive the host, and all inputs must be given.
  ClearHost(const Manifest& manifest, const Inputs& inputs)
      : inputs_(inputs), transcript_(manifest) {}

  port::Number read() override;
  void print(uint64_t site) override { transcript_.print(site); }
  void value(port::Number value) override { transcript_.value(value); }
  void fault(uint64_t site) override { transcript_.fault(site); }
  void exit(int64_t status) override { transcript_.exit(status); }

  Outcome takeOutcome() { return transcript_.takeOutcome(); }

 private:
  const Inputs& inputs_;
  size_t input_ = 0;
  size_t position_ = 0;  ///< In the current input, counting its length if that is sent.
  Transcript transcript_;
};

}  // namespace secc::runtime
