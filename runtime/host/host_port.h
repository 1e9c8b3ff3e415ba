#pragma once

#include <cstdint>
#include <vector>

#include "runtime/host/product_results.h"
#include "runtime/host/run_ahead.h"
#include "runtime/host/run_program.h"
#include "runtime/machine/processor.h"

namespace secc::runtime {

/// The host's side of support/port_protocol.h, and the one place that decodes its records.
/// An image that breaks the protocol throws `MachineFault`.
class HostPort final : public CellPort {
 public:
  HostPort(const CellArithmetic& arithmetic, const Manifest& manifest, RunAhead& work,
           InputSource& inputs, RecordSink& sink)
      : arithmetic_(arithmetic),
        manifest_(manifest),
        work_(work),
        inputs_(inputs),
        results_(manifest, sink) {}

  Cell read() override;
  void write(const Cell& cell) override;
  void echo() override;

  /// For when the program has halted.
  void requireEnd() const;
  /// Does the work that is pending, and delivers the records so far.
  void finish();

 private:
  mpz_class openField(size_t index);
  int64_t field(size_t index);
  size_t countField(size_t index);
  /// How many cells the record takes, as far as its beginning shows.
  size_t recordSize();
  void finishRecord();
  /// A `Bound` and the value after it.
  BoundedCell operandAt(size_t index, bool mayBeOpen = false);
  void finishSelection(bool hasBounds);
  void finishProduct();
  void finishSplit();
  void deliver(Record record);
  void deliverCiphertext(RecordKind kind, int64_t operand);

  const CellArithmetic& arithmetic_;
  const Manifest& manifest_;
  RunAhead& work_;
  InputSource& inputs_;
  ProductResults results_;
  std::vector<Cell> record_;   ///< The one being written.
  std::vector<Cell> answers_;  ///< Those not yet read, the next one last.
  bool hasEnded_ = false;
};

}  // namespace secc::runtime
