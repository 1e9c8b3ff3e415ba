#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "middle/tidy/tidy.h"

namespace secc::middle {
namespace {

/// A block that only jumps on, to a block that needs nothing from it.
bool isBareJump(const llvm::BasicBlock& block) {
  const llvm::BasicBlock* next = block.getSingleSuccessor();
  return next != nullptr && next != &block && !block.isEntryBlock() &&
         block.front().isTerminator() && next->phis().empty();
}

void simplify(llvm::Function& function) {
  for (llvm::BasicBlock& block : llvm::make_early_inc_range(function)) {
    if (!llvm::MergeBlockIntoPredecessor(&block) && isBareJump(block)) {
      llvm::TryToSimplifyUncondBranchFromEmptyBlock(&block);
    }
  }
}

}  // namespace

void simplifyBlocks(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) simplify(function);
  }
}

}  // namespace secc::middle
