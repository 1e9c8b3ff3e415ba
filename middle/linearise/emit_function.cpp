
#include <map>

#include "middle/linearise/block_emitter.h"
#include "middle/linearise/phi_emitter.h"
#include "middle/secrecy/promote_slots.h"
#include "support/error.h"

namespace secc::middle {
namespace {

/// The dominator tree in preorder, with each latch moved to the end of its loop.
std::vector<BlockId> emissionOrder(const FlowGraph& graph) {
  std::vector<BlockId> order;
  SmallVector<BlockId> work = {0};
  while (!work.empty()) {
    const BlockId block = work.pop_back_val();
    order.push_back(block);
    if (graph.isHeader(block)) work.push_back(graph[block].loop->latch);
    for (const BlockId child : llvm::reverse(graph[block].children)) {
      if (!graph.isLatch(child)) work.push_back(child);
    }
  }
  return order;
}

/// Partial control-flow linearisation, after Moll and Hack (PLDI 2018).
///
/// A private branch reaches both of its sides and an open one the side that it takes. A block runs
/// exactly if it is reached, so open tests still end loops and recursions. Blocks that are reached
/// wait their turn in the emission order. Where it is not certain that one waits, a flag says so
/// and a guard tests it. Code without private branches thus keeps its shape.
class ControlEmitter {
 public:
  explicit ControlEmitter(Emission& out)
      : out_(out),
        instance_(out.instance),
        graph_(instance_.procedure.graph),
        code_(out),
        phis_(out),
        order_(emissionOrder(graph_)),
        states_(graph_.size()) {
    for (unsigned turn = 0; turn < order_.size(); ++turn) states_[order_[turn]].turn = turn;
  }

  void run() {
    states_.front().predicate = out_.predicate;
    jump(states_.front().start, {});
    for (const BlockId block : order_) {
      emitGuard(block);
      emitBlock(block);
    }
  }

 private:
  /// The turns of the blocks that may be waiting, each with whether it certainly is.
  using Waiting = std::map<unsigned, bool>;

  /// A place to jump to, made by the first jump.
  struct Entrance {
    BasicBlock* block = nullptr;
    Waiting waiting;
  };

  struct State {
    unsigned turn = 0;
    Entrance guard;
    Entrance start;
    Entrance pastChoices;
    AllocaInst* isWaiting = nullptr;
    AllocaInst* edgePredicates = nullptr;
    Value* predicate = nullptr;
  };

  BasicBlock* arrive(Entrance& entrance, Waiting waiting) {
    if (entrance.block == nullptr) {
      entrance = {out_.newBlock(), std::move(waiting)};
      return entrance.block;
    }
    for (auto& [turn, isCertain] : entrance.waiting) {
      const auto other = waiting.find(turn);
      isCertain = isCertain && other != waiting.end() && other->second;
    }
    for (const auto& [turn, isCertain] : waiting) entrance.waiting.try_emplace(turn, false);
    return entrance.block;
  }

  void jump(Entrance& entrance, Waiting waiting) {
    out_.builder.CreateBr(arrive(entrance, std::move(waiting)));
  }

  /// Where to go for the first block that waits. Some block does.
  BasicBlock* arriveAtNext(Waiting waiting) {
    const auto first = waiting.extract(waiting.begin());
    State& next = states_[order_[first.key()]];
    const bool isCertain = first.mapped() || waiting.empty();
    return arrive(isCertain ? next.start : next.guard, std::move(waiting));
  }

  Waiting enter(Entrance& entrance) {
    ensure(entrance.block != nullptr, "every block is reached before its turn");
    out_.start(entrance.block);
    return std::move(entrance.waiting);
  }

  AllocaInst* bitSlot(AllocaInst*& slot) {
    if (slot == nullptr) slot = out_.newSlot(out_.builder.getInt1Ty());
    return slot;
  }

  void emitGuard(BlockId block) {
    State& state = states_[block];
    if (state.guard.block == nullptr) return;
    const Waiting waiting = enter(state.guard);
    BasicBlock* start = arrive(state.start, waiting);
    out_.builder.CreateCondBr(out_.read(bitSlot(state.isWaiting)), start, arriveAtNext(waiting));
  }

