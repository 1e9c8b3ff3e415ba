#include "support/ir/ranges.h"

#include <llvm/IR/Operator.h>

#include "support/image/port_protocol.h"
#include "support/ir/lowered.h"
#include "support/ir/reals.h"

namespace secc::ir {
namespace {

using llvm::APInt;
using llvm::ConstantRange;
using llvm::Instruction;
using llvm::Value;

constexpr unsigned kRoundsBeforeWidening = 3;
constexpr unsigned kRoundsForCounters = 16;

/// The range of the narrowest C type that holds `range`, or the non-negative half of that.
ConstantRange widened(const ConstantRange& range) {
  const unsigned width = range.getBitWidth();
  for (const unsigned bits : {1U, 7U, 8U, 15U, 16U, 31U, 32U, 63U}) {
    if (bits >= width) break;
    const APInt limit = APInt::getOneBitSet(width, bits);
    for (const APInt& lowest : {APInt(width, 0), -limit}) {
      ConstantRange candidate = ConstantRange::getNonEmpty(lowest, limit);
      if (candidate.contains(range)) return candidate;
    }
  }
  return ConstantRange::getFull(width);
}

ConstantRange ofComparison(const llvm::ICmpInst& test, RangeOf rangeOf) {
  if (widthOf(test.getOperand(0)) == 0) return ConstantRange::getFull(1);
  const ConstantRange left = rangeOf(test.getOperand(0));
  const ConstantRange right = rangeOf(test.getOperand(1));
  if (left.isEmptySet() || right.isEmptySet()) return ConstantRange::getEmpty(1);
  if (left.icmp(test.getPredicate(), right)) return {APInt(1, 1)};
  if (left.icmp(test.getInversePredicate(), right)) return {APInt(1, 0)};
  return ConstantRange::getFull(1);
}

/// Sums wrap, a divisor of 0 is 1, and a count that is too large is 0.
ConstantRange ofTotal(const llvm::BinaryOperator& operation, const ConstantRange& left,
                      const ConstantRange& right) {
  const unsigned width = left.getBitWidth();
  const auto with = [&](const ConstantRange& operand) {
    return left.binaryOp(operation.getOpcode(), operand);
  };
  ConstantRange result = with(right);
  if (operation.isShift() && right.getUnsignedMax().uge(width)) return result.unionWith(left);
  if (operation.isIntDivRem() && right.contains(APInt(width, 0)))
    result = result.unionWith(with(APInt(width, 1)));
  const APInt least = APInt::getSignedMinValue(width);
  if (operation.getOpcode() == Instruction::SDiv && left.contains(least) &&
      right.contains(APInt::getAllOnes(width))) {
    return result.unionWith(least);
  }
  return result;
}

ConstantRange ofArithmetic(const llvm::BinaryOperator& operation, RangeOf rangeOf, bool isTotal) {
  const unsigned width = widthOf(&operation);
  const ConstantRange left = rangeOf(operation.getOperand(0));
  const ConstantRange right = rangeOf(operation.getOperand(1));
  if (left.isEmptySet() || right.isEmptySet()) return ConstantRange::getEmpty(width);
  const auto* flags = llvm::dyn_cast<llvm::OverflowingBinaryOperator>(&operation);
  ConstantRange result =
      isTotal ? ofTotal(operation, left, right) : left.binaryOp(operation.getOpcode(), right);
  if (!isTotal && flags != nullptr && flags->getNoWrapKind() != 0 && !operation.isShift()) {
    result = left.overflowingBinaryOp(operation.getOpcode(), right, flags->getNoWrapKind());
  }
  // The operation is undefined for all operands, so it is never live. The full range stays
  // monotone.
  return result.isEmptySet() ? ConstantRange::getFull(width) : result;
}

/// The members of `range` that fit a signed integer of `width` bits, or else the nearest that does.
ConstantRange fitted(const ConstantRange& range, unsigned width) {
  if (range.isEmptySet()) return ConstantRange::getEmpty(width);
  const auto fit = [&](const APInt& end) {
    return width < end.getBitWidth() ? end.truncSSat(width) : end.sext(width);
  };
  return ConstantRange::getNonEmpty(fit(range.getSignedMin()), fit(range.getSignedMax()) + 1);
}

ConstantRange ofPick(const llvm::CallInst& pick, RangeOf rangeOf) {
  const ConstantRange index = rangeOf(pick.getArgOperand(0));
  const auto operandAt = [&](const APInt& position) {
    return std::clamp<int64_t>(position.getSExtValue(), 0, pick.arg_size() - 2) + 1;
  };
  ConstantRange range = ConstantRange::getEmpty(widthOf(&pick));
  if (index.isEmptySet()) return range;
  for (int64_t at = operandAt(index.getSignedMin()); at <= operandAt(index.getSignedMax()); ++at)
    range = range.unionWith(rangeOf(pick.getArgOperand(at)));
  return range;
}

ConstantRange ofWideOperation(const llvm::CallInst& call, RangeOf rangeOf) {
  using enum RealOperation;
  const std::optional<RealOperation> operation = realOperationOf(&call);
  const auto size = static_cast<unsigned>(constantArgument(call, call.arg_size() - 2));
  const APInt zero(kWideBits, 0);
  const auto power = [&](unsigned exponent) { return (zero + 1).shl(exponent); };
  if (operation == Zeros) return {zero, zero + size};
  if (operation == Normalised) return {power(size - 1), power(size)};
  if (operation != Shift)
    return ConstantRange::getNonEmpty(zero, power(operation == Root ? (size + 1) / 2 : size));
  return rangeOf(call.getArgOperand(0)).multiply({zero + 1, power(size) + 1});
}

}  // namespace

ConstantRange Ranges::ofOperation(const Instruction& instruction, RangeOf rangeOf, bool isTotal) {
  const unsigned width = widthOf(&instruction);
  if (const auto* test = llvm::dyn_cast<llvm::ICmpInst>(&instruction))
    return ofComparison(*test, rangeOf);
  if (const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(&instruction)) {
    return ofArithmetic(*operation, rangeOf, isTotal);
  }
  if (llvm::isa<llvm::SExtInst, llvm::ZExtInst, llvm::TruncInst>(instruction)) {
    return rangeOf(instruction.getOperand(0))
        .castOp(llvm::cast<llvm::CastInst>(instruction).getOpcode(), width);
  }
  if (realOperationOf(&instruction) == RealOperation::Fit) {
    return fitted(rangeOf(instruction.getOperand(0)), width);
  }
  if (isWide(realOperationOf(&instruction)))
    return ofWideOperation(llvm::cast<llvm::CallInst>(instruction), rangeOf);
  if (intrinsicOf(&instruction) == Intrinsic::InRange) return rangeOf(instruction.getOperand(0));
  if (intrinsicOf(&instruction) == Intrinsic::Pick)
    return ofPick(llvm::cast<llvm::CallInst>(instruction), rangeOf);
  if (isTotal && countsRows(&instruction))
    return {APInt(width, 0), APInt(width, port::kMaxRows + 1)};
  return ConstantRange::getFull(width);
}

// With every test in play, two counters may widen only in turn, and so need more rounds.
Ranges::Ranges(llvm::Function& function) : loops_(function), roundsBeforeGivingUp_(48) {
  solve(inFlowOrder(function));
}

void Ranges::solve(llvm::ArrayRef<const Instruction*> order) {
  const auto matters = [&](const Instruction* step) {
    return !isLeftOut(step) || llvm::any_of(step->operands(), [&](const llvm::Use& use) {
      return !isLeftOut(use) && writtenBy(use) != nullptr;
    });
  };
  const auto steps = llvm::to_vector(llvm::make_filter_range(order, matters));
  for (unsigned round = 0, changes = 1; changes != 0; ++round) {
    changes = 0;
    for (const Instruction* instruction : steps) changes += sweep(*instruction, round) ? 1 : 0;
  }
}

/// Gives true if a range changed: a `phi` sees a value from later in its loop only in the next
/// round.
bool Ranges::sweep(const Instruction& instruction, unsigned round) {
  bool grew = false;
  if (!isLeftOut(&instruction) && !instruction.getType()->isVoidTy()) {
    if (readBy(&instruction) == nullptr) {
      const ConstantRange range = compute(instruction);
      grew = range != current(&instruction);
      ranges_.insert_or_assign(&instruction, range);
    } else if (loops_ && llvm::isa<llvm::PHINode>(instruction)) {
      grew = limitCounter(llvm::cast<llvm::PHINode>(instruction), round);
    }
  }
  for (const llvm::Use& use : instruction.operands()) {
    const Value* carrier = writtenBy(use);
    if (carrier != nullptr && !isLeftOut(use))
      grew = write(carrier, current(use, placeOf(use)), round) || grew;
  }
  return grew;
}

/// Recovers the induction variable's bound from the trip count, since widening loses it.
bool Ranges::limitCounter(const llvm::PHINode& phi, unsigned round) {
  const unsigned width = widthOf(&phi);
  const ConstantRange needed = round < roundsBeforeGivingUp_
                                   ? loops_->ofCounter(
                                         phi, [&](const Value* value) { return current(value); })
                                   : ConstantRange::getFull(width);
  ConstantRange& limit = counterLimits_.try_emplace(&phi, width, false).first->second;
  if (limit.contains(needed)) return false;
  // Two counters that bound each other would grow one step at a time.
  limit = round < kRoundsForCounters ? limit.unionWith(needed) : ConstantRange::getFull(width);
  return true;
}

bool Ranges::write(const Value* carrier, const ConstantRange& range, unsigned round) {
  const unsigned width = range.getBitWidth();
  ConstantRange& held = ranges_.try_emplace(carrier, ConstantRange::getEmpty(width)).first->second;
  const ConstantRange needed =
      round < roundsBeforeGivingUp_ ? range : ConstantRange::getFull(width);
  if (held.contains(needed)) return false;
  const bool widens = round >= kRoundsBeforeWidening && !held.isEmptySet();
  held = widens ? widened(held.unionWith(needed)) : held.unionWith(needed);
  return true;
}

ConstantRange Ranges::current(const Value* node) const {
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(node)) return {constant->getValue()};
  if (llvm::isa<llvm::UndefValue>(node)) return {APInt(widthOf(node), 0)};
  if (llvm::isa<llvm::ConstantExpr>(node)) return ConstantRange::getFull(widthOf(node));
  const Value* carrier = readBy(node);
  if (carrier == nullptr && llvm::isa<llvm::Argument>(node))
    return ConstantRange::getFull(widthOf(node));
  const auto found = ranges_.find(carrier != nullptr ? carrier : node);
  if (found == ranges_.end()) return ConstantRange::getEmpty(widthOf(node));
  const auto limit = counterLimits_.find(node);
  return limit != counterLimits_.end() ? found->second.intersectWith(limit->second) : found->second;
}

