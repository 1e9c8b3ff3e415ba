#pragma once

#include "support/ir/program.h"

namespace secc::middle {

/// Sets `Manifest::ringBits` for a program in lowered form. Sums, products and the values of a
/// selection are right in any ring. Only signs, fields, results and the count of faults need room.
/// Checked by: the evaluator, on every run.
void chooseRing(ir::Program& program);

}  // namespace secc::middle
