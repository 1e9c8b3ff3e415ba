#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "runtime/host/run_program.h"
#include "runtime/oracle/oracle.h"

namespace secc::runtime {

/// Makes sure, with the oracle, that ciphertexts lie inside their types. Neither the host nor the
/// oracle learns a verdict. Checked by: `Validation` in tests/driver/test_blindness.py.
class InputValidator {
 public:
  /// The most values to check in one round trip.
  static constexpr size_t kBatchSize = 4096;

  InputValidator(Oracle& oracle, const PublicKey& key) : oracle_(oracle), key_(key) {}

  struct Value {
    mpz_class& ciphertext;
    const InputDeclaration& type;
    std::string file;
  };

  /// Replaces each value that lies outside its type by 0, and gives `sink` a flag of that `kind`
  /// for each file.
  void check(std::span<const Value> values, RecordKind kind, InputSink& sink);

  uint64_t roundTrips() const { return roundTrips_; }

 private:
  Oracle& oracle_;
  const PublicKey& key_;
  uint64_t roundTrips_ = 0;
};

}  // namespace secc::runtime