  void emitBlock(BlockId block) {
    State& state = states_[block];
    Waiting waiting = enter(state.start);
    if (graph_.isLatch(block)) {
      out_.builder.CreateBr(states_[graph_[block].loop->header].start.block);
      return;
    }
    phis_.emitChoices(block);
    if (state.pastChoices.block != nullptr) {
      jump(state.pastChoices, std::move(waiting));
      waiting = enter(state.pastChoices);
    }
    if (instance_.blocks[block].privateExit != nullptr) {
      // An earlier iteration may have reached any of the loop's exits.
      for (const BlockId exit : graph_[block].loop->exits) waiting[states_[exit].turn] = false;
    }
    if (block != 0) {
      state.predicate = hasOwnPredicate(block) ? out_.read(state.edgePredicates)
                                               : states_[graph_[block].dominator].predicate;
    }
    out_.predicate = state.predicate;
    code_.watch().enter(block);
    phis_.emitPhis(block);
    code_.emit(*graph_[block].block);
    phis_.prepareJoinsBelow(block);
    emitBranch(block, std::move(waiting));
  }

  bool hasOwnPredicate(BlockId block) const {
    return instance_.blocks[block].isArm || instance_.blocks[block].privateExit != nullptr;
  }

  void emitBranch(BlockId block, Waiting waiting) {
    const BlockList& sides = graph_[block].successors;
    if (sides.empty()) return;
    if (sides.size() == 1) return emitOpenEdge(block, sides.front(), std::move(waiting));

    Value* condition = out_.valueOf(instance_.procedure.branchOf(block)->getCondition());
    if (instance_.hasPrivateBranch(block)) {
      emitEdge(block, sides[0], out_.both(condition, out_.predicate));
      emitEdge(block, sides[1], out_.both(out_.builder.CreateNot(condition), out_.predicate));
      return leave(sides, std::move(waiting));
    }
    const std::array edges = {out_.newBlock(), out_.newBlock()};
    code_.watch().beforeBranch(block, edges);
    out_.builder.CreateCondBr(condition, edges[0], edges[1]);
    for (const auto& [edge, side] : llvm::zip(edges, sides)) {
      out_.start(edge);
      emitOpenEdge(block, side, waiting);
    }
  }

  void emitOpenEdge(BlockId source, BlockId target, Waiting waiting) {
    emitEdge(source, target, out_.predicate);
    if (!phis_.hasChoices(target) || !isLoneEdge(instance_, source, target)) {
      return leave({target}, std::move(waiting));
    }
    waiting.erase(waiting.begin(), waiting.upper_bound(states_[target].turn));
    jump(states_[target].pastChoices, std::move(waiting));
  }

  /// Hands the predicate and the values of an edge to its target.
  void emitEdge(BlockId source, BlockId target, Value* predicate) {
    if (graph_.isLatch(target)) {
      source = target;
      target = graph_[target].loop->header;
    }
    code_.watch().passTo(target, graph_.isLatch(source));
    if (hasOwnPredicate(target)) {
      AllocaInst* sum = bitSlot(states_[target].edgePredicates);
      out_.write(sum, graph_.isHeader(target)
                          ? predicate
                          : out_.builder.CreateNUWAdd(out_.read(sum), predicate));
    }
    phis_.emitEdge(source, target, predicate);
  }

  void leave(const BlockList& reached, Waiting waiting) {
    for (const BlockId block : reached) waiting[states_[block].turn] = true;
    for (const BlockId block : reached) {
      State& state = states_[block];
      if (state.turn == waiting.begin()->first) continue;
      out_.write(bitSlot(state.isWaiting), out_.builder.getTrue());
    }
    out_.builder.CreateBr(arriveAtNext(std::move(waiting)));
  }

  Emission& out_;
  const Instance& instance_;
  const FlowGraph& graph_;
  BlockEmitter code_;
  PhiEmitter phis_;
  std::vector<BlockId> order_;
  std::vector<State> states_;  // By block.
};

}  // namespace

void emitFunction(Linearisation& module, const Instance& instance) {
  Emission out(module, instance);
  ControlEmitter(out).run();
  promoteSlots(FlowGraph(*out.target.function), out.slots());
}

}  // namespace secc::middle
