#include "middle/secrecy/termination.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallPtrSet.h>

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
    // A later pass of an inner loop may take any of its exits.
    const bool isLatch = graph.isLatch(block);
    const BlockList& next = isLatch ? graph[block].loop->exits : graph[block].successors;
    const bool needsAll = isLatch || next.empty() || instance.hasPrivateBranch(block);
    wins[block - first] = needsAll ? llvm::all_of(next, winsFrom) : llvm::any_of(next, winsFrom);
  }
  return wins;
}

/// For an open value in a loop with a private exit. Such a loop can write no open cell but those of
/// its own locals, so loads and calls change only with their operands or with a local.
bool mayChangeIn(const Procedure& procedure, const Loop& loop, const llvm::Value* condition) {
  llvm::SmallPtrSet<const llvm::Value*, 8> seen;
  llvm::SmallVector<const llvm::Value*> work = {condition};
  while (!work.empty()) {
    const auto* step = llvm::dyn_cast<llvm::Instruction>(work.pop_back_val());
    if (llvm::isa_and_nonnull<llvm::AllocaInst>(step)) return true;
    if (step == nullptr || !loop.contains(procedure.blockOf(*step))) continue;
    if (llvm::isa<llvm::PHINode>(step)) return true;
    if (seen.insert(step).second) llvm::append_range(work, step->operand_values());
  }
  return false;
}

class RecursionCheck {
 public:
  explicit RecursionCheck(std::span<const Instance* const> instances) {
    for (const Instance* instance : instances) {
      for (const llvm::Value* item : instance->procedure.items()) {
        const Instance* callee = (*instance)[*item].callee;
        if (callee == nullptr || callee->procedure.cycle != instance->procedure.cycle) continue;
        calls_[instance].push_back(llvm::cast<llvm::Instruction>(item));
        callers_[callee].push_back(instance);
      }
    }
  }

  std::vector<EndlessRecursion> run() {
    std::vector<const Instance*> work;
    llvm::append_range(work, llvm::make_first_range(calls_));
    endless_.insert(work.begin(), work.end());
    while (!work.empty()) {
      const Instance* instance = work.back();
      work.pop_back();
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
  using Calls = llvm::SmallVector<const llvm::Instruction*, 2>;

  static bool avoids(const Instance& instance, const Calls& calls) {
    std::vector<bool> calling(instance.blocks.size());
    for (const llvm::Instruction* call : calls) calling[instance.procedure.blockOf(*call)] = true;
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
    for (const llvm::Instruction* call : culprits(instance)) {
      const Instance& callee = *instance[*call].callee;
      const llvm::BranchInst* branch = instance.controlAt(*call).branch;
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
    for (const llvm::Instruction* call : endlessCalls(instance)) {
      const Instance& callee = *instance[*call].callee;
      if (callee.isPredicated) cover(callee);
    }
  }

  llvm::MapVector<const Instance*, Calls> calls_;
  llvm::DenseMap<const Instance*, std::vector<const Instance*>> callers_;
  llvm::DenseSet<const Instance*> endless_;
  llvm::DenseSet<const Instance*> followed_;
  llvm::DenseMap<const Procedure*, unsigned> active_;
  std::vector<EndlessRecursion> found_;
};

}  // namespace

bool hasOpenExit(const Instance& instance, const Loop& loop) {
  const Procedure& procedure = instance.procedure;
  const std::vector<bool> wins =
      play(instance, loop.header, loop.latch, [&](BlockId block) { return block == loop.latch; });
  // Some winning path must pass a test that changes: `while (flag && secret)` would never end.
  std::vector<bool> isOnPath(wins.size());
  isOnPath.front() = true;
  for (BlockId block = loop.header; block < loop.latch; ++block) {
    if (!isOnPath[block - loop.header] || !wins[block - loop.header]) continue;
    const llvm::BranchInst* branch = procedure.branchOf(block);
    if (branch != nullptr && !instance.hasPrivateBranch(block) &&
        mayChangeIn(procedure, loop, branch->getCondition())) {
      return true;
    }
    for (const BlockId next : procedure.graph[block].successors) {
      if (loop.contains(next)) isOnPath[next - loop.header] = true;
    }
  }
  return false;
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
