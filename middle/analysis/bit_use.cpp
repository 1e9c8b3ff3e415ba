#include "middle/analysis/bit_use.h"

#include <algorithm>
#include <vector>

#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

using Kind = Wiring::Kind;

constexpr unsigned kDeepestSearch = 6;

/// How many low bits of `value` are surely 0.
unsigned lowZeros(const Value* value, unsigned depth = 0) {
  if (const auto* constant = dyn_cast<ConstantInt>(value))
    return constant->getValue().countr_zero();
  const auto* operation = dyn_cast<Instruction>(value);
  if (operation == nullptr || depth == kDeepestSearch) return 0;
  const auto of = [&](unsigned operand) {
    return lowZeros(operation->getOperand(operand), depth + 1);
  };
  const unsigned width = widthOf(value);
  switch (operation->getOpcode()) {
    case Instruction::SExt:
    case Instruction::ZExt:
    case Instruction::Trunc:
      return std::min(width, of(0));
    case Instruction::Mul:
      return std::min(width, of(0) + of(1));
    case Instruction::And:
      return std::max(of(0), of(1));
    case Instruction::Add:
    case Instruction::Or:
    case Instruction::Xor:
      return std::min(of(0), of(1));
    case Instruction::Shl: {
      const auto* count = dyn_cast<ConstantInt>(operation->getOperand(1));
      return std::min<uint64_t>(width,
                                of(0) + (count != nullptr ? count->getValue().urem(width) : 0));
    }
    default:
      return 0;
  }
}

Wiring wiringByConstant(unsigned opcode, Value* operand, const APInt& constant) {
  const auto count = static_cast<unsigned>(constant.urem(constant.getBitWidth()));
  if (opcode == Instruction::Shl) return {Kind::ShiftLeft, operand, count};
  if (Instruction::isShift(opcode)) return {Kind::ShiftRight, operand, count};
  if (opcode == Instruction::Xor && constant.isAllOnes()) return {Kind::Invert, operand};
  if (opcode == Instruction::And && constant.isMask())
    return {Kind::KeepLow, operand, constant.countr_one()};
  if (!constant.isPowerOf2() || constant.isNegative()) return {};
  if (opcode == Instruction::Mul) return {Kind::ShiftLeft, operand, constant.logBase2()};
  if (opcode == Instruction::UDiv) return {Kind::ShiftRight, operand, constant.logBase2()};
  if (opcode == Instruction::URem && !constant.isOne())
    return {Kind::KeepLow, operand, constant.logBase2()};
  return {};
}

Wiring classify(const Instruction& instruction, const ValueRanges& ranges) {
  if (instruction.isCast()) {
    return {isa<llvm::TruncInst>(instruction) ? Kind::Truncate : Kind::Extend,
            instruction.getOperand(0)};
  }
  if (!instruction.isBinaryOp()) return {};
  const unsigned opcode = instruction.getOpcode();
  const bool merges =
      opcode == Instruction::Add || opcode == Instruction::Or || opcode == Instruction::Xor;
  for (unsigned side = 0; side < (instruction.isCommutative() ? 2 : 1); ++side) {
    Value* first = instruction.getOperand(side);
    Value* second = instruction.getOperand(1 - side);
    if (const auto* constant = dyn_cast<ConstantInt>(second)) {
      const Wiring wiring = wiringByConstant(opcode, first, constant->getValue());
      if (wiring.kind != Kind::None) return wiring;
    }
    const unsigned zeros = merges ? lowZeros(second) : 0;
    if (zeros != 0 && ranges.of(first).getActiveBits() <= zeros)
      return {Kind::Concatenate, first, zeros, second};
  }
  return {};
}

}  // namespace

BitUse::BitUse(Module& module, const PrivateValues& privateValues, const ValueRanges& ranges) {
  std::vector<const Instruction*> order;
  const auto isPrivate = [&](const Value* operand) { return privateValues.contains(operand); };
  for (const Instruction* instruction : ir::inFlowOrder(module)) {
    if (llvm::none_of(instruction->operand_values(), isPrivate)) continue;
    order.push_back(instruction);
    const Wiring wiring = classify(*instruction, ranges);
    if (wiring.kind != Kind::None) wirings_[instruction] = wiring;
  }
  // A `phi` demands all bits, so with those done first one backward pass is enough.
  for (const Instruction* instruction : order) {
    if (isa<PHINode>(instruction)) demandOperands(*instruction);
  }
  for (const Instruction* instruction : llvm::reverse(order)) demandOperands(*instruction);
  followBits(order);
}

