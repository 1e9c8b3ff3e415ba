#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>

#include <memory>
#include <vector>

#include "middle/steering/private_work.h"

namespace secc::middle {

/// What each branch of a function decides: the blocks between it and its post-dominator, as in the
/// divergence analysis of Coutinho and others (PACT 2011). It leaves out two things that may show:
/// - where the run ends, so an edge after which no private work follows does not count;
/// - when a loop with private work ends. Its exits leave from one node before its header, so they
///   decide what lies between those exits and their meeting point, and nothing in the loop.
class Forks {
 public:
  struct Fork {
    std::vector<const BasicBlock*> decided;
    const BasicBlock* join = nullptr;  ///< Null if the paths never meet.
  };

  Forks(Function& function, const PrivateWork& work);

  Fork ofBranch(const BasicBlock& block) const;
  Fork ofExits(const llvm::Loop& loop) const { return from(exitNodes_.at(&loop)); }

  /// The outermost loop with private work that the branch of `block` may leave, or null.
  const llvm::Loop* loopLeftBy(const BasicBlock& block) const { return loopsLeft_.lookup(&block); }

 private:
  /// A block of `graph_`.
  using Node = BasicBlock*;

  Node addNode(const BasicBlock* origin);
  Fork from(Node node) const;

  llvm::LoopInfo loops_;
  std::unique_ptr<Function> graph_;  ///< Only its edges matter.
  llvm::PostDominatorTree postDominators_;
  DenseMap<const BasicBlock*, Node> nodes_;
  DenseMap<Node, const BasicBlock*> origins_;
  DenseMap<const llvm::Loop*, Node> exitNodes_;
  DenseMap<const BasicBlock*, const llvm::Loop*> loopsLeft_;
};

}  // namespace secc::middle
