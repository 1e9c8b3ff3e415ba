#include "middle/analysis/signedness.h"

#include <llvm/ADT/IntEqClasses.h>

#include <vector>

#include "support/ir/reals.h"

namespace secc::middle {
namespace {

/// An input arrives in its own reading, whatever is done with it later.
constexpr int kInputWeight = 100;

/// Groups the values that C gave one type, and counts each group's signed and unsigned uses.
class Ballot {
 public:
  explicit Ballot(const Carriers& carriers) : carriers_(carriers) {}

  void visit(const Instruction& instruction) {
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

  DenseMap<const Value*, bool> verdicts() {
    groups_.compress();
    std::vector<int> totals(groups_.getNumClasses());
    for (const auto [index, votes] : llvm::enumerate(votes_)) totals[groups_[index]] += votes;
    DenseMap<const Value*, bool> verdicts;
    for (const auto& [node, index] : indices_) verdicts[node] = totals[groups_[index]] > 0;
    return verdicts;
  }

 private:
  unsigned indexOf(const Value* value) {
    const auto [found, isNew] = indices_.try_emplace(carriers_.nodeOf(value), votes_.size());
    if (isNew) {
      votes_.push_back(0);
      groups_.grow(votes_.size());
    }
    return found->second;
  }

  static bool isShared(const Value* value) { return isa<llvm::ConstantData>(value); }

  void unite(const Value* first, const Value* second) {
    if (isShared(first) || isShared(second)) return;
    const unsigned index = indexOf(first);
    groups_.join(index, indexOf(second));
  }

  void vote(const Value* value, bool isSigned, int weight = 1) {
    if (isShared(value)) return;
    const unsigned index = indexOf(value);
    votes_[index] += isSigned ? weight : -weight;
  }

  const Carriers& carriers_;
  DenseMap<const Value*, unsigned> indices_;
  llvm::IntEqClasses groups_;
  std::vector<int> votes_;
};

}  // namespace

Signedness::Signedness(const Module& module, const Carriers& carriers) : carriers_(carriers) {
  Ballot ballot(carriers);
  for (const Instruction& instruction : instructionsIn(module)) ballot.visit(instruction);
  verdicts_ = ballot.verdicts();
}

bool Signedness::isSigned(const Value* node) const {
  return widthOf(node) > 1 && verdicts_.lookup(carriers_.nodeOf(node));
}

}  // namespace secc::middle
