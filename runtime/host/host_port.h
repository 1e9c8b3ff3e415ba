#pragma once

#include <cstdint>
#include <vector>

#include "runtime/host/run_ahead.h"
#include "runtime/host/run_program.h"
#include "runtime/machine/processor.h"

namespace secc::runtime {

/// The host's side of support/port_protocol.h, and the one place that decodes its records.
/// An image that breaks the protocol throws `MachineFault`.
class HostPort final : public CellPort {
 public:
  HostPort(const CellArithmetic& arithmetic, RunAhead& work, InputSource& inputs, RecordSink& sink)
      : arithmetic_(arithmetic), work_(work), inputs_(inputs), sink_(sink) {}

  Cell read() override;
  void write(const Cell& cell) override;
  void echo() override;

  /// For when the program has halted.
  void requireEnd() const;

 private:
  mpz_class openField(size_t index);
  int64_t field(size_t index);
  size_t countField(size_t index);
  /// How many cells the record takes, as far as its beginning shows.
  size_t recordSize();
  void finishRecord();
  void finishSelection(bool hasBounds);
  void deliver(Record record);
  void deliverCiphertext(port::Tag tag, int64_t operand);

  const CellArithmetic& arithmetic_;
  RunAhead& work_;
  InputSource& inputs_;
  RecordSink& sink_;
  std::vector<Cell> record_;   ///< The one being written.
  std::vector<Cell> answers_;  ///< Those not yet read, the next one last.
  bool hasEnded_ = false;
};

}  // namespace secc::runtime
