#pragma once

#include <optional>

#include "middle/reductions/iteration_model.h"

namespace secc::middle {

/// Carried values that each iteration either keeps, or replaces together with the values of an
/// *offer*:
///
///     if (forces || (competes && the offer is better than what is held)) held = offer;
///
/// Only the comparison looks at what is held, and it is a total order. So the choice is
/// associative, and offers may be compared with each other in any grouping that keeps their order.
struct Tournament {
  struct Member {
    PHINode* phi;
    Diagrams::Node offer;
  };

  /// A function of the members. Later keys decide only if the earlier ones are equal.
  struct Key {
    Value* held;
    bool isSigned;
    bool prefersLess;
  };

  bool has(const PHINode* phi) const {
    return llvm::any_of(members, [&](const Member& member) { return member.phi == phi; });
  }

  std::vector<Member> members;
  /// Members that count the offers that are equal to what is held. Their own offer is 1.
  SmallVector<PHINode*, 1> tallies;
  std::vector<Key> keys;  ///< None for a last match.
  bool takesEqual = false;
  /// A member that says that nothing is held yet, so that any offer is better; or null.
  PHINode* vacancy = nullptr;
  bool isVacantIfSet = false;
  Diagrams::Node competes = 0;  ///< Holds whenever `forces` does.
  Diagrams::Node forces = 0;
};

/// The tournament of `leader`, with those of `others` that change just when it does.
std::optional<Tournament> findTournament(IterationModel& model, PHINode& leader,
                                         ArrayRef<PHINode*> others);

}  // namespace secc::middle
