#pragma once

#include "middle/ir.h"
#include "middle/target.h"

/// A reduction is a loop that carries a choice among values, as a search or a minimum does. Each
/// iteration then waits for the oracle's answers to the one before. These passes take that wait
/// away; `docs/architecture.md` tells how. They work on the predicated form, before any loop is
/// unrolled.
namespace secc::middle {

/// Behind a test that `c ? 0 : x` is not 0, it is `x`. The length of a row has this form in code
/// that may be switched off, and a loop over the row can be unrolled only if it is a constant.
void assumeOtherArm(Module& module);

/// Unrolls a short loop that copies an array under a private condition, as `best = people[i]` does
/// with a name, or that keeps the extremes of columns. The loop around it then chooses each cell by
/// itself.
bool unrollCopies(Module& module);

/// Does private work before a loop if no iteration changes it, also where it needs a load or is
/// under a private condition.
bool hoistInvariants(Module& module);

/// Keeps a cell in a `phi` while a loop makes private choices in it. So too with a cell at an
/// invariant private index, which then takes one scan after the loop, and none in it.
void promoteAccumulators(Module& module);

/// Replaces a carried value that is the same whatever is chosen, such as the array into which a
/// pointer to the best element points.
bool foldSteadyValues(Module& module);

/// A carried integer that is only ever 0 or 1, or of which only that matters, becomes an `i1`.
bool narrowFlags(Module& module);

/// Where a loop tests a value that it carries, or reads an array at it, the loop carries the result
/// too: f(c ? x : y) is c ? f(x) : f(y).
bool carryDerivedValues(Module& module);

/// Where the target has products, adds up a loop's floating-point sum as a tree. That changes the
/// order of the roundings.
void addAsTrees(Module& module, const Target& target);

/// Whether `value` is a sum of two private floating-point numbers.
bool isFloatSum(const Value* value);

/// Rewrites searches as counts, and other reductions as tournaments.
bool rewriteReductions(Module& module);

}  // namespace secc::middle
