#include "middle/reductions/tournament.h"

#include <llvm/IR/PatternMatch.h>

#include <algorithm>

namespace secc::middle {
namespace {

using Node = Diagrams::Node;
using Atom = Diagrams::Atom;
using Comparison = IterationModel::Comparison;

class Finder {
 public:
  Finder(IterationModel& model, PHINode& leader) : model_(model), takes_(model.changes(leader)) {}

  std::optional<Tournament> run(PHINode& leader, ArrayRef<PHINode*> others) {
    const auto readsState = [&](Atom atom) { return model_.dependsOnState(model_.valueOf(atom)); };
    found_.competes = model_.possibly(takes_, readsState);
    findVacancy(others);
    const Node takes = model_.within(isHeld_, takes_);
    found_.forces = model_.negate(model_.possibly(model_.negate(takes), readsState));
    isCompared_ = model_.both(found_.competes, model_.negate(found_.forces));
    const Node order = model_.possibly(model_.both(takes, isCompared_), std::not_fn(readsState));
    if (takes != model_.choose(isCompared_, order, found_.forces) ||
        model_.isOpenCondition(takes_) || !readOrder(order) || !join(leader)) {
      return std::nullopt;
    }
    for (PHINode* other : others) {
      if (other != &leader) join(*other);
    }
    if (!comparesOffer() || model_.isExhausted() ||
        (found_.vacancy != nullptr && !found_.has(found_.vacancy))) {
      return std::nullopt;
    }
    return std::move(found_);
  }

 private:
  /// Finds a flag as in `if (!any || x < least) { least = x; any = true; }`.
  void findVacancy(ArrayRef<PHINode*> state) {
    for (PHINode* flag : state) {
      if (widthOf(flag) != 1) continue;
      const Node isSet = model_.of(flag);
      for (const Node full : {Diagrams::kTrue, Diagrams::kFalse}) {
        const Node isHeld = full == Diagrams::kTrue ? isSet : model_.negate(isSet);
        const Node ifHeld = model_.within(isHeld, takes_);
        if (model_.nextOf(*flag) == model_.choose(found_.competes, full, isSet) &&
            takes_ == model_.choose(isHeld, ifHeld, found_.competes) && model_.usesState(ifHeld)) {
          found_.vacancy = flag;
          found_.isVacantIfSet = full == Diagrams::kFalse;
          isHeld_ = isHeld;
          return;
        }
      }
    }
  }

  /// Finds the keys: the first decides alone unless it is equal, and so on.
  bool readOrder(Node order) {
    while (model_[order].leaf == nullptr) {
      const auto decides = [&](const Comparison& pair) {
        const Node unlessEqual = model_.given(order, pair.isEqual, false);
        return pair.isLess && (unlessEqual == model_.test(*pair.isLess) ||
                               unlessEqual == model_.negate(model_.test(*pair.isLess)));
      };
      const auto pair = std::ranges::find_if(model_.comparisons(), decides);
      if (pair == model_.comparisons().end() || model_.isExhausted()) return false;
      const Node unlessEqual = model_.given(order, pair->isEqual, false);
      found_.keys.push_back(
          {pair->held, pair->isSigned, model_[unlessEqual].ifTrue == Diagrams::kFalse});
      pairs_.push_back(*pair);
      order = model_.given(order, pair->isEqual, true);
    }
    found_.takesEqual = order == Diagrams::kTrue;
    return true;
  }

  /// With the offer better in every key.
  Node ifBest(Node node) {
    for (const auto& [pair, key] : llvm::zip(pairs_, found_.keys)) {
      node = model_.given(node, pair.isEqual, false);
      if (pair.isLess) node = model_.given(node, *pair.isLess, !key.prefersLess);
    }
    return node;
  }

  bool join(PHINode& phi) {
    const Node next = model_.nextOf(phi);
    const Node offer = model_.within(found_.competes, ifBest(next));
    if (model_.usesState(offer)) return false;
    // A value that is its own key may be kept or replaced if it is equal to the offer.
    Node isMoot = Diagrams::kFalse;
    for (const Comparison& pair : pairs_) {
      if (unextended(pair.held) == &phi)
        isMoot = model_.either(isMoot, model_.both(isCompared_, model_.test(pair.isEqual)));
    }
    const Node kept = model_.choose(model_.changes(phi), offer, model_.of(&phi));
    const Node expected = model_.choose(takes_, offer, model_.of(&phi));
    if (model_.choose(isMoot, kept, expected) != next) {
      if (offer != model_.leaf(ConstantInt::get(phi.getType(), 1)) || !countsTies(phi, expected)) {
        return false;
      }
      found_.tallies.push_back(&phi);
    }
    found_.members.push_back({&phi, offer});
    return true;
  }

  /// Whether a tie adds 1 to `phi`, and that does not wrap.
  bool countsTies(PHINode& phi, Node otherwise) {
    using namespace llvm::PatternMatch;
    Node ties = model_.both(isCompared_, isHeld_);
    for (const Comparison& pair : pairs_) ties = model_.both(ties, model_.test(pair.isEqual));
    const Node next = model_.nextOf(phi);
    return !pairs_.empty() && llvm::any_of(model_.leavesOf(next), [&](Value* raised) {
      return match(raised, m_c_Add(m_Specific(&phi), m_One())) &&
             (match(raised, m_NSWAdd(m_Value(), m_Value())) || cannotWrap(phi)) &&
             model_.choose(ties, model_.leaf(raised), otherwise) == next;
    });
  }

  /// The count is unsigned, and fits since no loop makes 2^48 iterations.
  bool cannotWrap(const PHINode& count) const {
    const auto* initial = dyn_cast<ConstantInt>(model_.facts.initialOf(count));
    return widthOf(&count) == 64 && initial != nullptr && initial->getValue().ule(1);
  }

  /// Whether each key is compared with the same function of the offer.
  bool comparesOffer() {
    ValueSet members;
    ValueMap offers;
    for (const auto& [phi, offer] : found_.members) {
      Value* value = model_[model_.within(isCompared_, offer)].leaf;
      if (value == nullptr || llvm::is_contained(found_.tallies, phi)) continue;
      members.insert(phi);
      offers[phi] = value;
    }
    return llvm::all_of(pairs_, [&](const Comparison& pair) {
      return model_.facts.isInvariant(pair.held, members) &&
             model_.facts.isSame(pair.held, pair.offered, offers);
    });
  }

  IterationModel& model_;
  Node takes_;
  Node isHeld_ = Diagrams::kTrue;
  Node isCompared_ = 0;
  std::vector<Comparison> pairs_;  ///< By key.
  Tournament found_;
};

}  // namespace

std::optional<Tournament> findTournament(IterationModel& model, PHINode& leader,
                                         ArrayRef<PHINode*> others) {
  for (const PHINode* other : others) model.nextOf(*other);  // Brings in all the comparisons.
  return Finder(model, leader).run(leader, others);
}

}  // namespace secc::middle
