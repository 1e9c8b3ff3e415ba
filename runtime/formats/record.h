#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/crypto/packing.h"
#include "support/image/manifest.h"
#include "support/image/port_protocol.h"

namespace secc::runtime {

/// The mask on the bits of a result that lie above its type is below 2^this.
inline constexpr unsigned kMaskedResultBits = port::kPlaintextBits + 41;

/// An item on the port of a compiled program.
struct PortItem {
  mpz_class number;  ///< A signed integer, or a ciphertext in X form.
  bool isCiphertext = false;
  /// If not 0, the number is so many bits, which may be sealed and padded.
  unsigned bits = 0;
};

enum class RecordKind {
  // As on the port.
  Print,
  Value,
  Fault,
  PrivateFault,
  Exit,
  // The host's own, from version 2 of `.enc` on.
  InvalidInput,  ///< A ciphertext that is not 0 if a value in a file lay outside its type.
  Factors,       ///< A pack of masked values. Slots are numbered through all such records.
  Products,      ///< A sum of products of slots, which a `Value` right after it lacks.
  // From version 3 on.
  KeptFault,  ///< As `InvalidInput`, for a file that was kept from a run with a private fault.
  Seed,       ///< The ciphertext of the seed whose stream seals the private items after it.
  Pad,        ///< The next `kPadPartBits` of the seed that pads the values; noise after a fault.
};

inline constexpr unsigned kPadPartBits = 32;

/// Whether a record's item is 0 unless there was a private fault.
inline bool isFaultFlag(RecordKind kind) {
  return kind == RecordKind::PrivateFault || kind == RecordKind::InvalidInput ||
         kind == RecordKind::KeptFault;
}

/// What the private cells of a run are, and so how a file holds its private values.
enum class Cells {
  Ciphertexts,
  Shares,  ///< A file is sealed.
};

inline std::string cellsName(Cells cells) {
  return cells == Cells::Shares ? "shares" : "ciphertexts";
}

/// How many bits of the pad's stream an item of a padded file takes.
inline size_t padBitsOf(const PortItem& item, const PublicKey& key) {
  return item.isCiphertext ? key.bits() + 64 : item.bits;
}

/// One record of a run's results. An input item is a `Value` whose operand is 0.
struct Record {
  RecordKind kind = RecordKind::Value;
  int64_t operand = 0;  ///< A site, a value format or an exit status.
  PortItem item{};
  std::string file{};                ///< Of `InvalidInput` and `KeptFault`.
  std::vector<port::Bound> slots{};  ///< Of `Factors`.
  /// Of `Products`. Where `right` is `kNoSlot`, `left` is the number of an earlier such record.
  std::vector<ProductTerm> terms{};
};

/// Takes the records of a run, other than its requests to the oracle, in program order.
class RecordSink {
 public:
  virtual ~RecordSink() = default;
  virtual void add(Record record) = 0;
};

/// Gathers records, so that the work on their ciphertexts can use all cores.
class RecordBatcher : public RecordSink {
 public:
  void add(Record record) final;
  /// Deals with the records so far.
  void flush();

 protected:
  virtual void process(std::vector<Record> records) = 0;

 private:
  std::vector<Record> records_;
};

/// The ciphertexts among `records`, other than packs, moved out; `restoreNumbers` puts others in
/// their places.
std::vector<mpz_class> takeCiphertexts(std::vector<Record>& records);
void restoreNumbers(std::vector<Record>& records, std::vector<mpz_class> numbers);

/// The fault that a record names. Throws `InputError` if the manifest has no such site.
const FaultSite& faultSiteOf(const Manifest& manifest, int64_t site);

/// The final value of an `output` variable.
struct NamedResult {
  OutputDeclaration declaration;
  std::vector<port::Number> values;
};

/// How a run ended.
struct Outcome {
  std::string output;              ///< Empty after a fault.
  std::optional<FaultSite> fault;  ///< The first.
  int64_t exitStatus = 0;
  /// Private faults that happened too. A result file does not say in which order.
  std::vector<FaultSite> otherFaults{};
  std::vector<NamedResult> results{};  ///< None after a fault.
  std::string errorOutput{};           ///< What it wrote to `stderr`.
};

}  // namespace secc::runtime
