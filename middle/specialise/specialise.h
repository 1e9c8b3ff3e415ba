#pragma once

#include <functional>

#include "middle/ir.h"
#include "middle/target.h"

namespace secc::middle {

/// Runs, at compile time, all that a module in predicated form does on constants: it unrolls loops
/// and inlines calls under a budget, and forwards stores to loads. The lowering then sees how each
/// private value is used, across rounds, calls and array cells.
void specialise(Module& module, const Target& target);

/// The same, but it unrolls nothing, and inlines only what is called once or is small and has no
/// loop. A loop then shows all that one of its iterations does.
void inlineHelpers(Module& module);

/// As `inlineHelpers`, but it unrolls the loops whose headers are chosen.
using LoopChoice = std::function<bool(const BasicBlock& header)>;
void unrollLoops(Module& module, const LoopChoice& isChosen);

}  // namespace secc::middle
