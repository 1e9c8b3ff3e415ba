#pragma once

#include <optional>
#include <vector>

#include "middle/secrecy/facts.h"

namespace secc::middle {

/// Whether the edge from `source` is the only one into `join` that runs, whenever it does.
bool isLoneEdge(const Instance& instance, BlockId source, BlockId join);

/// The value of a controlled `phi` as nested `?:` on the conditions of the branches before it.
/// That needs no predicates, and lets `a > b ? x : y` be one G call even inside a private arm.
struct ChoiceTree {
  struct Node {
    const llvm::Value* value = nullptr;        ///< Of a leaf.
    const llvm::BranchInst* branch = nullptr;  ///< Of the others.
    unsigned ifTrue = 0;
    unsigned ifFalse = 0;
  };

  std::vector<Node> nodes;  ///< Each after its children.
  unsigned root = 0;
  unsigned privateChoices = 0;
  unsigned privateBranches = 0;  ///< On the way, whether they matter to this `phi` or not.
};

/// The tree over the edges that are not lone, if it is small and crosses no loop.
std::optional<ChoiceTree> buildChoiceTree(const Instance& instance, const llvm::PHINode& phi);

}  // namespace secc::middle
