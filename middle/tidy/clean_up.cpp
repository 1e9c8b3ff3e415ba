#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include <vector>

#include "middle/fold.h"
#include "middle/tidy/tidy.h"

namespace secc::middle {
namespace {

/// What is folded stays behind as dead code.
void foldValues(llvm::Function& function) {
  std::vector<llvm::User*> pending;
  const auto visit = [&](llvm::Instruction& instruction) {
    if (instruction.use_empty()) return;
    const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction);
    llvm::Value* same = phi != nullptr
                            ? phi->hasConstantValue()
                            : fold(instruction, llvm::to_vector(instruction.operand_values()));
    if (same == nullptr || same == &instruction) return;
    llvm::append_range(pending, instruction.users());
    instruction.replaceAllUsesWith(same);
  };
  llvm::for_each(llvm::instructions(function), visit);
  while (!pending.empty()) {
    llvm::User* user = pending.back();
    pending.pop_back();
    visit(*llvm::cast<llvm::Instruction>(user));
  }
}

void sweep(llvm::Function& function) {
  llvm::DenseSet<const llvm::Value*> live;
  live.reserve(std::distance(llvm::inst_begin(function), llvm::inst_end(function)));
  std::vector<const llvm::Instruction*> pending;
  const auto keep = [&](const llvm::Value* value) {
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (instruction != nullptr && live.insert(instruction).second) pending.push_back(instruction);
  };
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    if (instruction.isTerminator() || instruction.mayHaveSideEffects()) keep(&instruction);
  }
  while (!pending.empty()) {
    const llvm::Instruction* instruction = pending.back();
    pending.pop_back();
    llvm::for_each(instruction->operand_values(), keep);
  }

  std::vector<llvm::Instruction*> dead;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (live.contains(&instruction)) continue;
    instruction.dropAllReferences();
    dead.push_back(&instruction);
  }
  for (llvm::Instruction* instruction : dead) instruction->eraseFromParent();
}

/// A block that only jumps on, to a block that needs nothing from it.
bool isBareJump(const llvm::BasicBlock& block) {
  const llvm::BasicBlock* next = block.getSingleSuccessor();
  return next != nullptr && next != &block && !block.isEntryBlock() &&
         block.front().isTerminator() && next->phis().empty();
}

void joinBlocks(llvm::Function& function) {
  for (llvm::BasicBlock& block : llvm::make_early_inc_range(function)) {
    if (!llvm::MergeBlockIntoPredecessor(&block) && isBareJump(block)) {
      llvm::TryToSimplifyUncondBranchFromEmptyBlock(&block);
    }
  }
}

}  // namespace

void removeDeadCode(llvm::Module& module) {
  llvm::for_each(module, sweep);
  removeUnusedGlobals(module);
}

void removeUnusedGlobals(llvm::Module& module) {
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(module.globals())) {
    global.removeDeadConstantUsers();
    if (global.use_empty()) global.eraseFromParent();
  }
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    if (function.isDeclaration() && function.use_empty()) function.eraseFromParent();
  }
}

void cleanUp(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    foldValues(function);
    if (foldConstantBranches(function)) foldValues(function);
  }
  removeDeadCode(module);
  llvm::for_each(module, joinBlocks);
}

}  // namespace secc::middle
