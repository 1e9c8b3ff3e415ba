#include "middle/fold.h"

#include <llvm/IR/ConstantFold.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "middle/marks.h"
#include "support/ir/overflow.h"
#include "support/ir/reals.h"

namespace secc::middle {
namespace {

/// LLVM's folder gives poison for the operands that are replaced here.
Value* compute(unsigned opcode, ConstantInt& left, APInt right) {
  const bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  if (Instruction::isShift(opcode)) right = right.urem(right.getBitWidth());
  if (Instruction::isIntDivRem(opcode) &&
      (right.isZero() || (isSigned && left.isMinValue(true) && right.isAllOnes())))
    right = 1;
  return llvm::ConstantFoldBinaryInstruction(opcode, &left,
                                             ConstantInt::get(left.getType(), right));
}

Value* foldBinary(const Instruction& source, Value* left, Value* right) {
  const unsigned opcode = source.getOpcode();
  Type* type = source.getType();
  if (isa<ConstantInt>(left) && source.isCommutative()) std::swap(left, right);
  auto* knownLeft = dyn_cast<ConstantInt>(left);
  const auto* knownRight = dyn_cast<ConstantInt>(right);
  if (knownLeft != nullptr && knownRight != nullptr) {
    // The lowering must see an overflow, to ask for its check.
    IRBuilder<> builder(source.getContext());
    if (isUnchecked(source) &&
        ir::emitOverflowTest(builder, opcode, left, right) != builder.getFalse()) {
      return nullptr;
    }
    return compute(opcode, *knownLeft, knownRight->getValue());
  }
  if (knownRight != nullptr) {
    if (right == llvm::ConstantExpr::getBinOpIdentity(opcode, type, true)) return left;
    if (right == llvm::ConstantExpr::getBinOpAbsorber(opcode, type)) return right;
  }
  if (left != right) return nullptr;
  if (opcode == Instruction::Sub || opcode == Instruction::Xor) return ConstantInt::get(type, 0);
  return Instruction::isIdempotent(opcode) ? left : nullptr;
}

Value* foldComparison(const ICmpInst& source, Value* left, Value* right) {
  const auto* knownLeft = dyn_cast<ConstantInt>(left);
  const auto* knownRight = dyn_cast<ConstantInt>(right);
  if (knownLeft != nullptr && knownRight != nullptr) {
    return ConstantInt::getBool(
        source.getType(),
        ICmpInst::compare(knownLeft->getValue(), knownRight->getValue(), source.getPredicate()));
  }
  return left == right ? ConstantInt::getBool(source.getType(), source.isTrueWhenEqual()) : nullptr;
}

Value* foldCast(const Instruction& source, Value* operand) {
  Type* type = source.getType();
  if (isa<llvm::ConstantPointerNull>(operand)) return ConstantInt::get(type, 0);
  if (const auto* known = dyn_cast<ConstantInt>(operand)) {
    const unsigned width = type->getIntegerBitWidth();
    return ConstantInt::get(type, isa<llvm::SExtInst>(source)
                                      ? known->getValue().sext(width)
                                      : known->getValue().zextOrTrunc(width));
  }
  if (isa<llvm::TruncInst>(source) && isa<llvm::SExtInst, llvm::ZExtInst>(operand)) {
    Value* narrow = cast<Instruction>(operand)->getOperand(0);
    if (narrow->getType() == type) return narrow;
  }
  return nullptr;
}

Value* foldChoice(Value* condition, Value* ifTrue, Value* ifFalse) {
  if (const auto* known = dyn_cast<ConstantInt>(condition)) {
    return known->isOne() ? ifTrue : ifFalse;
  }
  if (ifTrue == ifFalse) return ifTrue;
  const bool isCondition = ifTrue == ConstantInt::getTrue(condition->getContext()) &&
                           ifFalse == ConstantInt::getFalse(condition->getContext());
  return isCondition ? condition : nullptr;
}

}  // namespace

Value* foldPick(Value* index, ArrayRef<Value*> entries) {
  if (const auto* known = dyn_cast<ConstantInt>(index))
    return entries[std::clamp<int64_t>(known->getSExtValue(), 0, std::ssize(entries) - 1)];
  return llvm::all_equal(entries) ? entries.front() : nullptr;
}

Value* fold(const Instruction& source, ArrayRef<Value*> operands) {
  if (source.isBinaryOp()) return foldBinary(source, operands[0], operands[1]);
  if (source.isCast()) return foldCast(source, operands[0]);
  if (isa<llvm::FreezeInst>(source)) return dyn_cast<ConstantInt>(operands[0]);
  if (const auto* comparison = dyn_cast<ICmpInst>(&source)) {
    return foldComparison(*comparison, operands[0], operands[1]);
  }
  if (isa<SelectInst>(source) || ir::intrinsicOf(&source) == Intrinsic::Update) {
    return foldChoice(operands[0], operands[1], operands[2]);
  }
  if (ir::intrinsicOf(&source) == Intrinsic::Pick) {
    return foldPick(operands[0], operands.slice(1, source.getNumOperands() - 2));
  }
  if (!operands.empty() && isa<ConstantInt>(operands[0])) {
    const std::optional<Intrinsic> intrinsic = ir::intrinsicOf(&source);
    if (intrinsic == Intrinsic::InRange) return operands[0];
    if (intrinsic == Intrinsic::OutOfRange) return ConstantInt::getFalse(source.getContext());
  }
  if (ir::realOperationOf(&source) && isa<ConstantInt>(operands[0]) &&
      isa<ConstantInt>(operands[1])) {
    IRBuilder<> builder(source.getContext());
    return ir::expandReal(builder, cast<CallInst>(source), {operands.data(), operands.size()});
  }
  return nullptr;
}

Value* initialValue(const Value& global, int64_t cell, Type* type) {
  const Constant* cells = cast<GlobalVariable>(global).getInitializer();
  const Constant* initial = cells->getAggregateElement(static_cast<unsigned>(cell));
  if (initial == nullptr) return nullptr;
  if (initial->isNullValue()) return Constant::getNullValue(type);
  return ConstantInt::get(type,
                          initial->getUniqueInteger().sextOrTrunc(type->getIntegerBitWidth()));
}

bool foldConstantBranches(Function& function) {
  bool hasChanged = false;
  for (BasicBlock& block : function) hasChanged |= llvm::ConstantFoldTerminator(&block);
  return llvm::EliminateUnreachableBlocks(function, nullptr, /*KeepOneInputPHIs=*/true) ||
         hasChanged;
}

}  // namespace secc::middle
