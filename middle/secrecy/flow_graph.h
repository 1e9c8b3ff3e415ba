#pragma once

#include <vector>

#include "middle/ir.h"

namespace secc::middle {

/// A block's place in its function's layout.
using BlockId = unsigned;
using BlockList = SmallVector<BlockId, 2>;

/// The blocks from a back edge's target to its source. Unlike a natural loop it holds the blocks
/// that only leave it, as the body of a loop in the source does.
struct Loop {
  BlockId header = 0;
  BlockId latch = 0;
  const Loop* parent = nullptr;
  BlockList exits;  ///< The blocks outside it that it branches to.

  bool contains(BlockId block) const { return header <= block && block <= latch; }
};

/// Loops, dominators and dominance frontiers of a function whose blocks are all reachable, and
/// whose edges all lead forward, but for one back edge a loop.
///
/// No block of a loop counts as dominating one outside it. So a loop's exits hang from the block
/// before the loop, and a value that leaves a loop does so through a `phi`.
class FlowGraph {
 public:
  struct Node {
    BasicBlock* block = nullptr;
    BlockList successors;
    BlockList predecessors;
    const Loop* loop = nullptr;  ///< The innermost one around it.
    BlockId dominator = 0;       ///< The immediate one; the entry has itself.
    BlockList children;          ///< In layout order.
    BlockList frontier;
    unsigned enter = 0;  ///< Its subtree is [enter, leave) in a preorder of the dominator tree.
    unsigned leave = 0;
  };

  explicit FlowGraph(Function& function);
  FlowGraph(const FlowGraph&) = delete;
  FlowGraph& operator=(const FlowGraph&) = delete;

  BlockId size() const { return nodes_.size(); }
  const Node& operator[](BlockId block) const { return nodes_[block]; }
  BlockId idOf(const BasicBlock* block) const { return ids_.lookup(block); }
  const std::vector<Loop>& loops() const { return loops_; }

  bool isHeader(BlockId block) const;
  bool isLatch(BlockId block) const;
  bool dominates(BlockId above, BlockId below) const;
  BlockId commonDominator(BlockId first, BlockId second) const;

 private:
  void findLoops();
  void findDominators();
  void numberTree();
  void findFrontiers();

  std::vector<Node> nodes_;
  std::vector<Loop> loops_;
  DenseMap<const BasicBlock*, BlockId> ids_;
};

/// Brings a function in source form, still without `phi` nodes, into the shape that the analysis
/// and the linearisation rely on:
/// - Every block is reachable, and the last one returns. An endless loop has an exit that it never
///   takes; no other branch has a constant condition.
/// - A loop is entered from an empty block just before it, and its latch is an empty block that
///   stands at the loop's keyword.
/// - A loop is left through empty blocks just after it, one for each place that it goes on to.
void shapeControlFlow(Function& function);

/// What follows when both sides of one branch run.
struct Divergence {
  /// A block where paths from different sides meet. They come from the branch itself, or from
  /// blocks that one of `arms` dominates.
  struct Join {
    BlockId block = 0;
    BlockList arms;
  };

  /// The branch decides whether these run, and so all that they dominate.
  BlockList arms;
  std::vector<Join> joins;
  /// The branch decides on which iteration these end.
  SmallVector<const Loop*, 1> loops;
};

/// Needs the loops that `shapeControlFlow` makes.
Divergence divergenceAt(const FlowGraph& graph, BlockId branch);

}  // namespace secc::middle
