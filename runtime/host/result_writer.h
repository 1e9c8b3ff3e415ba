#pragma once

#include <vector>

#include "runtime/crypto/paillier.h"
#include "runtime/formats/enc_file.h"
#include "runtime/formats/record.h"

namespace secc::runtime {

/// Writes the records of a run to a `.enc` file.
///
/// Hides: how a private result was made. Each gets fresh randomness, so that it cannot be linked
/// with an input, with another result or with the host's open data.
/// Checked by: `test_results_cannot_be_linked`.
class ResultWriter final : public RecordBatcher {
 public:
  /// `manifest` must outlive the writer.
  ResultWriter(EncWriter writer, const Manifest& manifest, PublicKey key);

  /// Ends the file. The outcome is what the host may know: an open fault, or the exit status.
  Outcome finish();
  /// Whether only the key holder can tell if there was a fault before the end.
  bool mayHidePrivateFault() const { return mayHidePrivateFault_; }

 private:
  void process(std::vector<Record> records) override;

  EncWriter writer_;
  const Manifest& manifest_;
  PublicKey key_;
  Outcome ending_;
  bool mayHidePrivateFault_ = false;
};

}  // namespace secc::runtime
