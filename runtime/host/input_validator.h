#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "runtime/formats/record.h"
#include "runtime/oracle/oracle.h"

namespace secc::runtime {

/// Makes sure, with a blind oracle, that private inputs lie inside their types. Neither the host
/// nor the oracle learns a verdict. Checked by: `Validation` in tests/driver/test_blindness.py.
class InputValidator {
 public:
  /// The most values to check in one round trip.
  static constexpr size_t kBatchSize = 4096;

  /// `sink` gets an `InvalidInput` record for every value.
  InputValidator(Oracle& oracle, const PublicKey& key, RecordSink& sink)
      : oracle_(oracle), key_(key), sink_(sink) {}

  struct Value {
    mpz_class& ciphertext;
    const InputDeclaration& type;
    std::string file;
  };

  /// Replaces each value that lies outside its type by 0.
  void check(std::span<const Value> values);

  uint64_t roundTrips() const { return roundTrips_; }

 private:
  Oracle& oracle_;
  const PublicKey& key_;
  RecordSink& sink_;
  uint64_t roundTrips_ = 0;
};

}  // namespace secc::runtime
