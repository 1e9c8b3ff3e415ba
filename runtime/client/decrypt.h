#pragma once

#include <chrono>
#include <vector>

#include "runtime/client/transcript.h"
#include "runtime/crypto/paillier.h"
#include "runtime/formats/record.h"

namespace secc::runtime {

/// Decrypts the records of a run into its outcome.
class ResultDecrypter final : public RecordBatcher {
 public:
  /// `manifest` must outlive the decrypter.
  ResultDecrypter(const Manifest& manifest, PrivateKey key);

  /// Whether a flushed record was a fault or the exit.
  bool hasEnded() const { return transcript_.hasEnded(); }
  Outcome takeOutcome();
  std::chrono::duration<double> timeSpent() const { return timeSpent_; }

 private:
  void process(std::vector<Record> records) override;
  void addValue(port::ValueFormat format, const mpz_class& plaintext);

  PrivateKey key_;
  Transcript transcript_;
  std::chrono::duration<double> timeSpent_{};
};

}  // namespace secc::runtime