ConstantRange Ranges::current(const Value* value, const Instruction& place) const {
  if (!loops_) return current(value);
  return loops_->allowedAt(value, current(value), place,
                           [&](const Value* other) { return current(other); });
}

ConstantRange Ranges::at(const Value* value, const Instruction& place) const {
  const ConstantRange range = current(value, place);
  return range.isEmptySet() ? of(value) : range;
}

bool Ranges::narrows(const Instruction& choice, bool side) const {
  return llvm::isa<llvm::ICmpInst>(choice.getOperand(0)) &&
         armOf(choice, side) != current(choice.getOperand(side ? 1 : 2));
}

ConstantRange Ranges::of(const Value* node) const {
  const ConstantRange range = current(node);
  return range.isEmptySet() ? ConstantRange::getFull(range.getBitWidth()) : range;
}

ConstantRange Ranges::compute(const Instruction& instruction) const {
  if (isChoice(&instruction)) return armOf(instruction, true).unionWith(armOf(instruction, false));
  const auto rangeOf = [&](const Value* operand) { return current(operand, instruction); };
  if (const auto* test = llvm::dyn_cast<llvm::ICmpInst>(&instruction); test != nullptr && loops_) {
    if (const std::optional<bool> outcome = loops_->repeatedOutcome(*test, rangeOf))
      return APInt(1, *outcome ? 1 : 0);
  }
  return evaluate(instruction, rangeOf);
}

