
#include <llvm/IR/CFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <vector>

#include "middle/fold.h"
#include "middle/secrecy/flow_graph.h"

namespace secc::middle {
namespace {

/// An empty block that jumps to `target`, laid out after `previous`.
BasicBlock* addDetour(BasicBlock& previous, BasicBlock& target, const llvm::DebugLoc& place) {
  auto* detour =
      BasicBlock::Create(target.getContext(), "", target.getParent(), previous.getNextNode());
  BranchInst::Create(&target, detour)->setDebugLoc(place);
  return detour;
}

/// Moves the function's `ret`, if it can reach one, to a new last block that does nothing else.
BasicBlock& addReturnBlock(Function& function) {
  Type* type = function.getReturnType();
  AllocaInst* slot = nullptr;
  if (!type->isVoidTy()) slot = new AllocaInst(type, 0, "", function.front().begin());
  auto* old = dyn_cast<ReturnInst>(function.back().getTerminator());
  auto* block = BasicBlock::Create(function.getContext(), "", &function);
  Value* result = slot == nullptr ? nullptr : new LoadInst(type, slot, "", block);
  ReturnInst* shared = ReturnInst::Create(function.getContext(), result, block);
  if (old != nullptr) {
    shared->setDebugLoc(old->getDebugLoc());
    if (slot != nullptr) new StoreInst(old->getReturnValue(), slot, old->getIterator());
    llvm::ReplaceInstWithInst(old, BranchInst::Create(block));
  }
  return *block;
}

struct BackEdge {
  BasicBlock* source;
  BasicBlock* header;
};

/// Those of inner loops come first.
std::vector<BackEdge> backEdgesOf(Function& function) {
  std::vector<BackEdge> edges;
  DenseSet<const BasicBlock*> earlier;
  for (BasicBlock& block : function) {
    earlier.insert(&block);
    for (BasicBlock* successor : llvm::successors(&block)) {
      if (earlier.contains(successor)) edges.push_back({&block, successor});
    }
  }
  return edges;
}

/// Sends the edges that leave the blocks from `header` to `latch` through new blocks after `latch`.
/// Says whether there are any.
bool addExitBlocks(BasicBlock& header, BasicBlock& latch) {
  const auto blocks = llvm::to_vector(
      llvm::make_pointer_range(llvm::make_range(header.getIterator(), ++latch.getIterator())));
  const DenseSet<const BasicBlock*> inside(blocks.begin(), blocks.end());
  llvm::SmallDenseMap<const BasicBlock*, BasicBlock*> exits;
  for (BasicBlock* block : blocks) {
    Instruction* branch = block->getTerminator();
    for (unsigned side = 0; side < branch->getNumSuccessors(); ++side) {
      BasicBlock* target = branch->getSuccessor(side);
      if (inside.contains(target)) continue;
      BasicBlock*& exit = exits[target];
      if (exit == nullptr) exit = addDetour(latch, *target, branch->getDebugLoc());
      branch->setSuccessor(side, exit);
    }
  }
  return !exits.empty();
}

void shapeLoop(const BackEdge& edge, BasicBlock& returnBlock) {
  BasicBlock& header = *edge.header;
  const llvm::DebugLoc keyword = edge.source->getTerminator()->getDebugLoc();
  const auto entries = llvm::to_vector(llvm::predecessors(&header));
  BasicBlock* preheader = addDetour(*header.getPrevNode(), header, keyword);
  BasicBlock* latch = addDetour(*edge.source, header, keyword);
  for (BasicBlock* entry : entries) {
    entry->getTerminator()->replaceSuccessorWith(&header, entry == edge.source ? latch : preheader);
  }
  if (addExitBlocks(header, *latch)) return;

  BasicBlock* newLatch = addDetour(*latch, header, keyword);
  llvm::ReplaceInstWithInst(latch->getTerminator(),
                            BranchInst::Create(newLatch, addDetour(*newLatch, returnBlock, keyword),
                                               ConstantInt::getTrue(header.getContext())));
}

}  // namespace

void shapeControlFlow(Function& function) {
  foldConstantBranches(function);
  BasicBlock& returnBlock = addReturnBlock(function);
  for (const BackEdge& edge : backEdgesOf(function)) shapeLoop(edge, returnBlock);
}

}  // namespace secc::middle
