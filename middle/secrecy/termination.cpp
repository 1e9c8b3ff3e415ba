#include "middle/secrecy/termination.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SetVector.h>

#include "middle/secrecy/promote_slots.h"

namespace secc::middle {
namespace {

/// Plays the game on the blocks [first, last]. A path wins when it leaves them or returns, and
/// loses at a block that `loses`. Gives the verdict from each block on.
std::vector<bool> play(const Instance& instance, BlockId first, BlockId last,
                       llvm::function_ref<bool(BlockId)> loses) {
  const FlowGraph& graph = instance.procedure.graph;
  std::vector<bool> wins(last - first + 1);
  const auto winsFrom = [&](BlockId block) { return block > last || wins[block - first]; };
  for (BlockId block = last + 1; block-- > first;) {
    if (loses(block)) continue;
    // A later iteration of an inner loop may take any of its exits.
    const bool isLatch = graph.isLatch(block);
    const BlockList& next = isLatch ? graph[block].loop->exits : graph[block].successors;
    const bool needsAll = isLatch || next.empty() || instance.hasPrivateBranch(block);
    wins[block - first] = needsAll ? llvm::all_of(next, winsFrom) : llvm::any_of(next, winsFrom);
  }
  return wins;
}

/// The open tests that decide whether an iteration of `loop` is its last.
std::vector<BlockId> decidingTests(const Instance& instance, const Loop& loop) {
  const FlowGraph& graph = instance.procedure.graph;
  const std::vector<bool> wins =
      play(instance, loop.header, loop.latch, [&](BlockId block) { return block == loop.latch; });
  // From each block on: the next one whose outcome matters; or else the latch, or `out`.
  const BlockId out = loop.latch + 1;
  std::vector<BlockId> fates(wins.size(), loop.latch);
  const auto fateOf = [&](BlockId block) {
    return block > loop.latch ? out : fates[block - loop.header];
  };
  const auto sidesOf = [&](BlockId block) -> const BlockList& {
    return graph.isLatch(block) ? graph[block].loop->exits : graph[block].successors;
  };
  for (BlockId block = loop.latch; block-- > loop.header;) {
    BlockList next;
    for (const BlockId side : sidesOf(block)) next.push_back(fateOf(side));
    // Both sides of a private branch run, so one that leaves decides nothing.
    if (instance.hasPrivateBranch(block) && !llvm::all_equal(next)) llvm::erase(next, out);
    if (!next.empty() && llvm::all_equal(next)) {
      fates[block - loop.header] = next.front();
    } else if (wins[block - loop.header] || graph[block].loop != &loop) {
      fates[block - loop.header] = block;
    }
  }
  std::vector<BlockId> tests;
  if (!wins.front()) return tests;
  llvm::SetVector<BlockId> reached;
  reached.insert(fateOf(loop.header));
  for (size_t next = 0; next < reached.size(); ++next) {
    const BlockId block = reached[next];
    if (block >= loop.latch) continue;
    if (!graph.isLatch(block) && !instance.hasPrivateBranch(block)) tests.push_back(block);
    for (const BlockId side : sidesOf(block)) reached.insert(fateOf(side));
  }
  return tests;
}

/// For open tests in a loop with a private exit. Such a loop can write no open cell but those of
/// its own locals, so all that differs from iteration to iteration comes from a `phi` of its
/// header.
bool mayChangeIn(const Instance& instance, const Loop& loop, const std::vector<BlockId>& tests) {
  const Procedure& procedure = instance.procedure;
  const FlowGraph& graph = procedure.graph;
  llvm::SetVector<const Value*> work;
  const auto addTests = [&](BlockId first, BlockId end) {
    for (BlockId block = first; block < end; ++block) {
      if (const auto* branch = procedure.branchOf(block)) work.insert(branch->getCondition());
    }
  };
  bool readsLocals = false;
  const auto addWrites = [&] {
    if (std::exchange(readsLocals, true)) return;
    addTests(loop.header, loop.latch);
    for (BlockId block = loop.header; block < loop.latch; ++block) {
      for (const Instruction& step : *graph[block].block) {
        if (!isa<StoreInst>(step) && ir::calleeOf(step) == nullptr) continue;
        if (!instance[step].isControlled) work.insert(step.value_op_begin(), step.value_op_end());
      }
    }
  };
  for (const BlockId block : tests) addTests(block, block + 1);
  for (size_t next = 0; next < work.size(); ++next) {
    const auto* step = dyn_cast<Instruction>(work[next]);
    if (step == nullptr || (instance.isPrivate(step) && !step->getType()->isStructTy())) continue;
    const auto* local = dyn_cast<AllocaInst>(step);
    const BlockId block = local != nullptr ? scopeOf(graph, *local) : procedure.blockOf(*step);
    if (!loop.contains(block)) continue;
    if (isa<PHINode>(step)) {
      if (block == loop.header) return true;
      // Its value also depends on the way that control takes.
      addTests(graph[block].dominator, graph.isHeader(block) ? graph[block].loop->latch : block);
    } else if (local != nullptr || isIntrinsic(step, Intrinsic::Borrow) ||
               isIntrinsic(step, Intrinsic::Block)) {
      addWrites();
    }
    work.insert(step->value_op_begin(), step->value_op_end());
  }
  return false;
}

class RecursionCheck {
 public:
  explicit RecursionCheck(std::span<const Instance* const> instances) {
    for (const Instance* instance : instances) {
      for (const Value* item : instance->procedure.items()) {
        const Instance* callee = (*instance)[*item].callee;
        if (callee == nullptr || callee->procedure.cycle != instance->procedure.cycle) continue;
        calls_[instance].push_back(cast<Instruction>(item));
        callers_[callee].push_back(instance);
      }
    }
  }

