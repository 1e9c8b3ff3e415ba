#pragma once

#include <optional>
#include <vector>

#include "runtime/crypto/paillier.h"
#include "runtime/crypto/seed_stream.h"
#include "runtime/formats/enc_file.h"
#include "runtime/formats/record.h"

namespace secc::runtime {

/// Writes the records of a run, or its kept outputs, to a `.enc` file.
///
/// Hides: all that a private result holds beyond what is printed. A ciphertext gets fresh
/// randomness, so that it cannot be linked with an input or another result, and the bits above its
/// type get a mask. A flag says only whether there was any fault. In a padded file every value lies
/// under the stream of a one-time seed, which the file gives only if there was none.
/// Checked by: `Results` in tests/driver/test_privacy.py.
class ResultWriter final : public RecordBatcher {
 public:
  /// `manifest` must outlive the writer.
  ResultWriter(EncWriter writer, const Manifest& manifest, PublicKey key);

  /// Ends the file. The outcome is what the host may know: an open fault, or the exit status.
  Outcome finish();
  /// Whether only the key holder can tell if there was a fault before the end.
  bool mayHidePrivateFault() const { return hasFlags_; }

 private:
  void process(std::vector<Record> records) override;
  void hideCounts(std::vector<Record>& records) const;
  /// What to add to a record's item.
  mpz_class maskFor(Record& record);

  EncWriter writer_;
  const Manifest& manifest_;
  PublicKey key_;
  Outcome ending_;
  bool hasFlags_ = false;
  Seed padSeed_ = randomSeed();
  SeedStream pad_{padSeed_};
  unsigned releasedBits_ = 0;  ///< Of the seed.
};

}  // namespace secc::runtime
