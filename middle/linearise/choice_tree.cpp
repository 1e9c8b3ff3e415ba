#include "middle/linearise/choice_tree.h"

#include <algorithm>

namespace secc::middle {
namespace {

constexpr unsigned kMostEdges = 32;
constexpr unsigned kMostBlocks = 96;

class TreeBuilder {
 public:
  TreeBuilder(const Instance& instance, const llvm::PHINode& phi)
      : instance_(instance),
        graph_(instance.procedure.graph),
        join_(instance.procedure.blockOf(phi)) {
    for (const llvm::Use& incoming : phi.incoming_values()) {
      const BlockId source = graph_.idOf(phi.getIncomingBlock(incoming));
      if (!isLoneEdge(instance, source, join_)) edges_.push_back({source, originOf(incoming)});
    }
  }

  std::optional<ChoiceTree> run() {
    const Choice root = amongEdgesBelow(0);
    if (hasFailed_ || !root) return std::nullopt;
    tree_.root = *root;
    return std::move(tree_);
  }

 private:
  /// A node; none if no edge that counts can follow, so that any value will do.
  using Choice = std::optional<unsigned>;

  struct Edge {
    BlockId source;
    const llvm::Value* value;
  };

  Choice leaf(const llvm::Value* value) {
    const auto found = std::ranges::find(tree_.nodes, value, &ChoiceTree::Node::value);
    if (found != tree_.nodes.end()) return found - tree_.nodes.begin();
    tree_.nodes.push_back({value, nullptr, 0, 0});
    return tree_.nodes.size() - 1;
  }

  /// Goes straight to the last block that all edges from the subtree of `top` pass.
  Choice amongEdgesBelow(BlockId top) {
    std::optional<BlockId> fork;
    const llvm::Value* value = nullptr;
    bool differs = false;
    for (const Edge& edge : edges_) {
      if (!graph_.dominates(top, edge.source)) continue;
      fork = graph_.commonDominator(fork.value_or(edge.source), edge.source);
      differs = differs || (value != nullptr && value != edge.value);
      value = edge.value;
    }
    if (!fork) return std::nullopt;
    return differs ? atEndOf(*fork) : leaf(value);
  }

  Choice atStartOf(BlockId block) {
    if (block > join_ || graph_.isLatch(block)) return std::nullopt;
    const auto leadsOn = [&](BlockId next) { return block < next && next < join_; };
    return llvm::any_of(graph_[block].frontier, leadsOn) ? atEndOf(block) : amongEdgesBelow(block);
  }

  Choice along(BlockId source, BlockId target) {
    hasFailed_ = hasFailed_ || (target < join_ && graph_.isHeader(target));
    if (hasFailed_) return std::nullopt;
    if (target != join_) return atStartOf(target);
    const auto* edge = std::ranges::find(edges_, source, &Edge::source);
    return edge != edges_.end() ? leaf(edge->value) : std::nullopt;
  }

  Choice atEndOf(BlockId block) {
    if (const auto known = choices_.find(block); known != choices_.end()) return known->second;
    hasFailed_ = hasFailed_ || ++visited_ > kMostBlocks;
    const BlockList& successors = graph_[block].successors;
    Choice choice = along(block, successors.front());
    if (successors.size() == 2) {
      const unsigned isPrivate = instance_.hasPrivateBranch(block) ? 1 : 0;
      tree_.privateBranches += isPrivate;
      const Choice other = along(block, successors.back());
      if (choice && other && choice != other) {
        tree_.privateChoices += isPrivate;
        tree_.nodes.push_back({nullptr, instance_.procedure.branchOf(block), *choice, *other});
        choice = tree_.nodes.size() - 1;
      } else if (!choice) {
        choice = other;
      }
    }
    return choices_[block] = choice;
  }

  const Instance& instance_;
  const FlowGraph& graph_;
  const BlockId join_;
  llvm::SmallVector<Edge> edges_;
  llvm::SmallDenseMap<BlockId, Choice> choices_;
  ChoiceTree tree_;
  unsigned visited_ = 0;
  bool hasFailed_ = false;
};

}  // namespace

bool isLoneEdge(const Instance& instance, BlockId source, BlockId join) {
  return !instance.hasPrivateBranch(source) &&
         !instance.blocks[source].control.isWithin(instance.procedure.graph[join].dominator);
}

std::optional<ChoiceTree> buildChoiceTree(const Instance& instance, const llvm::PHINode& phi) {
  if (phi.getNumIncomingValues() > kMostEdges) return std::nullopt;
  if (instance.isPrivateExit(instance.procedure.blockOf(phi))) return std::nullopt;
  return TreeBuilder(instance, phi).run();
}

}  // namespace secc::middle
