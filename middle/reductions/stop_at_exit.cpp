#include <llvm/ADT/MapVector.h>

#include "middle/reductions/iteration_model.h"
#include "middle/reductions/rewrites.h"

namespace secc::middle {
namespace {

/// A loop with a private exit. It is live while the predicate `runs` holds. When that turns false,
/// *copies* take the values that the loop carries.
class Exit {
 public:
  Exit(const Site& site, PHINode& runs)
      : site_(site), facts_(site.facts), runs_(runs), model_(facts_, site.carried, site.open) {}

  bool recognise() {
    const Diagrams::Node runs = model_.of(&runs_);
    const Diagrams::Node goesOn = model_.nextOf(runs_);
    if (!model_.implies(goesOn, runs)) return false;
    findStopped();
    // The exit comes before the changes of an iteration, or after them.
    for (const Diagrams::Node gate : {goesOn, runs}) {
      gate_ = gate == runs ? &runs_ : facts_.nextOf(runs_);
      const Diagrams::Node leaves = model_.both(runs, model_.negate(goesOn));
      const auto findsOriginal = [&](auto& copy) {
        const auto* original = llvm::find_if(stopped_, [&](PHINode* phi) {
          const Diagrams::Node kept = model_.choose(gate, model_.nextOf(*phi), model_.of(phi));
          return phi->getType() == copy.first->getType() &&
                 model_.choose(leaves, kept, model_.of(copy.first)) == model_.nextOf(*copy.first);
        });
        copy.second = original != stopped_.end() ? *original : nullptr;
        return copy.second != nullptr;
      };
      if (!copies_.empty() && llvm::all_of(copies_, findsOriginal)) return !model_.isExhausted();
    }
    return false;
  }

  void rewrite() {
    BasicBlock* latch = facts_.loop.getLoopLatch();
    IRBuilder<> end(latch->getTerminator());
    for (PHINode* phi : stopped_)
      phi->setIncomingValueForBlock(latch, end.CreateSelect(gate_, facts_.nextOf(*phi), phi));
    IRBuilder<> top(&*facts_.loop.getHeader()->getFirstInsertionPt());
    top.SetCurrentDebugLocation(end.getCurrentDebugLocation());
    Value* hasLeft = top.CreateNUWSub(facts_.initialOf(runs_), &runs_);
    for (const auto& [copy, original] : copies_) {
      ValueMap none;
      Value* known =
          facts_.recompute(cast<Instruction>(facts_.nextOf(*copy))->getOperand(3), top, none);
      copy->replaceAllUsesWith(ir::emit(top, Intrinsic::Update, copy->getType(),
                                        {hasLeft, original, facts_.initialOf(*copy), known}));
    }
  }

 private:
  /// The choices that have no say in the exit, and that nothing else in the loop looks at. A flag
  /// that has a say is stopped if the exit would otherwise spoil it.
  void findStopped() {
    const ValueSet gated = facts_.dependents(&runs_, true);
    ValueSet decide;
    for (PHINode* phi : site_.carried) {
      const ValueSet later = facts_.dependents(phi, !facts_.isSum(*phi));
      const auto isOffer = [&](const Value* leaf) {
        return leaf == phi || !model_.dependsOnState(leaf);
      };
      if (facts_.isSum(*phi)) {
        sums_.insert(later.begin(), later.end());
      } else if (!later.contains(&runs_)) {
        if (llvm::all_of(model_.leavesOf(model_.nextOf(*phi)), isOffer)) stopped_.push_back(phi);
      } else if (widthOf(phi) > 1) {
        decide.insert(later.begin(), later.end());
      } else if (phi != &runs_ && gated.contains(phi)) {
        stopped_.push_back(phi);
      }
    }
    llvm::erase_if(stopped_, [&](const PHINode* phi) { return decide.contains(phi); });
    for (size_t before = 0; before != stopped_.size();) {
      before = stopped_.size();
      copies_.clear();
      stopped_ = llvm::to_vector(
          llvm::make_filter_range(stopped_, [&](PHINode* phi) { return isUnseenAfterExit(*phi); }));
    }
  }

  /// Whether `phi` is unused once `runs` is false. If so, notes the sums that it reaches.
  bool isUnseenAfterExit(PHINode& phi) {
    llvm::SetVector<Value*> reached;
    SmallVector<PHINode*> copies;
    reached.insert(&phi);
    for (size_t index = 0; index < reached.size(); ++index) {
      for (User* user : reached[index]->users()) {
        auto& step = *cast<Instruction>(user);
        if (step.getParent() == nullptr || &step == &runs_) continue;
        if (!facts_.loop.contains(&step)) {
          if (!isTakenWhileRunning(step)) return false;
        } else if (ir::intrinsicOf(&step) == Intrinsic::PrivateFault) {
          if (!model_.implies(model_.of(step.getOperand(0)), model_.of(&runs_))) return false;
        } else if (sums_.contains(&step)) {
          const auto* copy = llvm::find_if(site_.carried, [&](const PHINode* sum) {
            return facts_.isSum(*sum) && facts_.nextOf(*sum) == &step;
          });
          if (copy == site_.carried.end()) return false;
          copies.push_back(*copy);
        } else if (isa<PHINode>(step) && step.getParent() == facts_.loop.getHeader()
                       ? llvm::is_contained(stopped_, &step)
                       : isPure(step) || isa<PHINode>(step)) {
          reached.insert(&step);
        } else {
          return false;
        }
      }
    }
    for (PHINode* copy : copies) copies_.insert({copy, nullptr});
    return true;
  }

  /// Whether an exit `phi` is used only where the loop was still running.
  bool isTakenWhileRunning(const Instruction& closing) {
    return llvm::all_of(closing.uses(), [&](const Use& use) {
      if (!isChoice(use.getUser()) || use.getOperandNo() != 1) return false;
      const auto* test = dyn_cast<PHINode>(use.getUser()->getOperand(0));
      return test != nullptr && test->getParent() == closing.getParent() &&
             test->getNumIncomingValues() == 1 &&
             model_.implies(model_.of(test->getIncomingValue(0)), model_.of(&runs_));
    });
  }

  const Site& site_;
  const LoopFacts& facts_;
  PHINode& runs_;
  IterationModel model_;
  ValueSet sums_;
  SmallVector<PHINode*> stopped_;
  llvm::MapVector<PHINode*, PHINode*> copies_;  ///< Each with its original.
  Value* gate_ = nullptr;                       ///< Whether the changes of an iteration count.
};

}  // namespace

bool stopAtExit(const Site& site) {
  for (PHINode* runs : site.carried) {
    if (widthOf(runs) != 1 || site.facts.isSum(*runs)) continue;
    Exit exit(site, *runs);
    if (!exit.recognise()) continue;
    exit.rewrite();
    return true;
  }
  return false;
}

}  // namespace secc::middle
