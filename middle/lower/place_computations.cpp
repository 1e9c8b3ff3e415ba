#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "middle/lower/lower.h"

namespace secc::middle {
namespace {

bool isMovable(const Instruction& instruction) {
  return !instruction.mayReadOrWriteMemory() && !instruction.isTerminator() &&
         !isa<PHINode, AllocaInst>(instruction);
}

/// The block of all the users of `instruction`, if there is one and none of them is a `phi`.
BasicBlock* soleUsingBlock(Instruction& instruction) {
  BasicBlock* block = nullptr;
  for (User* user : instruction.users()) {
    BasicBlock* parent = cast<Instruction>(user)->getParent();
    if (isa<PHINode>(user) || (block != nullptr && block != parent)) return nullptr;
    block = parent;
  }
  return block;
}

void sink(BasicBlock& block, const llvm::LoopInfo& loops) {
  for (Instruction& instruction : llvm::make_early_inc_range(llvm::reverse(block))) {
    if (!ir::isCipher(instruction.getType()) || !isMovable(instruction)) continue;
    BasicBlock* target = soleUsingBlock(instruction);
    if (target == nullptr || target == &block) continue;
    const llvm::Loop* loop = loops.getLoopFor(target);
    if (loop == nullptr || loop->contains(&block)) instruction.moveBefore(target->getFirstNonPHI());
  }
}

void hoist(BasicBlock& block, const llvm::LoopInfo& loops) {
  for (Instruction& instruction : llvm::make_early_inc_range(block)) {
    // A test stays beside its branch, where it needs no cell.
    if (!isMovable(instruction) || llvm::any_of(instruction.users(), llvm::IsaPred<BranchInst>))
      continue;
    for (const llvm::Loop* loop = loops.getLoopFor(&block);
         loop != nullptr && loop->hasLoopInvariantOperands(&instruction);
         loop = loop->getParentLoop()) {
      BasicBlock* before = loop->getLoopPredecessor();
      if (before == nullptr) break;
      instruction.moveBefore(before->getTerminator());
    }
  }
}

}  // namespace

void placeComputations(Module& module) {
  for (Function& function : definitionsIn(module)) {
    const llvm::LoopInfo loops = loopsOf(function);
    const llvm::ReversePostOrderTraversal order(&function);
    for (BasicBlock* block : order) hoist(*block, loops);
    for (BasicBlock* block : llvm::reverse(order)) sink(*block, loops);
  }
}

}  // namespace secc::middle
