#pragma once

#include "backend/assembler/evaluator.h"
#include "backend/assembler/expansion.h"

namespace secc::assembler {

/// Fills in the frames and the instances of `expansion`. Calls are expanded breadth first, since
/// that is the order in which the arguments of built-in macros draw from the generator.
void expandMacros(Expansion& expansion, Evaluator& evaluator, const runtime::Modulus& modulus);

}  // namespace secc::assembler
