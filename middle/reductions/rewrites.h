#pragma once

#include <cstdint>

#include "middle/reductions/loop_facts.h"

/// The rewrites of one loop. Each makes at most one change, and tells whether it did. It leaves
/// dead code behind, and needs a loop in loop-closed form that has none.
namespace secc::middle {

/// A loop, with what the rewrites share.
struct Site {
  const LoopFacts& facts;
  ArrayRef<PHINode*> carried;  ///< Its private `phi` nodes that may keep their values.
  const ValueSet& open;        ///< The instructions and arguments known to be open.
  unsigned& regionCount;
};

/// A `break` or a `return` takes a copy of what the loop carries, and the original runs on in
/// switched-off code. Stops the original instead, so that nothing in the loop needs its value.
bool stopAtExit(const Site& site);

/// A minimum and a maximum that start equal are never both passed by one value. So an `else`
/// between them, which makes one wait for the other, can go.
bool dropNeedlessElse(const Site& site);

/// A sticky flag changes at most once. Replaces one with a count of the iterations that would
/// change it, which is a sum, and so waits for nothing.
bool countStickyFlag(const Site& site);

/// Which tournaments to look for. Each kind includes those before it.
enum class Tournaments : uint8_t {
  Compared,  ///< Minima and maxima.
  Final,     ///< Last matches too.
  Running,   ///< Also those whose value other reductions need in each iteration, at 4 times the G
             ///< calls.
};

/// Replaces values that an iteration either keeps or replaces with a tree of choices among the
/// iterations.
bool playTournament(const Site& site, Tournaments kind);

}  // namespace secc::middle
