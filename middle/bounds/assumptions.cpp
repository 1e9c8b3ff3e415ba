#include "middle/bounds/assumptions.h"

#include "support/ir/reals.h"

namespace secc::middle {

Assumptions::Assumptions(const Module& module, const Analyses& analyses,
                         const ValueRanges& openRanges)
    : analyses_(analyses), openRanges_(openRanges) {
  const auto addReader = [&](const Value& value) {
    if (analyses.privateValues.contains(&value))
      readers_[analyses.carriers.nodeOf(&value)].push_back(&value);
  };
  for (const Function& function : module) {
    llvm::for_each(function.args(), addReader);
    for (const Instruction& instruction : llvm::instructions(function)) {
      addReader(instruction);
      if (analyses.privateValues.contains(&instruction)) inspect(instruction);
    }
  }
  // The lowering takes an open operand to be inside its live range too.
  for (const Instruction& instruction : instructionsIn(module)) {
    for (const Use& use : instruction.operands()) {
      if (isa<Constant>(use) || !use->getType()->isIntegerTy() ||
          analyses.privateValues.contains(use) || !readers_.contains(receiverOf(use)) ||
          analyses.ranges.of(use).contains(openRanges.at(use, ir::placeOf(use)))) {
        continue;
      }
      suspects_.push_back(receiverOf(use));
      converted_.insert(&instruction);
    }
  }
}

const Value* Assumptions::receiverOf(const Use& use) const {
  const Value* carrier = analyses_.carriers.writtenBy(use);
  return carrier != nullptr ? carrier : use.getUser();
}

bool Assumptions::isNarrowedChoice(const Instruction& operation) const {
  return isChoice(&operation) &&
         (analyses_.ranges.narrows(operation, true) || analyses_.ranges.narrows(operation, false));
}

void Assumptions::inspect(const Instruction& operation) {
  const ValueRanges& ranges = analyses_.ranges;
  if (isNarrowedChoice(operation)) narrowedChoices_.push_back(&operation);
  if (mayBeUndefined(operation)) suspects_.push_back(&operation);
  if (ir::realOperationOf(&operation) == ir::RealOperation::Fit &&
      ranges.of(operation.getOperand(0)).getMinSignedBits() > widthOf(&operation)) {
    mayOverflow_.insert({&operation, true});
    // Such a division makes only the bits that fit.
    if (llvm::Operator::getOpcode(operation.getOperand(0)) == Instruction::SDiv)
      suspects_.push_back(operation.getOperand(0));
  }

  // The sums of predicates keep their promise always.
  const auto* flags = dyn_cast<llvm::OverflowingBinaryOperator>(&operation);
  if (flags == nullptr || widthOf(&operation) == 1) return;
  for (const unsigned kind : {flags->NoUnsignedWrap, flags->NoSignedWrap}) {
    if ((flags->getNoWrapKind() & kind) == 0) continue;
    const ConstantRange safe =
        ConstantRange::makeGuaranteedNoWrapRegion(cast<llvm::BinaryOperator>(operation).getOpcode(),
                                                  ranges.of(operation.getOperand(1)), kind);
    if (!safe.contains(ranges.of(operation.getOperand(0))))
      mayOverflow_.insert({&operation, kind == flags->NoSignedWrap});
  }
}

bool Assumptions::mayBeUndefined(const Instruction& operation) const {
  if (!operation.isShift() && !operation.isIntDivRem()) return false;
  const unsigned width = widthOf(&operation);
  const Value* right = operation.getOperand(1);
  const bool isOpen = !analyses_.privateValues.contains(right);
  const ConstantRange range =
      isOpen ? openRanges_.at(right, operation) : analyses_.ranges.of(right);
  if (operation.isShift()) return range.getUnsignedMax().uge(width);
  if (!isOpen && range.contains(APInt(width, 0))) return true;  // See `keepDivisorsFromZero`.
  return operation.getOpcode() == Instruction::SDiv && range.contains(APInt::getAllOnes(width)) &&
         analyses_.ranges.of(operation.getOperand(0)).contains(APInt::getSignedMinValue(width));
}

bool Assumptions::leaveToBounds(const Value* operation, bool isSigned) {
  return mayOverflow_.erase({operation, isSigned});
}

void Assumptions::excuseOverflow(const Value* product) {
  // Whatever those bits are, some member of the range has them.
  const unsigned demand = analyses_.bitUse.demandOf(product);
  if (analyses_.ranges.of(product).truncate(demand).isFullSet() &&
      mayOverflow_.erase({product, 1})) {
    excused_.insert(product);
  }
}

/// Whether the range of `arm`, as `test` narrows it, may rest on an `nsw` that nothing checks.
bool Assumptions::trustsTooMuch(const Value* arm, const User& test, unsigned depth) const {
  if (excused_.contains(arm)) return true;
  if (depth == ValueRanges::kDeepestRefinement || llvm::is_contained(test.operand_values(), arm) ||
      !isa<llvm::BinaryOperator, CastInst>(arm)) {
    return false;
  }
  if (isa<llvm::BinaryOperator>(arm) && !analyses_.privateValues.contains(arm)) return true;
  return llvm::any_of(cast<User>(arm)->operand_values(), [&](const Value* operand) {
    return trustsTooMuch(operand, test, depth + 1);
  });
}

void Assumptions::start() {
  for (const auto& [operation, isSigned] : mayOverflow_) dropRange(operation);
  for (const Value* suspect : suspects_) dropRange(suspect);
  for (const Instruction* choice : narrowedChoices_) {
    const auto& test = *cast<User>(choice->getOperand(0));
    for (const bool side : {true, false}) {
      if (analyses_.ranges.narrows(*choice, side) &&
          trustsTooMuch(choice->getOperand(side ? 1 : 2), test, 0)) {
        dropRange(choice);
      }
    }
  }
}

bool Assumptions::dropRange(const Value* value) {
  SmallVector<const Value*> pending = {analyses_.carriers.nodeOf(value)};
  const bool wasAssumed = !outOfRange_.contains(pending.front());
  while (!pending.empty()) {
    const Value* node = pending.pop_back_val();
    if (!outOfRange_.insert(node).second) continue;
    for (const Value* reader : readers_.lookup(node)) {
      if (converted_.contains(reader)) dropSameNumber(reader);
      for (const Use& use : reader->uses()) {
        const User* user = use.getUser();
        if (isChoice(user) && use.getOperandNo() == 0) dropSameNumber(user);
        if (!alwaysBits_.contains(user)) {
          pending.push_back(receiverOf(use));
          continue;
        }
        // The bit is sound, but not what it was taken to say about the arms.
        for (const User* choice : user->users()) {
          if (isNarrowedChoice(*cast<Instruction>(choice))) pending.push_back(choice);
        }
      }
    }
  }
  return wasAssumed;
}

bool Assumptions::dropTests(const Value* value) {
  SmallVector<const Value*> pending = {analyses_.carriers.nodeOf(value)};
  const bool wasAssumed = !inexact_.contains(pending.front());
  while (!pending.empty()) {
    const Value* node = pending.pop_back_val();
    if (!inexact_.insert(node).second) continue;
    dropRange(node);
    for (const Value* reader : readers_.lookup(node)) {
      for (const Use& use : reader->uses()) pending.push_back(receiverOf(use));
    }
  }
  return wasAssumed;
}

/// The `old` and `known` operands of an `Update` come only through choices and `phi` nodes.
void Assumptions::dropSameNumber(const Value* value) {
  for (SmallVector<const Value*> pending = {value}; !pending.empty();) {
    const Value* next = pending.pop_back_val();
    if (!drifting_.insert(next).second) continue;
    for (const User* user : next->users()) {
      if (isChoice(user) || isa<PHINode>(user)) pending.push_back(user);
    }
  }
}

bool Assumptions::holds(const Premise& premise) const {
  if (premise.kind == Premise::Nothing) return true;
  if (hasDroppedAll_) return false;
  const Value* node = analyses_.carriers.nodeOf(premise.subject);
  if (premise.kind == Premise::ExactTests) return !inexact_.contains(node);
  if (!outOfRange_.contains(node)) return true;
  return premise.kind == Premise::SameNumber && !drifting_.contains(node);
}

}  // namespace secc::middle
