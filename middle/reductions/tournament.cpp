#include "middle/reductions/tournament.h"

#include <algorithm>

namespace secc::middle {
namespace {

using llvm::PHINode;
using llvm::Value;
using Node = Diagrams::Node;
using Atom = Diagrams::Atom;
using Comparison = PassModel::Comparison;

class Finder {
 public:
  Finder(PassModel& model, PHINode& leader) : model_(model), takes_(model.changes(leader)) {}

  std::optional<Tournament> run(PHINode& leader, llvm::ArrayRef<PHINode*> others) {
    const auto readsState = [&](Atom atom) { return model_.dependsOnState(model_.valueOf(atom)); };
    found_.competes = model_.possibly(takes_, readsState);
    found_.forces = model_.negate(model_.possibly(model_.negate(takes_), readsState));
    isCompared_ = model_.both(found_.competes, model_.negate(found_.forces));
    const Node order = model_.possibly(model_.both(takes_, isCompared_), std::not_fn(readsState));
    if (takes_ != model_.choose(isCompared_, order, found_.forces) ||
        model_.isOpenCondition(takes_) || !readOrder(order) || !join(leader)) {
      return std::nullopt;
    }
    for (PHINode* other : others) {
      if (other != &leader) join(*other);
    }
    if (!comparesOffer() || model_.isExhausted()) return std::nullopt;
    return std::move(found_);
  }

 private:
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
    if (model_.choose(isMoot, kept, expected) != next) return false;
    found_.members.push_back({&phi, offer});
    return true;
  }

  /// Whether each key is compared with the same function of the offer.
  bool comparesOffer() {
    ValueSet members;
    ValueMap offers;
    for (const auto& [phi, offer] : found_.members) {
      Value* value = model_[model_.within(isCompared_, offer)].leaf;
      if (value == nullptr) continue;
      members.insert(phi);
      offers[phi] = value;
    }
    return llvm::all_of(pairs_, [&](const Comparison& pair) {
      return model_.facts.isInvariant(pair.held, members) &&
             model_.facts.isSame(pair.held, pair.offered, offers);
    });
  }

  PassModel& model_;
  Node takes_;
  Node isCompared_ = 0;
  std::vector<Comparison> pairs_;  ///< By key.
  Tournament found_;
};

}  // namespace

std::optional<Tournament> findTournament(PassModel& model, PHINode& leader,
                                         llvm::ArrayRef<PHINode*> others) {
  for (const PHINode* other : others) model.nextOf(*other);  // Brings in all the comparisons.
  return Finder(model, leader).run(leader, others);
}

}  // namespace secc::middle
