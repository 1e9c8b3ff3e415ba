#pragma once

#include <cstdint>
#include <vector>

#include "runtime/host/private_work.h"
#include "runtime/host/results.h"
#include "runtime/host/run_program.h"
#include "runtime/machine/processor.h"

namespace secc::runtime {

/// The host's side of support/image/port_protocol.h, and the one place that decodes its records.
/// An image that breaks the protocol throws `MachineFault`.
class HostPort final : public CellPort, private InputSink {
 public:
  HostPort(const CellArithmetic& arithmetic, PrivateWork& work, InputSource& inputs,
           Results& results);

  Cell read() override;
  void write(const Cell& cell) override;
  void echo() override;

  /// For when the program has halted.
  void requireEnd() const;

 private:
  void addOpen(port::Number value) override;
  void addCiphertext(mpz_class ciphertext, unsigned bits) override;
  void beginSealed(const mpz_class& seed, uint64_t position) override;
  void addSealed(const Bits256& sealed, const InputDeclaration& type) override;
  void takeAsFlag(RecordKind kind, const std::string& file) override;

  const Cell& openField(size_t index);
  int64_t field(size_t index);
  size_t countField(size_t index);
  /// How many cells the record takes, as far as its beginning shows.
  size_t recordSize();
  /// For when the record has the cells that were due.
  void advance();
  void finishRecord();
  /// A `Bound` and the value after it.
  BoundedCell operandAt(size_t index, bool mayBeOpen = false);
  void finishSelection(port::Tag tag);
  void finishSplit();
  Cell scaled(int64_t width);

  const CellArithmetic& arithmetic_;
  PrivateWork& work_;
  InputSource& inputs_;
  Results& results_;
  std::vector<Cell> record_;  ///< The one being written.
  size_t dueCells_ = 1;       ///< It has at least so many.
  std::vector<Cell> answers_;
  size_t readAnswers_ = 0;
  std::vector<Cell> items_;  ///< Of the inputs.
  size_t readItems_ = 0;
  std::vector<BoundedCell> operands_;
  std::vector<port::Field> fields_;
  bool hasEnded_ = false;
};

}  // namespace secc::runtime
