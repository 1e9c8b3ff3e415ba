#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include <algorithm>
#include <set>
#include <vector>

#include "frontend/irgen/code.h"

namespace secc::frontend {
namespace {

/// A topological sort that takes the earliest block in the source that is ready, and finishes each
/// loop before it goes on. Blocks are known by their positions in the source.
class BlockSorter {
 public:
  BlockSorter(llvm::Function& function, const llvm::DominatorTree& dominators)
      : function_(function), dominators_(dominators), loops_(dominators) {
    for (BasicBlock& block : function) {
      positions_[&block] = nodes_.size();
      nodes_.push_back({&block});
    }
    for (Node& node : nodes_) {
      for (const BasicBlock* from : llvm::predecessors(node.block)) {
        if (!dominators.dominates(node.block, from)) ++node.awaitedEdges;
      }
    }
  }

  void run() {
    ready_.insert(0);
    while (!ready_.empty() || !open_.empty()) {
      if (ready_.empty()) {
        closeLoop();
        continue;
      }
      const size_t position = ready_.extract(ready_.begin()).value();
      if (open_.empty() || belongsIn(open_.back(), position)) {
        place(nodes_[position]);
      } else {
        open_.back().waiting.push_back(position);
      }
    }
    for (size_t turn = 1; turn < order_.size(); ++turn) order_[turn]->moveAfter(order_[turn - 1]);
  }

 private:
  struct Node {
    BasicBlock* block;
    size_t awaitedEdges = 0;
    size_t firstEntry = SIZE_MAX;  ///< The turn of the first block that leads to it.
  };

  struct OpenLoop {
    const llvm::Loop* loop;
    size_t turn;  ///< Of its header.
    size_t last;  ///< The position of its last back edge.
    std::vector<size_t> waiting = {};
  };

  /// As in a `for`, a block that leaves a loop is part of it if the source has it there.
  bool belongsIn(const OpenLoop& open, size_t position) const {
    const Node& node = nodes_[position];
    return open.loop->contains(node.block) ||
           (node.firstEntry >= open.turn && position < open.last &&
            position > positions_.lookup(open.loop->getHeader()));
  }

  void place(const Node& node) {
    const size_t turn = order_.size();
    order_.push_back(node.block);
    if (loops_.isLoopHeader(node.block)) {
      const llvm::Loop* loop = loops_.getLoopFor(node.block);
      size_t last = 0;
      for (const BasicBlock* from : llvm::predecessors(node.block)) {
        if (loop->contains(from)) last = std::max(last, positions_.lookup(from));
      }
      open_.push_back({loop, turn, last});
    }
    for (const BasicBlock* successor : llvm::successors(node.block)) {
      if (dominators_.dominates(successor, node.block)) continue;
      const size_t position = positions_.lookup(successor);
      Node& next = nodes_[position];
      next.firstEntry = std::min(next.firstEntry, turn);
      if (--next.awaitedEdges == 0) ready_.insert(position);
    }
  }

  void closeLoop() {
    const OpenLoop& open = open_.back();
    BasicBlock* header = open.loop->getHeader();
    BasicBlock* latch = BasicBlock::Create(function_.getContext(), "again", &function_);
    for (BasicBlock* from : llvm::to_vector(llvm::predecessors(header))) {
      if (open.loop->contains(from)) from->getTerminator()->replaceSuccessorWith(header, latch);
    }
    llvm::BranchInst::Create(header, latch)
        ->setDebugLoc(nodes_[open.last].block->getTerminator()->getDebugLoc());
    order_.push_back(latch);
    ready_.insert(open.waiting.begin(), open.waiting.end());
    open_.pop_back();
  }

  llvm::Function& function_;
  const llvm::DominatorTree& dominators_;
  const llvm::LoopInfo loops_;
  std::vector<Node> nodes_;
  llvm::DenseMap<const BasicBlock*, size_t> positions_;
  std::set<size_t> ready_;
  std::vector<OpenLoop> open_;
  std::vector<BasicBlock*> order_;
};

}  // namespace

const llvm::Instruction* orderBlocks(llvm::Function& function) {
  const llvm::DominatorTree dominators(function);
  llvm::SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> backEdges;
  llvm::FindFunctionBackedges(function, backEdges);
  for (const auto& [from, to] : backEdges) {
    if (!dominators.dominates(to, from)) return from->getTerminator();
  }
  BlockSorter(function, dominators).run();
  return nullptr;
}

}  // namespace secc::frontend
