#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "middle/analysis/private_values.h"
#include "middle/marks.h"
#include "middle/reductions/iteration_model.h"
#include "middle/reductions/reductions.h"
#include "middle/reductions/rewrites.h"
#include "middle/tidy/tidy.h"

namespace secc::middle {
namespace {

/// These keep the time linear. A round makes at most one change in each nest of loops.
constexpr unsigned kMostRounds = 48;
constexpr size_t kMostCarried = 80;

/// Removes a fault that cannot happen, such as the bounds check in `best < 0 || a[i] < a[best]`. It
/// would need `best` in each iteration.
bool dropImpossibleFault(const Site& site) {
  const auto flags = llvm::to_vector(
      llvm::make_filter_range(site.carried, [](const PHINode* phi) { return widthOf(phi) == 1; }));
  IterationModel model(site.facts, flags, site.open);
  for (Instruction& fault : instructionsIn(site.facts.loop)) {
    if (ir::intrinsicOf(&fault) == Intrinsic::PrivateFault && model.dependsOnState(&fault) &&
        model.of(fault.getOperand(0)) == Diagrams::kFalse && !model.isExhausted()) {
      fault.eraseFromParent();
      return true;
    }
  }
  return false;
}

/// The order matters. A tournament carries a sticky flag that its minimum sets more cheaply than a
/// count does, but a count finds a first match more cheaply than a tournament.
bool rewriteOne(const Site& site) {
  return dropImpossibleFault(site) || stopAtExit(site) || dropNeedlessElse(site) ||
         playTournament(site, Tournaments::Compared) || countStickyFlag(site) ||
         playTournament(site, Tournaments::Final) || playTournament(site, Tournaments::Running);
}

/// The rewrites give a loop's results at the top of each iteration. Where only an exit or a rare
/// fault needs one, it is computed there instead.
void sinkIntoRareBlocks(Function& function) {
  const LoopNest nest(function);
  for (BasicBlock* block : llvm::post_order(&function)) {
    const llvm::Loop* loop = nest.loops.getLoopFor(block);
    if (loop == nullptr || recordsRareFault(*block)) continue;
    const auto isRare = [&](const User* user) {
      const BasicBlock* place = cast<Instruction>(user)->getParent();
      const llvm::Loop* around = nest.loops.getLoopFor(place);
      return !isa<PHINode>(user) && place != block &&
             (recordsRareFault(*place) ||
              (around != loop && (around == nullptr || around->contains(loop))));
    };
    for (Instruction& step : llvm::make_early_inc_range(llvm::reverse(*block))) {
      if (!isPure(step) || !llvm::all_of(step.users(), isRare)) continue;
      llvm::SmallDenseMap<BasicBlock*, Instruction*> copies;
      for (Use& use : llvm::make_early_inc_range(step.uses())) {
        BasicBlock* place = cast<Instruction>(use.getUser())->getParent();
        Instruction*& copy = copies[place];
        if (copy == nullptr) {
          copy = step.clone();
          copy->insertInto(place, place->getFirstInsertionPt());
        }
        use.set(copy);
      }
      step.eraseFromParent();
    }
  }
}

/// Rewrites until it finds nothing more. An inner loop goes first, and what it leaves at
/// its exit is one more step of a reduction for the loop around it.
class Rounds {
 public:
  explicit Rounds(Module& module) : module_(module), regionCount_(countRegions(module)) {}

  bool run() {
    auto functions = llvm::to_vector(llvm::make_pointer_range(definitionsIn(module_)));
    llvm::erase_if(functions, [](const Function* function) { return !hasLoop(*function); });
    for (unsigned round = 0; round < kMostRounds && !functions.empty(); ++round) {
      const PrivateValues privateValues(module_);
      llvm::erase_if(functions, [&](Function* next) { return !visit(*next, privateValues); });
      if (!functions.empty()) removeDeadCode(module_);
    }
    for (Function* function : rewritten_) {
      for (BasicBlock& block : *function) {
        if (block.getSinglePredecessor() != nullptr) llvm::FoldSingleEntryPHINodes(&block);
      }
      sinkIntoRareBlocks(*function);
    }
    return !finished_.empty() || !rewritten_.empty();
  }

 private:
  bool visit(Function& function, const PrivateValues& privateValues) {
    LoopNest nest(function);
    ValueSet open;
    const auto note = [&](const Value& value) {
      if (!privateValues.contains(&value)) open.insert(&value);
    };
    llvm::for_each(function.args(), note);
    llvm::for_each(llvm::instructions(function), note);
    nest.close();
    for (const BasicBlock& block : function) {
      for (const PHINode& phi : block.phis()) {
        if (phi.getNumIncomingValues() == 1 && open.contains(phi.getIncomingValue(0)))
          open.insert(&phi);
      }
    }

    DenseSet<const llvm::Loop*> changed;
    const std::vector<llvm::Loop*> loops = nest.outerFirst();
    for (llvm::Loop* loop : llvm::reverse(loops)) {
      if (changed.contains(loop) || finished_.contains(loop->getHeader())) continue;
      if (!rewrite(nest, *loop, open)) {
        finished_.insert(loop->getHeader());
        continue;
      }
      for (; loop != nullptr; loop = loop->getParentLoop()) changed.insert(loop);
    }
    if (!changed.empty()) rewritten_.insert(&function);
    return !changed.empty();
  }

  bool rewrite(const LoopNest& nest, llvm::Loop& loop, const ValueSet& open) {
    SmallVector<PHINode*> carried;
    for (PHINode& phi : loop.getHeader()->phis()) {
      if (!open.contains(&phi)) carried.push_back(&phi);
    }
    if (carried.empty() || carried.size() > kMostCarried) return false;
    const LoopFacts facts(nest, loop);
    llvm::erase_if(carried, [&](const PHINode* phi) { return !facts.mayKeep(*phi); });
    return rewriteOne({facts, carried, open, regionCount_});
  }

  Module& module_;
  unsigned regionCount_;
  DenseSet<const BasicBlock*> finished_;
  llvm::SetVector<Function*> rewritten_;
};

}  // namespace

bool rewriteReductions(Module& module) {
  return Rounds(module).run();
}

}  // namespace secc::middle
