#pragma once

#include "frontend/semantics/tree.h"
#include "support/ir/program.h"

namespace secc::frontend {

/// Emits a checked program in the source form of `support/ir/intrinsics.h`.
ir::Program generate(const Unit& unit, bool checkOverflow, unsigned precision, Reporter& reporter);

}  // namespace secc::frontend
