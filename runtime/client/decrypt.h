#pragma once

#include <chrono>
#include <deque>
#include <exception>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "runtime/client/transcript.h"
#include "runtime/crypto/paillier.h"
#include "runtime/crypto/seed_stream.h"
#include "runtime/formats/record.h"
#include "support/image/real_format.h"

namespace secc::runtime {

/// Decrypts the records of a run into its outcome.
class ResultDecrypter final : public RecordBatcher {
 public:
  enum class Origin {
    Machine,     ///< Straight from the port, in order.
    File,        ///< Perhaps damaged, and perhaps with the private faults merged and last.
    PaddedFile,  ///< Its values can be read only at its end, and only if there was no fault.
  };

  /// `manifest` must outlive the decrypter.
  ResultDecrypter(const Manifest& manifest, PrivateKey key, Origin origin);

  /// Whether a flushed record was a fault or the exit.
  bool hasEnded() const { return transcript_.hasEnded(); }
  /// Throws `InputError` for results that the program cannot have made.
  Outcome takeOutcome();
  std::chrono::duration<double> timeSpent() const { return timeSpent_; }

 private:
  /// A record, decrypted and unsealed.
  struct Plain {
    RecordKind kind;
    int64_t operand;
    PortItem item;
  };

  void process(std::vector<Record> records) override;
  void unseal(Record& record);
  void removePad();
  void unpackFactors(std::vector<Record>& records);
  void addPrivateFault(const Record& record);
  void addProducts(std::span<const ProductTerm> terms);
  mpz_class withProducts(const mpz_class& plaintext);
  void addToTranscript(const Plain& record);
  void addValue(int64_t code, const mpz_class& plaintext);

  const Manifest& manifest_;
  PrivateKey key_;
  Origin origin_;
  Transcript transcript_;
  port::Descaler descaler_;
  /// Those in a file that happened. What follows a fault is garbage, so a failure to make sense of
  /// a value waits until it is known that there was none.
  std::vector<FaultSite> privateFaults_;
  std::set<int64_t> faultedSites_;
  std::exception_ptr failure_;
  std::optional<SeedStream> sealing_;
  mpz_class padSeed_;
  unsigned padSeedBits_ = 0;
  std::deque<Plain> padded_;
  std::vector<Limbs> factors_;   ///< Masked.
  std::vector<mpz_class> sums_;  ///< Of the `Products` records so far.
  mpz_class products_;           ///< What the next value lacks.
  std::chrono::duration<double> timeSpent_{};
};

}  // namespace secc::runtime
