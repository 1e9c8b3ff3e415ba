#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <vector>

#include "middle/tidy/tidy.h"

namespace secc::middle {
namespace {

void sweep(llvm::Function& function) {
  llvm::DenseSet<const llvm::Value*> live;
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

}  // namespace

void removeDeadCode(llvm::Module& module) {
  llvm::for_each(module, sweep);
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(module.globals())) {
    global.removeDeadConstantUsers();
    if (global.use_empty()) global.eraseFromParent();
  }
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    if (function.isDeclaration() && function.use_empty()) function.eraseFromParent();
  }
}

}  // namespace secc::middle
