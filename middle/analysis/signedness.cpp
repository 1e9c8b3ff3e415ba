#include "middle/analysis/signedness.h"

#include "support/ir/reals.h"

namespace secc::middle {
namespace {

/// An input arrives in its own reading, whatever is done with it later.
constexpr int kInputWeight = 100;

bool isShared(const Value* value) {
  return isa<llvm::ConstantData>(value);
}

}  // namespace

Signedness::Signedness(const Module& module, const Carriers& carriers) : carriers_(carriers) {
  for (const Instruction& instruction : instructionsIn(module)) visit(instruction);
  groups_.compress();
  std::vector<int> totals(groups_.getNumClasses());
  for (const auto [index, votes] : llvm::enumerate(votes_)) totals[groups_[index]] += votes;
  votes_ = std::move(totals);
}

bool Signedness::isSigned(const Value* node) const {
  const auto found = widthOf(node) > 1 ? indices_.find(carriers_.nodeOf(node)) : indices_.end();
  return found != indices_.end() && votes_[groups_[found->second]] > 0;
}

void Signedness::visit(const Instruction& instruction) {
  for (const Use& use : instruction.operands()) {
    if (const Value* carrier = carriers_.writtenBy(use)) unite(use, carrier);
  }
  if (isChoice(&instruction)) {
    unite(instruction.getOperand(1), &instruction);
    unite(instruction.getOperand(2), &instruction);
  } else if (instruction.isBinaryOp()) {
    unite(instruction.getOperand(0), &instruction);
    if (!instruction.isShift()) unite(instruction.getOperand(1), &instruction);
    if (isa<llvm::AddOperator, llvm::SubOperator, llvm::MulOperator>(instruction)) {
      vote(&instruction, instruction.hasNoSignedWrap());
    } else if (instruction.isIntDivRem() ||
               isa<llvm::AShrOperator, llvm::LShrOperator>(instruction)) {
      vote(&instruction,
           llvm::is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr},
                              instruction.getOpcode()));
    }
  } else if (isa<llvm::SExtInst, llvm::ZExtInst>(instruction)) {
    vote(instruction.getOperand(0), isa<llvm::SExtInst>(instruction));
  } else if (const auto* test = dyn_cast<ICmpInst>(&instruction)) {
    unite(test->getOperand(0), test->getOperand(1));
    if (!test->isEquality()) {
      for (const Value* operand : test->operand_values()) vote(operand, test->isSigned());
    }
  } else if (ir::realOperationOf(&instruction) == ir::RealOperation::Fit) {
    vote(&instruction, true, kInputWeight);
    vote(instruction.getOperand(0), true);
  } else if (ir::isWide(ir::realOperationOf(&instruction))) {
    vote(&instruction, true, kInputWeight);
    for (const Value* operand : cast<CallInst>(instruction).args())
      vote(operand, true, kInputWeight);
  } else if (const auto intrinsic = ir::intrinsicOf(&instruction)) {
    const bool isInput = intrinsic == Intrinsic::Input || intrinsic == Intrinsic::PrivateInput ||
                         intrinsic == Intrinsic::PrivateConstant;
    if (intrinsic == Intrinsic::InRange) unite(instruction.getOperand(0), &instruction);
    if (intrinsic == Intrinsic::Random) vote(&instruction, false, kInputWeight);
    if (isInput || intrinsic == Intrinsic::PrintValue) {
      vote(isInput ? &instruction : instruction.getOperand(0),
           cast<ConstantInt>(instruction.getOperand(1))->isOne(), isInput ? kInputWeight : 1);
    }
  }
}

unsigned Signedness::indexOf(const Value* value) {
  const auto [found, isNew] = indices_.try_emplace(carriers_.nodeOf(value), votes_.size());
  if (isNew) {
    votes_.push_back(0);
    groups_.grow(votes_.size());
  }
  return found->second;
}

void Signedness::unite(const Value* first, const Value* second) {
  if (isShared(first) || isShared(second)) return;
  const unsigned index = indexOf(first);
  groups_.join(index, indexOf(second));
}

void Signedness::vote(const Value* value, bool isSigned, int weight) {
  if (isShared(value)) return;
  const unsigned index = indexOf(value);
  votes_[index] += isSigned ? weight : -weight;
}

}  // namespace secc::middle
