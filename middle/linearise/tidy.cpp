#include "middle/linearise/tidy.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "middle/linearise/emission.h"
#include "middle/secrecy/shape_control_flow.h"

namespace secc::middle {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

/// The operand that `instruction` always gives, if there is one.
Value* sameAs(Instruction& instruction) {
  using namespace llvm::PatternMatch;
  if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) return phi->hasConstantValue();
  Value* operand = nullptr;
  if (match(&instruction, m_c_Add(m_Zero(), m_Value(operand)))) return operand;
  if (match(&instruction, m_Select(m_Value(operand), m_One(), m_Zero())) &&
      instruction.getType() == operand->getType()) {
    return operand;
  }
  if (!llvm::isa<llvm::SelectInst>(instruction) &&
      !isIntrinsic(&instruction, ir::Intrinsic::Update)) {
    return nullptr;
  }
  const Value* condition = instruction.getOperand(0);
  if (isAlways(condition, true)) return instruction.getOperand(1);
  const bool isNeverNew =
      isAlways(condition, false) || instruction.getOperand(1) == instruction.getOperand(2);
  return isNeverNew ? instruction.getOperand(2) : nullptr;
}

void removeIdentities(llvm::Function& function) {
  llvm::SetVector<Instruction*> work;
  for (BasicBlock& block : llvm::reverse(function)) {
    for (Instruction& instruction : llvm::reverse(block)) work.insert(&instruction);
  }
  while (!work.empty()) {
    Instruction* instruction = work.pop_back_val();
    Value* same = sameAs(*instruction);
    if (same == nullptr) continue;
    for (llvm::User* user : instruction->users()) {
      if (user != instruction) work.insert(llvm::cast<Instruction>(user));
    }
    instruction->replaceAllUsesWith(same);
    instruction->eraseFromParent();
  }
}

void removeDeadValues(llvm::Function& function) {
  llvm::DenseSet<const Value*> live;
  llvm::SmallVector<const Value*> work;
  for (const Instruction& instruction : llvm::instructions(function)) {
    if (instruction.mayHaveSideEffects() || instruction.isTerminator())
      work.push_back(&instruction);
  }
  while (!work.empty()) {
    const auto* instruction = llvm::dyn_cast<Instruction>(work.pop_back_val());
    if (instruction == nullptr || !live.insert(instruction).second) continue;
    llvm::append_range(work, instruction->operand_values());
  }
  llvm::SmallVector<Instruction*> dead;
  for (Instruction& instruction : llvm::instructions(function)) {
    if (!live.contains(&instruction)) dead.push_back(&instruction);
  }
  for (Instruction* instruction : dead) instruction->dropAllReferences();
  for (Instruction* instruction : dead) instruction->eraseFromParent();
}

/// Lets the one predecessor of an empty block jump past it, where no `phi` needs the block.
void bypassIfEmpty(BasicBlock& block) {
  BasicBlock* source = block.getSinglePredecessor();
  BasicBlock* target = block.getSingleSuccessor();
  if (source == nullptr || target == nullptr || &block.front() != block.getTerminator()) return;
  if (!target->phis().empty()) return;
  source->getTerminator()->replaceSuccessorWith(&block, target);
  block.eraseFromParent();
}

}  // namespace

void tidy(llvm::Function& function) {
  removeIdentities(function);
  foldConstantBranches(function);
  removeIdentities(function);
  removeDeadValues(function);
  for (BasicBlock& block : llvm::make_early_inc_range(function)) {
    llvm::MergeBlockIntoPredecessor(&block);
  }
  for (BasicBlock& block : llvm::make_early_inc_range(function)) bypassIfEmpty(block);
}

}  // namespace secc::middle
