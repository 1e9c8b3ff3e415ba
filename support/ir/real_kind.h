#pragma once

#include "support/ir/program.h"

namespace secc::ir {

/// The bits after the point of a program's fixed-point reals; 0 if it has none.
unsigned precisionOf(const Program& program);

/// Whether a program calls the routines of floating point.
bool usesFloatingPoint(const Program& program);

}  // namespace secc::ir
