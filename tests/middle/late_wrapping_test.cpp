#include "middle/analysis/late_wrapping.h"

#include <gtest/gtest.h>

#include <cmath>

#include "middle/lower/analyses.h"
#include "support/image/port_protocol.h"
#include "tests/middle/random_loop.h"

namespace secc::middle {
namespace {

using llvm::APInt;
using llvm::Instruction;
using llvm::Value;

constexpr unsigned kWide = 256;

APInt wide(double number) {
  return llvm::APIntOps::RoundDoubleToAPInt(number, kWide);
}

/// Follows a run with the numbers that the groups would hold if nothing were ever reduced, and if
/// all that enters a group were as large as it may be.
class UnreducedRun {
 public:
  UnreducedRun(const RandomLoop& loop, const Analyses& analyses)
      : loop_(loop), analyses_(analyses) {}

  void visit(const Instruction& instruction) {
    if (llvm::isa<llvm::StoreInst>(instruction)) write(instruction.getOperandUse(0));
    if (instruction.isTerminator()) {
      for (const llvm::PHINode& phi : loop_.body().phis()) write(phi.getOperandUse(1));
    }
    const std::optional<LateGroup> group = analyses_.lateWrapping.groupOf(&instruction);
    if (!group || instruction.getType()->isVoidTy()) return;
    const APInt number = numbers_[&instruction] = compute(instruction, *group);
    ++checked;

    const unsigned bits = analyses_.bitUse.demandOf(&instruction);
    ASSERT_TRUE(number.trunc(bits) == loop_.valueOf(&instruction).trunc(bits))
        << "a member is congruent to its value";
    ASSERT_TRUE(number.abs().ule(wide(group->start) + wide(group->step) * additions_))
        << "a member grows by at most one step an addition";
    ASSERT_GE(group->held, group->start + std::ldexp(group->step, 48));
    ASSERT_LT(group->held, std::ldexp(1.0, port::kPlaintextBits));
  }

  size_t checked = 0;

 private:
  /// The greatest number below `limit` that is congruent to `value`.
  APInt largest(const Value* value, double limit) const {
    const unsigned width = widthOf(value);
    const APInt top = wide(limit).lshr(width) - 1;
    return (top << width) | loop_.valueOf(value).zext(kWide);
  }

  APInt entering(const Value* value, const LateGroup& group, double limit) const {
    const std::optional<LateGroup> origin = analyses_.lateWrapping.groupOf(value);
    return origin && origin->id == group.id ? numbers_.at(value) : largest(value, limit);
  }

  void write(const llvm::Use& use) {
    const Value* carrier = analyses_.carriers.writtenBy(use);
    if (const std::optional<LateGroup> group = analyses_.lateWrapping.groupOf(carrier)) {
      carried_[carrier] = entering(use, *group, group->start);
    }
  }

  APInt compute(const Instruction& member, const LateGroup& group) {
    if (const Value* carrier = analyses_.carriers.readBy(&member)) {
      return carried_.contains(carrier) ? carried_[carrier] : largest(&member, group.start);
    }
    if (member.isBinaryOp()) {
      ++additions_;
      const APInt left = entering(member.getOperand(0), group, group.step);
      const APInt right = entering(member.getOperand(1), group, group.step);
      return member.getOpcode() == Instruction::Add ? left + right : left - right;
    }
    const unsigned source = member.isCast()                               ? 0
                            : loop_.valueOf(member.getOperand(0)).isOne() ? 1
                                                                          : 2;
    return entering(member.getOperand(source), group, group.start);
  }

  const RandomLoop& loop_;
  const Analyses& analyses_;
  std::map<const Value*, APInt> numbers_;
  std::map<const Value*, APInt> carried_;
  uint64_t additions_ = 0;
};

TEST(LateWrapping, UnreducedNumbersStayCongruentAndWithinTheirBounds) {
  size_t checked = 0;
  for (unsigned seed = 0; seed < 4000; ++seed) {
    RandomLoop loop(seed, RandomLoop::Operations::MostlySums);
    const Analyses analyses(loop.module());
    UnreducedRun run(loop, analyses);
    loop.run([&](const Instruction& instruction) { run.visit(instruction); });
    ASSERT_FALSE(HasFailure()) << "seed " << seed;
    checked += run.checked;
  }
  EXPECT_GT(checked, 10'000U) << "to find no group is trivially sound";
}

}  // namespace
}  // namespace secc::middle