Printed BitUse::printedBy(const CallInst& print) const {
  Printed printed{print.getArgOperand(0), static_cast<unsigned>(ir::constantArgument(print, 2)),
                  cast<ConstantInt>(print.getArgOperand(1))->isOne()};
  for (;;) {
    const Wiring wiring = wiringOf(printed.value);
    if (wiring.kind == Kind::KeepLow && wiring.count < widthOf(printed.value))
      return {wiring.operand, std::min(printed.bits, wiring.count), false};
    const bool extendsSign = isa<llvm::SExtInst>(printed.value);
    if (wiring.kind != Kind::Extend || (extendsSign && !printed.isSigned)) return printed;
    printed = {wiring.operand, std::min(printed.bits, widthOf(wiring.operand)), extendsSign};
  }
}

void BitUse::demandOperands(const Instruction& instruction) {
  const auto demand = [&](const Value* value, unsigned bits) {
    unsigned& most = demands_[value];
    most = std::max(most, std::min(bits, widthOf(value)));
  };
  if (ir::intrinsicOf(&instruction) == Intrinsic::PrintValue) {
    const Printed printed = printedBy(cast<CallInst>(instruction));
    return demand(printed.value, printed.bits);
  }

  const unsigned own = demandOf(&instruction);
  const Wiring wiring = wiringOf(&instruction);
  if (wiring.kind == Kind::ShiftLeft)
    return demand(wiring.operand, own - std::min(own, wiring.count));
  if (wiring.kind == Kind::ShiftRight) return demand(wiring.operand, own + wiring.count);
  if (wiring.kind == Kind::KeepLow) return demand(wiring.operand, std::min(own, wiring.count));

  // The low bits of these depend on their operands' low bits alone.
  const unsigned opcode = instruction.getOpcode();
  const bool isRingOperation = opcode == Instruction::Add || opcode == Instruction::Sub ||
                               opcode == Instruction::Mul || instruction.isBitwiseLogicOp() ||
                               instruction.isCast() || isChoice(&instruction);
  for (const Use& use : instruction.operands()) {
    const bool isShifted = opcode == Instruction::Shl && use.getOperandNo() == 0;
    demand(use, isRingOperation || isShifted ? own : widthOf(use));
  }
}

bool BitUse::worksOnBits(const Instruction& instruction) const {
  const Kind kind = wiringOf(&instruction).kind;
  if (kind != Kind::None) return kind == Kind::ShiftRight;
  return instruction.isBitwiseLogicOp() ||
         (instruction.isShift() && instruction.getOpcode() != Instruction::Shl);
}

bool BitUse::passesBits(const Use& use) const {
  const User* user = use.getUser();
  return wiringOf(user).kind != Kind::None || isa<PHINode>(user) ||
         (isa<llvm::ShlOperator>(user) && use.getOperandNo() == 0) ||
         (isChoice(user) && use.getOperandNo() != 0);
}

/// A shift, or a mask that is constant, may need only a few.
bool BitUse::takesAllBits(const Value& value) const {
  return llvm::any_of(value.users(), [&](const User* user) {
    if (isa<llvm::ZExtInst, llvm::SExtInst>(user)) return takesAllBits(*user);
    return cast<Instruction>(user)->isBitwiseLogicOp() && wiringOf(user).kind == Kind::None &&
           llvm::none_of(user->operands(), llvm::IsaPred<Constant>);
  });
}

void BitUse::followBits(ArrayRef<const Instruction*> instructions) {
  std::vector<const Value*> backward;
  SmallVector<const Value*> forward;
  for (const Instruction* instruction : instructions) {
    if (widthOf(instruction) == 1 || !worksOnBits(*instruction)) continue;
    forward.push_back(instruction);
    llvm::append_range(backward, instruction->operand_values());
  }
  while (!backward.empty()) {
    const auto* instruction = dyn_cast<Instruction>(backward.back());
    backward.pop_back();
    if (instruction == nullptr || !wanted_.insert(instruction).second) continue;
    for (const Use& use : instruction->operands()) {
      if (passesBits(use)) backward.push_back(use);
    }
  }
  // In a delay line, as a hash has, each stage would split the same number again.
  for (const Instruction* stage : instructions) {
    const auto isNextStage = [&](const User* user) {
      const auto* next = dyn_cast<PHINode>(user);
      return next != nullptr && next->getParent() == stage->getParent() && wanted_.contains(next);
    };
    if (isa<PHINode>(stage) && llvm::any_of(stage->users(), isNextStage) && takesAllBits(*stage)) {
      forward.push_back(stage);
    }
  }
  while (!forward.empty()) {
    const Value* value = forward.pop_back_val();
    if (!made_.insert(value).second) continue;
    for (const Use& use : value->uses()) {
      if (passesBits(use)) forward.push_back(use.getUser());
    }
  }
}

}  // namespace secc::middle
