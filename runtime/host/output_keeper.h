#pragma once

#include <string>
#include <vector>

#include "runtime/formats/enc_file.h"
#include "runtime/formats/record.h"
#include "runtime/oracle/oracle.h"
#include "support/real_format.h"

namespace secc::runtime {

/// Passes the records of a run on, and keeps the values of its `output` variables, so that they can
/// be the inputs of another run.
class OutputKeeper final : public RecordSink {
 public:
  /// All must outlive the keeper.
  OutputKeeper(const Manifest& manifest, const PublicKey& key, RecordSink& next)
      : manifest_(manifest), key_(key), next_(next) {}

  void add(Record record) override;

  /// Whether the run has ended with status 0.
  bool isComplete() const { return isComplete_; }

  /// A private result may hold bits above its type, which `decrypt` drops. An input may not, and
  /// only a blind oracle can take them off.
  bool needsOracle() const { return !unreduced_.empty(); }

  /// Writes a `.enc` file of inputs, each ciphertext with fresh randomness. `oracle` may be null,
  /// and what it is asked is added to `counts`. `countedFiles` goes into the header.
  void write(EncWriter::Output output, std::vector<std::string> countedFiles, Oracle* oracle,
             RequestCounts& counts);

 private:
  static constexpr size_t kValuesInBatch = 4096;

  struct Unreduced {
    size_t item;
    port::ValueFormat format;
    const OutputDeclaration* output;
    const OutputDeclaration* type;  ///< The output, or one of its fields.
    mpz_class divisor = 1;          ///< Of a real.
    /// In a pass, a real is multiplied by `factor`, and rounded to a multiple of 2^shift.
    mpz_class factor = 1;
    unsigned shift = 0;
    /// `factor` only comes near 2^shift / `divisor`, so each pass divides what the last left over.
    size_t passes = 1;
    mpz_class quotient = 1;  ///< The ciphertext of what the passes have given.

    void planDivision();
  };

  void addValue(const Record& record);
  void reduce(Oracle* oracle, RequestCounts& counts);

  const Manifest& manifest_;
  const PublicKey& key_;
  RecordSink& next_;
  const OutputDeclaration* current_ = nullptr;
  uint64_t position_ = 0;  ///< In the current output.
  bool followsProducts_ = false;
  bool isComplete_ = false;
  port::Descaler descaler_;
  std::vector<PortItem> items_;
  std::vector<Unreduced> unreduced_;
};

}  // namespace secc::runtime
