#pragma once

#include <optional>

#include "middle/linearise/emission.h"

namespace secc::middle {

/// Whether the edge from `source` is the only one into `join` that runs, whenever it does.
bool isLoneEdge(const Instance& instance, BlockId source, BlockId join);

/// The value of a controlled `phi` as nested `?:` on the conditions of the branches before it.
/// That needs no predicates, and lets `a > b ? x : y` be one G call even inside a private arm.
struct ChoiceTree {
  struct Node {
    const Value* value = nullptr;        ///< Of a leaf.
    const BranchInst* branch = nullptr;  ///< Of the others.
    unsigned ifTrue = 0;
    unsigned ifFalse = 0;
  };

  std::vector<Node> nodes;  ///< Each after its children.
  unsigned root = 0;
  unsigned privateChoices = 0;
  unsigned privateBranches = 0;  ///< On the way, whether they matter to this `phi` or not.
};

/// Carries the values of `phi`s from edges to joins, in slots.
///
/// Several edges into a join may run, each with its predicate, of which at most one holds. A `phi`
/// that they control becomes a `ChoiceTree`, or a sum if that takes fewer G calls: it starts from a
/// base value, and each edge that brings another one makes an `Update`.
class PhiEmitter {
 public:
  explicit PhiEmitter(Emission& out) : out_(out) {}

  /// Call at the end of each block, before its edges.
  void prepareJoinsBelow(BlockId dominator);
  void emitEdge(BlockId source, BlockId join, Value* predicate);
  /// Whether `emitChoices` has work, which a lone edge must then pass by.
  bool hasChoices(BlockId join) const;
  void emitChoices(BlockId join);
  void emitPhis(BlockId join);

 private:
  struct Plan {
    std::optional<PartSlots> slots;
    std::optional<ChoiceTree> tree;
    const Value* base = nullptr;  ///< Of a sum.
    DenseMap<const BasicBlock*, const Value*> incoming;
  };

  /// The base that makes the cheapest sum, and how many G calls its updates then take.
  struct Sum {
    const Value* base;
    unsigned cost;
  };

  void prepare(const PHINode& phi, unsigned controlledPhis);
  Sum cheapestSum(const PHINode& phi) const;
  bool needsPredicatesAnyway(BlockId join) const;
  const PHINode* sumFeeding(const PHINode& phi, const Use& incoming) const;

  Emission& out_;
  DenseMap<const PHINode*, Plan> plans_;
  // The sums at loops' exits that add straight into the sum that they feed.
  DenseMap<const Value*, const PHINode*> sharedSums_;
};

}  // namespace secc::middle
