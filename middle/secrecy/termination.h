#pragma once

#include <span>
#include <utility>
#include <vector>

#include "middle/secrecy/facts.h"

/// Both sides of a private branch run, so only open branches can end a loop or a recursion. Whether
/// they can is a game: at an open branch one side that stops is enough, at a private one both must.
namespace secc::middle {

/// Whether `loop` can end by an open test that may change from iteration to iteration.
bool hasOpenExit(const Instance& instance, const Loop& loop);

/// The open branches of `loop` that decide whether it ends, each with the side that lets it.
std::vector<std::pair<BlockId, unsigned>> waysOut(const Instance& instance, const Loop& loop);

struct EndlessRecursion {
  Site closingCall;
  Site branch;  ///< A private one that guards a call of the cycle.
};

/// The cycles of calls that private conditions alone would end.
std::vector<EndlessRecursion> findEndlessRecursions(std::span<const Instance* const> instances);

}  // namespace secc::middle
