#pragma once

#include "runtime/host/ciphertext_work.h"
#include "runtime/machine/tape.h"

namespace secc::runtime {

/// Keeps the schedule and the counts of `CiphertextWork`, and computes nothing. Its cells are
/// shares on a tape, which knows their rounds. Checked by: `RehearsalCountsAsTheRunDoes` in
/// tests/runtime/host.
class CiphertextRehearsal final : public PrivateWork {
 public:
  CiphertextRehearsal(const WorkContext& context, Forecast& forecast);

  Tape& tape() { return tape_; }

  Cells cells() const override { return Cells::Ciphertexts; }
  void watch(std::vector<Cell>& cells) override { tape_.watch(cells); }

  Cell admit(mpz_class /*ciphertext*/, unsigned /*bits*/) override { return tape_.fresh(0); }
  void beginSealed(const mpz_class& /*seed*/, uint64_t /*position*/) override {}
  Cell unseal(const Bits256& /*sealed*/, unsigned bits, bool /*isSigned*/) override {
    return random(bits);
  }

  void select(std::span<const BoundedCell> operands, size_t positiveCount,
              std::vector<Cell>& answers) override;
  void split(const BoundedCell& x, std::span<const port::Field> fields,
             std::vector<Cell>& answers) override;
  Cell multiply(const BoundedCell& left, const BoundedCell& right) override;
  Cell scale(const BoundedCell& x, const Cell& /*factor*/, int /*width*/) override {
    return tape_.multiply(x.cell, 1);
  }
  Cell lift(const Cell& /*open*/) override { return tape_.fresh(0); }
  Cell random(unsigned bits) override;

  Cell ifAny(const Cell& count, const Cell& /*value*/) override { return count; }
  void beginFile(RecordSink& /*sink*/) override {}
  void deliver(Record /*record*/) override { block(1); }
  void deliver(Record /*record*/, const Cell& /*value*/, unsigned /*bits*/) override { block(1); }
  void deliverAsInput(const Cell& /*value*/, unsigned /*bits*/) override { block(1); }

  void settle() override;

 private:
  void request(std::span<const BoundedCell> operands, size_t count, std::vector<Cell>& answers);
  void block(size_t cells) { tape_.takeRoom(static_cast<int64_t>(cells)); }
  void makeRoom(Memory& memory);

  const Manifest& manifest_;
  Forecast& forecast_;
  size_t keyBits_;
  WindowLimits limits_;
  Tape tape_;
  size_t waitingAnswers_ = 0;
  uint32_t trips_ = 0;  ///< Of the window.
  bool unseals_ = false;
};

}  // namespace secc::runtime
