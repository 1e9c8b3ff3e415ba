#pragma once

#include "frontend/irgen/memory.h"

namespace secc::frontend {

/// A product, quotient, remainder or shift of `__int128` values, in steps that each fit the 192
/// bits of a private cell. Null if one instruction does. The divisor is not 0.
/// Checked by: tests/programs/language/int128.sc.
llvm::Value* emitInt128InSteps(Emitter& out, Operator op, const Typed& left, llvm::Value* right);

}  // namespace secc::frontend
