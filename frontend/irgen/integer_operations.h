#pragma once

#include "frontend/irgen/memory.h"

/// C's integer operations, with their faults.
namespace secc::frontend {

/// The operands have one type, but for a shift's count.
Typed emitArithmetic(Emitter& out, Operator op, const Typed& left, const Typed& right);

/// Of two integers or two pointers.
llvm::Value* emitComparison(Emitter& out, Operator op, const Typed& left, const Typed& right);

/// To an integer type from an integer, or from a pointer to `bool` or to its low bits.
Typed emitConversion(Emitter& out, const Typed& value, const Type& type);

}  // namespace secc::frontend
