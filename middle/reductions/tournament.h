#pragma once

#include <optional>

#include "middle/reductions/pass_model.h"

namespace secc::middle {

/// Carried values that each pass either keeps, or replaces together with the values of an *offer*:
///
///     if (forces || (competes && the offer is better than what is held)) held = offer;
///
/// Only the comparison looks at what is held, and it is a total order. So the choice is
/// associative, and offers may be compared with each other in any grouping that keeps their order.
struct Tournament {
  struct Member {
    llvm::PHINode* phi;
    Diagrams::Node offer;
  };

  /// A function of the members. Later keys decide only if the earlier ones are equal.
  struct Key {
    llvm::Value* held;
    bool isSigned;
    bool prefersLess;
  };

  std::vector<Member> members;
  std::vector<Key> keys;  ///< None for a last match.
  bool takesEqual = false;
  Diagrams::Node competes = 0;  ///< Holds whenever `forces` does.
  Diagrams::Node forces = 0;
};

/// The tournament of `leader`, with those of `others` that change just when it does.
std::optional<Tournament> findTournament(PassModel& model, llvm::PHINode& leader,
                                         llvm::ArrayRef<llvm::PHINode*> others);

}  // namespace secc::middle
