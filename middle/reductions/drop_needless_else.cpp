#include "middle/reductions/iteration_model.h"
#include "middle/reductions/rewrites.h"

namespace secc::middle {
namespace {

using Node = Diagrams::Node;

/// A value that only ever moves one way, to the offer that it is compared with.
struct Extreme {
  IterationModel::Comparison pair;
  Node isPassed;  ///< The offer is strictly beyond it.
};

std::optional<Extreme> extremeOf(IterationModel& model, PHINode& phi, bool rises) {
  auto offers = model.leavesOf(model.nextOf(phi));
  offers.remove(&phi);
  const Node changes = model.changes(phi);
  for (const IterationModel::Comparison& pair : model.comparisons()) {
    if (offers.size() != 1 || !pair.isLess || unextended(pair.held) != &phi ||
        !model.facts.isSame(pair.held, pair.offered, {{&phi, offers.front()}})) {
      continue;
    }
    const Node isBeyond = rises ? model.test(*pair.isLess) : model.negate(model.test(*pair.isLess));
    const Node isEqual = model.test(pair.isEqual);
    if (model.implies(changes, model.either(isEqual, isBeyond)))
      return Extreme{pair, model.both(model.negate(isEqual), isBeyond)};
  }
  return std::nullopt;
}

bool untie(const Site& site, PHINode& low, PHINode& high) {
  const auto state = llvm::to_vector(
      llvm::make_filter_range(site.carried, [&](const PHINode* phi) { return widthOf(phi) > 1; }));
  IterationModel model(site.facts, state, site.open);
  const std::optional<Extreme> least = extremeOf(model, low, false);
  const std::optional<Extreme> most = extremeOf(model, high, true);
  if (!least || !most || least->pair.offered != most->pair.offered ||
      least->pair.isSigned != most->pair.isSigned) {
    return false;
  }
  const Node cannotBe = model.both(least->isPassed, most->isPassed);
  const auto meaningOf = [&](Value* value) {
    return model.choose(cannotBe, Diagrams::kFalse, model.of(value));
  };
  for (Instruction& choice : instructionsIn(site.facts.loop)) {
    if (!isa<SelectInst>(choice) || widthOf(&choice) == 0) continue;
    for (Value* arm : armsOf(choice)) {
      if (model.of(arm) == model.of(&choice) || meaningOf(arm) != meaningOf(&choice) ||
          model.isExhausted()) {
        continue;
      }
      choice.replaceAllUsesWith(arm);
      return true;
    }
  }
  return false;
}

}  // namespace

bool dropNeedlessElse(const Site& site) {
  const LoopFacts& facts = site.facts;
  for (PHINode* low : site.carried) {
    for (PHINode* high : site.carried) {
      if (low != high && widthOf(low) > 1 && facts.initialOf(*low) == facts.initialOf(*high) &&
          !isa<Constant>(facts.initialOf(*low)) && untie(site, *low, *high)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace secc::middle
