#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "runtime/crypto/paillier.h"
#include "runtime/formats/enc_file.h"
#include "runtime/formats/record.h"

namespace secc::runtime {

/// Writes the records of a run to a `.enc` file.
///
/// Hides: all that a private result holds beyond what is printed. Each gets fresh randomness, so
/// that it cannot be linked with an input or another result, and the bits above its type get a
/// mask. The private faults of a site become one record, which says only whether there was any.
/// Checked by: `Results` in tests/driver/test_privacy.py.
class ResultWriter final : public RecordBatcher {
 public:
  /// `manifest` must outlive the writer.
  ResultWriter(EncWriter writer, const Manifest& manifest, PublicKey key);

  /// Ends the file. The outcome is what the host may know: an open fault, or the exit status.
  Outcome finish();
  /// Whether only the key holder can tell if there was a fault before the end.
  bool mayHidePrivateFault() const { return !faults_.empty(); }

 private:
  void process(std::vector<Record> records) override;
  void mergeFault(Record record);
  void writeFaults();

  EncWriter writer_;
  const Manifest& manifest_;
  PublicKey key_;
  Outcome ending_;
  std::vector<Record> faults_;  ///< The sum for each site and each file, in order of appearance.
  std::map<std::pair<int64_t, std::string>, size_t> faultPlaces_;
};

}  // namespace secc::runtime
