#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "middle/fold.h"
#include "middle/tidy/tidy.h"

namespace secc::middle {
namespace {

void foldValues(llvm::Function& function) {
  llvm::SetVector<llvm::Instruction*> pending;
  for (llvm::BasicBlock& block : llvm::reverse(function)) {
    for (llvm::Instruction& instruction : llvm::reverse(block)) pending.insert(&instruction);
  }
  while (!pending.empty()) {
    llvm::Instruction* instruction = pending.pop_back_val();
    const auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction);
    llvm::Value* same = phi != nullptr
                            ? phi->hasConstantValue()
                            : fold(*instruction, llvm::to_vector(instruction->operand_values()));
    if (same == nullptr || same == instruction) continue;
    for (llvm::User* user : instruction->users()) {
      if (user != instruction) pending.insert(llvm::cast<llvm::Instruction>(user));
    }
    instruction->replaceAllUsesWith(same);
    instruction->eraseFromParent();
  }
}

}  // namespace

void foldIdentities(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    foldValues(function);
    foldConstantBranches(function);
    foldValues(function);
  }
}

}  // namespace secc::middle
