
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <vector>

#include "middle/fold.h"
#include "middle/secrecy/flow_graph.h"

namespace secc::middle {
namespace {

using llvm::BasicBlock;

/// An empty block that jumps to `target`, laid out after `previous`.
BasicBlock* addDetour(BasicBlock& previous, BasicBlock& target, const llvm::DebugLoc& place) {
  auto* detour =
      BasicBlock::Create(target.getContext(), "", target.getParent(), previous.getNextNode());
  llvm::BranchInst::Create(&target, detour)->setDebugLoc(place);
  return detour;
}

/// Moves the function's `ret`, if it can reach one, to a new last block that does nothing else.
BasicBlock& addReturnBlock(llvm::Function& function) {
  llvm::Type* type = function.getReturnType();
  llvm::AllocaInst* slot = nullptr;
  if (!type->isVoidTy()) slot = new llvm::AllocaInst(type, 0, "", function.front().begin());
  auto* old = llvm::dyn_cast<llvm::ReturnInst>(function.back().getTerminator());
  auto* block = BasicBlock::Create(function.getContext(), "", &function);
  llvm::Value* result = slot == nullptr ? nullptr : new llvm::LoadInst(type, slot, "", block);
  llvm::ReturnInst* shared = llvm::ReturnInst::Create(function.getContext(), result, block);
  if (old != nullptr) {
    shared->setDebugLoc(old->getDebugLoc());
    if (slot != nullptr) new llvm::StoreInst(old->getReturnValue(), slot, old->getIterator());
    llvm::ReplaceInstWithInst(old, llvm::BranchInst::Create(block));
  }
  return *block;
}

struct BackEdge {
  BasicBlock* source;
  BasicBlock* header;
};

/// Those of inner loops come first.
std::vector<BackEdge> backEdgesOf(llvm::Function& function) {
  std::vector<BackEdge> edges;
  llvm::DenseSet<const BasicBlock*> earlier;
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
  const llvm::DenseSet<const BasicBlock*> inside(blocks.begin(), blocks.end());
  llvm::SmallDenseMap<const BasicBlock*, BasicBlock*> exits;
  for (BasicBlock* block : blocks) {
    llvm::Instruction* branch = block->getTerminator();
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
  llvm::ReplaceInstWithInst(
      latch->getTerminator(),
      llvm::BranchInst::Create(newLatch, addDetour(*newLatch, returnBlock, keyword),
                               llvm::ConstantInt::getTrue(header.getContext())));
}

}  // namespace

void shapeControlFlow(llvm::Function& function) {
  foldConstantBranches(function);
  BasicBlock& returnBlock = addReturnBlock(function);
  for (const BackEdge& edge : backEdgesOf(function)) shapeLoop(edge, returnBlock);
}

}  // namespace secc::middle
