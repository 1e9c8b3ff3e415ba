#pragma once

#include "middle/bounds/overflow_checks.h"
#include "middle/target.h"

/// The passes from predicated form to lowered form, in the order in which they run.
namespace secc::middle {

/// Gives an array whose cells a loop takes apart again and again a shadow array of their bits, so
/// that each value is decomposed once.
void rememberBits(Module& module, const Target& target);

/// Turns the reals of `support/ir/reals.h` into integers. Each private one gets a scale of its own,
/// and is rounded only where it would outgrow what G can test. Gives the checks of range that the
/// program lacks.
OverflowChecks scaleReals(Module& module);

/// Divides a private number by 1 in place of an open 0, as only switched-off code can ask. The
/// remainder then stays in its range.
void keepDivisorsFromZero(Module& module);

/// Rewrites every private integer as ciphertexts, additions and single requests (`IfPositive`,
/// `IfNegative`, `IfZero`, and `Product` and `BitField` if the target has them), through ranges and
/// affine expressions. Gives each request the bounds of its operands. Leaves much dead code. The
/// result is wrong after a signed overflow unless it names no check that the module lacks.
OverflowChecks lowerPrivateIntegers(Module& module, const Target& target);

/// Gives open operations the meaning that the back end knows: they wrap, no divisor is 0, no shift
/// is too long, and nothing is undefined.
void makeOpenOperationsTotal(Module& module);

/// G([x = 0], y) costs three calls, and y - G(x, y) - G(-x, y) two. Takes the second where the bit
/// then falls away.
bool fuseZeroTests(Module& module);

/// Finds whether a program with single requests, and no dead ones, needs an oracle while it runs.
/// Products need none if they reach printed values alone, and only through sums and open factors:
/// `decrypt` finishes them. Writes that verdict into the manifest, and the lines to blame into the
/// program. If products alone will do, each gate becomes one.
void decideProtection(ir::Program& program);

/// Hoists computations out of loops that do not change them, and sinks them into the one block
/// that uses them.
void placeComputations(Module& module);

/// Turns single tests into `Select` calls, and fields into `Split` calls. Those of one x that do
/// not wait for each other share one.
void shareSignTests(Module& module);

/// Sets `Manifest::ringBits` for a program in lowered form. Sums, products and the values of a
/// selection are right in any ring. Only signs, fields, results and the count of faults need room.
/// Checked by: the evaluator, on every run.
void chooseRing(ir::Program& program);

}  // namespace secc::middle
