#include "middle/linearise/phi_emitter.h"

#include <llvm/ADT/MapVector.h>

#include <algorithm>

namespace secc::middle {
namespace {

constexpr unsigned kMostEdges = 32;
constexpr unsigned kMostBlocks = 96;

class TreeBuilder {
 public:
  TreeBuilder(const Instance& instance, const PHINode& phi)
      : instance_(instance),
        graph_(instance.procedure.graph),
        join_(instance.procedure.blockOf(phi)) {
    for (const Use& incoming : phi.incoming_values()) {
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
    const Value* value;
  };

  Choice leaf(const Value* value) {
    const auto found = std::ranges::find(tree_.nodes, value, &ChoiceTree::Node::value);
    if (found != tree_.nodes.end()) return found - tree_.nodes.begin();
    tree_.nodes.push_back({value, nullptr, 0, 0});
    return tree_.nodes.size() - 1;
  }

  /// Goes straight to the last block that all edges from the subtree of `top` pass.
  Choice amongEdgesBelow(BlockId top) {
    std::optional<BlockId> fork;
    const Value* value = nullptr;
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
  SmallVector<Edge> edges_;
  llvm::SmallDenseMap<BlockId, Choice> choices_;
  ChoiceTree tree_;
  unsigned visited_ = 0;
  bool hasFailed_ = false;
};

/// The tree over the edges that are not lone, if it is small and crosses no loop.
std::optional<ChoiceTree> buildChoiceTree(const Instance& instance, const PHINode& phi) {
  if (phi.getNumIncomingValues() > kMostEdges) return std::nullopt;
  if (instance.isPrivateExit(instance.procedure.blockOf(phi))) return std::nullopt;
  return TreeBuilder(instance, phi).run();
}

}  // namespace

bool isLoneEdge(const Instance& instance, BlockId source, BlockId join) {
  return !instance.hasPrivateBranch(source) &&
         !instance.blocks[source].control.isWithin(instance.procedure.graph[join].dominator);
}

void PhiEmitter::prepareJoinsBelow(BlockId dominator) {
  const FlowGraph& graph = out_.instance.procedure.graph;
  // Last first, since a loop's exit may share the sum of a later join.
  for (const BlockId join : llvm::reverse(graph[dominator].children)) {
    const auto phis = graph[join].block->phis();
    const auto isControlled = [&](const PHINode& phi) { return out_.instance[phi].isControlled; };
    const unsigned controlledPhis = llvm::count_if(phis, isControlled);
    for (const PHINode& phi : phis) prepare(phi, controlledPhis);
  }
}

void PhiEmitter::prepare(const PHINode& phi, unsigned controlledPhis) {
  Plan plan;
  for (const Use& value : phi.incoming_values()) {
    plan.incoming[phi.getIncomingBlock(value)] = originOf(value);
  }
  if (const PHINode* later = sharedSums_.lookup(&phi)) {
    plan.slots = plans_[later].slots;
    plan.base = plans_[later].base;
  } else {
    plan.slots.emplace(out_, out_.layoutOf(phi));
  }
  if (out_.instance[phi].isControlled && phi.getType()->isStructTy()) {
    plan.slots->write({});
  } else if (out_.instance[phi].isControlled && plan.base == nullptr) {
    const Sum sum = cheapestSum(phi);
    plan.tree = buildChoiceTree(out_.instance, phi);
    if (plan.tree && plan.tree->privateChoices > 1) {
      const bool areFree = needsPredicatesAnyway(out_.instance.procedure.blockOf(phi));
      const unsigned predicates = areFree ? 0 : plan.tree->privateBranches / controlledPhis;
      if (plan.tree->privateChoices > sum.cost + predicates) plan.tree.reset();
    }
    if (!plan.tree) {
      plan.base = sum.base;
      plan.slots->write({out_.valueOf(sum.base)});
    }
  }
  for (const Use& value : phi.incoming_values()) {
    const PHINode* feeder = plan.base != nullptr ? sumFeeding(phi, value) : nullptr;
    if (feeder != nullptr) sharedSums_[feeder] = &phi;
  }
  plans_[&phi] = std::move(plan);
}

// An update is free if it changes nothing, or changes one constant into another.
PhiEmitter::Sum PhiEmitter::cheapestSum(const PHINode& phi) const {
  const Procedure& procedure = out_.instance.procedure;
  const BlockId join = procedure.blockOf(phi);
  llvm::MapVector<const Value*, unsigned> uses;
  unsigned edges = 0;
  bool isFed = false;
  Sum sum{Constant::getNullValue(phi.getType()), 0};
  for (const Use& incoming : phi.incoming_values()) {
    const BlockId source = procedure.graph.idOf(phi.getIncomingBlock(incoming));
    if (isLoneEdge(out_.instance, source, join)) continue;
    isFed = isFed || sumFeeding(phi, incoming) != nullptr;
    ++edges;
    const Value* value = originOf(incoming);
    if (!out_.instance.isPrivate(incoming)) continue;
    ++sum.cost;
    if (procedure.isAvailable(value, procedure.graph[join].dominator)) ++uses[value];
  }
  for (const auto& [value, count] : uses) {
    if (!isFed && edges - count < sum.cost) sum = {value, edges - count};
  }
  return sum;
}

bool PhiEmitter::needsPredicatesAnyway(BlockId join) const {
  const FlowGraph& graph = out_.instance.procedure.graph;
  const auto isPredicated = [&](const Instruction& instruction) {
    const Fact& fact = out_.instance[instruction];
    return isa<StoreInst>(instruction) ? fact.isControlled
                                       : out_.module.targets.lookup(fact.callee).takesPredicate;
  };
  return llvm::any_of(graph[join].predecessors, [&](BlockId source) {
    return source != graph[join].dominator && llvm::any_of(*graph[source].block, isPredicated);
  });
}

const PHINode* PhiEmitter::sumFeeding(const PHINode& phi, const Use& incoming) const {
  const Instance& instance = out_.instance;
  const auto* feeder = dyn_cast<PHINode>(incoming.get());
  if (feeder == nullptr || feeder->getParent() != phi.getIncomingBlock(incoming)) return nullptr;
  const BlockId exit = instance.procedure.blockOf(*feeder);
  const bool canShare = feeder->hasOneUse() && instance[*feeder].isControlled &&
                        instance.isPrivateExit(exit) &&
                        !isLoneEdge(instance, exit, instance.procedure.blockOf(phi));
  return canShare ? feeder : nullptr;
}

void PhiEmitter::emitEdge(BlockId source, BlockId join, Value* predicate) {
  const Procedure& procedure = out_.instance.procedure;
  const bool isLone = isLoneEdge(out_.instance, source, join);
  for (const PHINode& phi : procedure.graph[join].block->phis()) {
    const Plan& plan = plans_[&phi];
    const Value* value = plan.incoming.lookup(procedure.graph[source].block);
    if (isLone || !out_.instance[phi].isControlled) {
      plan.slots->write(out_.partsOf(value));
    } else if (phi.getType()->isStructTy()) {
      const Parts pointer = out_.withNullAsOffset(out_.partsOf(value));
      const Parts old = plan.slots->read();
      plan.slots->write(
          out_.merge(plan.slots->layout(), predicate, pointer, old, [&](const Part& part) {
            return out_.update(predicate, part.in(pointer), part.in(old), part.in({}));
          }));
    } else if (!plan.tree && value != plan.base && !sharedSums_.contains(value)) {
      // An exhausted `bound` is a fault, after which no value matters.
      if (procedure.testsBound(source)) continue;
      plan.slots->write({out_.update(predicate, out_.valueOf(value), plan.slots->read().front(),
                                     out_.valueOf(plan.base))});
    }
  }
}

bool PhiEmitter::hasChoices(BlockId join) const {
  return llvm::any_of(out_.instance.procedure.graph[join].block->phis(),
                      [&](const PHINode& phi) { return plans_.at(&phi).tree.has_value(); });
}

void PhiEmitter::emitChoices(BlockId join) {
  for (const PHINode& phi : out_.instance.procedure.graph[join].block->phis()) {
    const Plan& plan = plans_[&phi];
    if (!plan.tree) continue;
    SmallVector<Value*> values;
    for (const ChoiceTree::Node& node : plan.tree->nodes) {
      if (node.branch == nullptr) {
        values.push_back(out_.lateValueOf(node.value));
      } else {
        out_.placeAt(*node.branch);
        values.push_back(out_.select(out_.lateValueOf(node.branch->getCondition()),
                                     values[node.ifTrue], values[node.ifFalse]));
      }
    }
    plan.slots->write({values[plan.tree->root]});
  }
}

void PhiEmitter::emitPhis(BlockId join) {
  for (const PHINode& phi : out_.instance.procedure.graph[join].block->phis()) {
    out_.define(phi, plans_[&phi].slots->read());
  }
}

}  // namespace secc::middle
