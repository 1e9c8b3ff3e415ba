#pragma once

#include "frontend/frontend.h"
#include "frontend/semantics/tree.h"
#include "support/ir/program.h"

namespace secc::frontend {

/// Emits a checked program in the source form of `support/ir/intrinsics.h`.
ir::Program generate(const Unit& unit, const Options& options, unsigned precision,
                     Reporter& reporter);

}  // namespace secc::frontend
