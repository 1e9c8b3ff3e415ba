#include "middle/secrecy/flow_graph.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/IR/CFG.h>

#include <map>
#include <optional>

#include "support/error.h"

namespace secc::middle {

FlowGraph::FlowGraph(Function& function) {
  for (BasicBlock& block : function) {
    ids_[&block] = size();
    nodes_.emplace_back().block = &block;
  }
  for (BlockId id = 0; id < size(); ++id) {
    for (const BasicBlock* successor : llvm::successors(nodes_[id].block)) {
      nodes_[id].successors.push_back(idOf(successor));
      nodes_[idOf(successor)].predecessors.push_back(id);
    }
  }
  findLoops();
  findDominators();
  numberTree();
  findFrontiers();
}

bool FlowGraph::isHeader(BlockId block) const {
  return nodes_[block].loop != nullptr && nodes_[block].loop->header == block;
}

bool FlowGraph::isLatch(BlockId block) const {
  return nodes_[block].loop != nullptr && nodes_[block].loop->latch == block;
}

bool FlowGraph::dominates(BlockId above, BlockId below) const {
  return nodes_[above].enter <= nodes_[below].enter && nodes_[below].enter < nodes_[above].leave;
}

BlockId FlowGraph::commonDominator(BlockId first, BlockId second) const {
  BlockId above = std::min(first, second);
  while (!dominates(above, std::max(first, second))) above = nodes_[above].dominator;
  return above;
}

void FlowGraph::findLoops() {
  for (BlockId id = 0; id < size(); ++id) {
    const BlockList& predecessors = nodes_[id].predecessors;
    if (!predecessors.empty() && predecessors.back() >= id) {
      loops_.push_back({id, predecessors.back(), nullptr, {}});
    }
  }
  auto next = loops_.begin();
  SmallVector<Loop*> around;
  for (BlockId id = 0; id < size(); ++id) {
    while (!around.empty() && !around.back()->contains(id)) around.pop_back();
    if (next != loops_.end() && next->header == id) {
      next->parent = around.empty() ? nullptr : around.back();
      around.push_back(&*next++);
    }
    if (around.empty()) continue;
    nodes_[id].loop = around.back();
    BlockList& exits = around.back()->exits;
    for (const BlockId successor : nodes_[id].successors) {
      if (!around.back()->contains(successor) && !llvm::is_contained(exits, successor)) {
        exits.push_back(successor);
      }
    }
  }
}

// The layout is a topological order, so one pass is enough. For one block no other is climbed past
// twice, which keeps it linear when thousands of `return`s meet.
void FlowGraph::findDominators() {
  std::vector<BlockId> passedFor(size());
  for (BlockId id = 1; id < size(); ++id) {
    std::optional<BlockId> common;
    for (BlockId from : nodes_[id].predecessors) {
      if (from >= id) continue;
      while (nodes_[from].loop != nullptr && !nodes_[from].loop->contains(id)) {
        from = nodes_[nodes_[from].loop->header].dominator;
      }
      if (!common) common = from;
      while (*common != from && passedFor[from] != id) {
        BlockId& later = *common > from ? *common : from;
        passedFor[later] = id;
        later = nodes_[later].dominator;
      }
    }
    ensure(common.has_value(), "every block is entered from an earlier one");
    nodes_[id].dominator = *common;
    nodes_[*common].children.push_back(id);
  }
}

void FlowGraph::numberTree() {
  std::vector<unsigned> subtreeSize(size(), 1);
  for (BlockId id = size() - 1; id > 0; --id) subtreeSize[nodes_[id].dominator] += subtreeSize[id];
  for (BlockId id = 0; id < size(); ++id) {
    Node& node = nodes_[id];
    node.leave = node.enter + subtreeSize[id];
    unsigned next = node.enter + 1;
    for (const BlockId child : node.children) {
      nodes_[child].enter = next;
      next += subtreeSize[child];
    }
  }
}

void FlowGraph::findFrontiers() {
  for (BlockId id = 1; id < size(); ++id) {
    for (BlockId above : nodes_[id].predecessors) {
      for (; above != nodes_[id].dominator; above = nodes_[above].dominator) {
        BlockList& frontier = nodes_[above].frontier;
        if (!frontier.empty() && frontier.back() == id) break;
        frontier.push_back(id);
      }
    }
  }
}

// Each side of the branch sends a label forward, from one dominance frontier to the next, until a
// single block holds all paths. Two labels meet in a join, which then sends its own.
Divergence divergenceAt(const FlowGraph& graph, BlockId branch) {
  struct Arrival {
    BlockId label = 0;
    bool isJoin = false;
    BlockList arms;
  };
  std::map<BlockId, Arrival> waiting;
  for (const BlockId side : graph[branch].successors) waiting[side].label = side;

  Divergence divergence;
  while (!waiting.empty()) {
    auto first = waiting.extract(waiting.begin());
    const BlockId block = first.key();
    Arrival& arrival = first.mapped();
    if (arrival.isJoin) divergence.joins.push_back({block, std::move(arrival.arms)});
    if (waiting.empty()) break;

    divergence.arms.push_back(block);
    if (graph.isLatch(block)) {
      // One path goes round again while another has left: a later iteration may take any exit.
      divergence.loops.push_back(graph[block].loop);
      for (const BlockId exit : graph[block].loop->exits) waiting[exit].isJoin = true;
      continue;
    }
    const BlockId label = arrival.isJoin ? block : arrival.label;
    for (const BlockId next : graph[block].frontier) {
      const BlockId target = next > block ? next : graph[next].loop->latch;
      Arrival& there = waiting.try_emplace(target, Arrival{label, false, {}}).first->second;
      there.isJoin = there.isJoin || there.label != label;
      there.arms.push_back(block);
    }
  }
  return divergence;
}

}  // namespace secc::middle