  std::vector<EndlessRecursion> run() {
    SmallVector<const Instance*> work;
    llvm::append_range(work, llvm::make_first_range(calls_));
    endless_.insert(work.begin(), work.end());
    while (!work.empty()) {
      const Instance* instance = work.pop_back_val();
      if (!endless_.contains(instance) || !avoids(*instance, endlessCalls(*instance))) continue;
      endless_.erase(instance);
      llvm::append_range(work, callers_[instance]);
    }
    for (const auto& [instance, calls] : calls_) {
      if (endless_.contains(instance)) follow(*instance, {});
    }
    return std::move(found_);
  }

 private:
  using Calls = SmallVector<const Instruction*, 2>;

  static bool avoids(const Instance& instance, const Calls& calls) {
    std::vector<bool> calling(instance.blocks.size());
    for (const Instruction* call : calls) calling[instance.procedure.blockOf(*call)] = true;
    return play(instance, 0, calling.size() - 1,
                [&](BlockId block) -> bool { return calling[block]; })
        .front();
  }

  Calls endlessCalls(const Instance& instance) {
    Calls calls = calls_[&instance];
    llvm::erase_if(calls,
                   [&](const auto* call) { return !endless_.contains(instance[*call].callee); });
    return calls;
  }

  /// The calls that no open test guards; failing that, those that cannot all be avoided.
  Calls culprits(const Instance& instance) {
    const Calls all = endlessCalls(instance);
    Calls unguarded = all;
    llvm::erase_if(unguarded, [&](const auto* call) { return avoids(instance, {call}); });
    return unguarded.empty() ? all : unguarded;
  }

  /// `guard` is the last private branch around a call on the way here. A cycle without one is as
  /// endless in C, and exhausts the stack.
  void follow(const Instance& instance, Site guard) {
    if (!followed_.insert(&instance).second) return;
    ++active_[&instance.procedure];
    for (const Instruction* call : culprits(instance)) {
      const Instance& callee = *instance[*call].callee;
      const BranchInst* branch = instance.controlAt(*call).branch;
      const Site latest = branch != nullptr ? Site{&instance, branch} : guard;
      if (latest && active_[&callee.procedure] > 0) {
        found_.push_back({{&instance, call}, latest});
        cover(callee);
      } else {
        follow(callee, latest);
      }
    }
    --active_[&instance.procedure];
  }

  /// Keeps the other instances of a reported cycle from being reported at another of its calls.
  void cover(const Instance& instance) {
    if (!followed_.insert(&instance).second) return;
    for (const Instruction* call : endlessCalls(instance)) {
      const Instance& callee = *instance[*call].callee;
      if (callee.isPredicated) cover(callee);
    }
  }

  llvm::MapVector<const Instance*, Calls> calls_;
  DenseMap<const Instance*, std::vector<const Instance*>> callers_;
  DenseSet<const Instance*> endless_;
  DenseSet<const Instance*> followed_;
  DenseMap<const Procedure*, unsigned> active_;
  std::vector<EndlessRecursion> found_;
};

}  // namespace

// `while (flag && secret)` would never end.
bool hasOpenExit(const Instance& instance, const Loop& loop) {
  return mayChangeIn(instance, loop, decidingTests(instance, loop));
}

std::vector<std::pair<BlockId, unsigned>> waysOut(const Instance& instance, const Loop& loop) {
  const FlowGraph& graph = instance.procedure.graph;
  const std::vector<bool> wins =
      play(instance, loop.header, loop.latch, [&](BlockId block) { return block == loop.latch; });
  std::vector<bool> mustLeave(wins.size());
  const auto leaves = [&](BlockId side) {
    return side > loop.latch || mustLeave[side - loop.header];
  };
  for (BlockId block = loop.latch; block-- > loop.header;) {
    mustLeave[block - loop.header] = llvm::all_of(graph[block].successors, leaves);
  }
  // Leaving is better than any side that only may leave.
  const auto rank = [&](BlockId side) { return leaves(side) ? 2 : int{wins[side - loop.header]}; };
  std::vector<std::pair<BlockId, unsigned>> ways;
  for (BlockId block = loop.header; block < loop.latch; ++block) {
    const BlockList& sides = graph[block].successors;
    if (graph[block].loop != &loop || sides.size() != 2 || instance.hasPrivateBranch(block))
      continue;
    if (rank(sides[0]) == rank(sides[1])) continue;
    ways.emplace_back(block, rank(sides[0]) > rank(sides[1]) ? 0 : 1);
  }
  return ways;
}

std::vector<EndlessRecursion> findEndlessRecursions(std::span<const Instance* const> instances) {
  return RecursionCheck(instances).run();
}

}  // namespace secc::middle
