#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include <vector>

#include "middle/fold.h"
#include "middle/tidy/tidy.h"

namespace secc::middle {
namespace {

/// What is folded stays behind as dead code.
void foldValues(Function& function) {
  SmallVector<User*> pending;
  const auto visit = [&](Instruction& instruction) {
    if (instruction.use_empty()) return;
    const auto* phi = dyn_cast<PHINode>(&instruction);
    Value* same = phi != nullptr ? phi->hasConstantValue()
                                 : fold(instruction, llvm::to_vector(instruction.operand_values()));
    if (same == nullptr || same == &instruction) return;
    llvm::append_range(pending, instruction.users());
    instruction.replaceAllUsesWith(same);
  };
  llvm::for_each(llvm::instructions(function), visit);
  while (!pending.empty()) visit(*cast<Instruction>(pending.pop_back_val()));
}

bool hasEffect(const Instruction& instruction) {
  return instruction.isTerminator() || instruction.mayHaveSideEffects();
}

/// Without a loop, no dead code keeps itself alive, so one walk from the end finds it all.
void sweepBackwards(Function& function) {
  for (BasicBlock* block : llvm::post_order(&function)) {
    for (Instruction& step : llvm::make_early_inc_range(llvm::reverse(*block))) {
      if (step.use_empty() && !hasEffect(step)) step.eraseFromParent();
    }
  }
}

void sweep(Function& function) {
  if (!hasLoop(function)) return sweepBackwards(function);
  DenseSet<const Value*> live;
  SmallVector<const Instruction*> pending;
  const auto keep = [&](const Value* value) {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (instruction != nullptr && live.insert(instruction).second) pending.push_back(instruction);
  };
  for (const Instruction& instruction : llvm::instructions(function)) {
    if (hasEffect(instruction)) keep(&instruction);
  }
  while (!pending.empty()) llvm::for_each(pending.pop_back_val()->operand_values(), keep);

  std::vector<Instruction*> dead;
  for (Instruction& instruction : llvm::instructions(function)) {
    if (live.contains(&instruction)) continue;
    instruction.dropAllReferences();
    dead.push_back(&instruction);
  }
  for (Instruction* instruction : dead) instruction->eraseFromParent();
}

/// A block that only jumps on, to a block that needs nothing from it.
bool isBareJump(const BasicBlock& block) {
  const BasicBlock* next = block.getSingleSuccessor();
  return next != nullptr && next != &block && !block.isEntryBlock() &&
         block.front().isTerminator() && next->phis().empty();
}

void joinBlocks(Function& function) {
  for (BasicBlock& block : llvm::make_early_inc_range(function)) {
    if (!llvm::MergeBlockIntoPredecessor(&block) && isBareJump(block)) {
      llvm::TryToSimplifyUncondBranchFromEmptyBlock(&block);
    }
  }
}

}  // namespace

void removeDeadCode(Module& module) {
  llvm::for_each(definitionsIn(module), sweep);
  removeUnusedGlobals(module);
}

void removeUnusedGlobals(Module& module) {
  for (GlobalVariable& global : llvm::make_early_inc_range(module.globals())) {
    global.removeDeadConstantUsers();
    if (global.use_empty()) global.eraseFromParent();
  }
  for (Function& function : llvm::make_early_inc_range(module)) {
    if (function.isDeclaration() && function.use_empty()) function.eraseFromParent();
  }
}

void cleanUp(Module& module) {
  for (Function& function : definitionsIn(module)) {
    foldValues(function);
    if (foldConstantBranches(function)) foldValues(function);
  }
  removeDeadCode(module);
  llvm::for_each(module, joinBlocks);
}

}  // namespace secc::middle