/// The range of one arm when it is chosen: `x < 0 ? -x : x` is never negative.
ConstantRange Ranges::armOf(const Instruction& choice, bool side) const {
  const Value* arm = choice.getOperand(side ? 1 : 2);
  const Value* condition = choice.getOperand(0);
  if (!current(condition).contains(APInt(1, side ? 1 : 0)))
    return ConstantRange::getEmpty(widthOf(arm));
  ConstantRange range = current(arm, choice);
  const auto* test = llvm::dyn_cast<llvm::ICmpInst>(condition);
  if (test == nullptr || widthOf(test->getOperand(0)) == 0) return range;

  const auto predicate = side ? test->getPredicate() : test->getInversePredicate();
  for (const unsigned operand : {0U, 1U}) {
    const Value* tested = test->getOperand(operand);
    if (llvm::isa<llvm::Constant>(tested)) continue;
    const ConstantRange allowed = ConstantRange::makeAllowedICmpRegion(
        operand == 0 ? predicate : llvm::ICmpInst::getSwappedPredicate(predicate),
        current(test->getOperand(1 - operand)));
    Assumption assumption{tested, current(tested).intersectWith(allowed)};
    range = range.intersectWith(under(assumption, arm, 0));
    if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(tested)) {
      const Value* narrow = llvm::cast<Instruction>(tested)->getOperand(0);
      assumption = {narrow, assumption.range.truncate(widthOf(narrow))};
      range = range.intersectWith(under(assumption, arm, 0));
    }
  }
  return range;
}

ConstantRange Ranges::under(const Assumption& assumption, const Value* value,
                            unsigned depth) const {
  if (value == assumption.value) return assumption.range;
  if (depth == kDeepestRefinement || !llvm::isa<llvm::BinaryOperator, llvm::CastInst>(value)) {
    return current(value);
  }
  return evaluate(*llvm::cast<Instruction>(value),
                  [&](const Value* operand) { return under(assumption, operand, depth + 1); });
}

}  // namespace secc::ir
