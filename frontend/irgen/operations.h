#pragma once

#include <span>

#include "frontend/irgen/memory.h"

/// C's operators on numbers and pointers, with their faults.
namespace secc::frontend {

/// The operands have one type, but for a shift's count.
Typed emitArithmetic(Emitter& out, Operator op, const Typed& left, const Typed& right);

/// Of two integers or two pointers.
Value* emitComparison(Emitter& out, Operator op, const Typed& left, const Typed& right);

/// To an integer type from an integer, or from a pointer to `bool` or to its low bits.
Typed emitConversion(Emitter& out, const Typed& value, const Type& type);

// On fixed-point reals, in the form that `support/ir/reals.h` describes.

Value* emitRealArithmetic(Emitter& out, Operator op, Value* left, Value* right);

/// From an integer to a real, or from a real to an integer that is not `bool`.
Value* emitRealConversion(Emitter& out, const Typed& value, const Type& type);

// On floating-point reals, as calls of the routines in <__float.h>.

Value* emitFloatArithmetic(Emitter& out, Operator op, const Typed& left, const Typed& right);
Value* emitFloatComparison(Emitter& out, Operator op, const Typed& left, const Typed& right);

/// One side is floating point, and `type` is not `bool`.
Value* emitFloatConversion(Emitter& out, const Typed& value, const Type& type);

/// What `printf` sends for a `double`. `star` is what the last `*` gave.
Value* emitPrintedFloat(Emitter& out, Value* real, const PrintArgument& argument, Value* star);

/// `Builtin::RealOperation`, `Bits` or `Like`.
Value* emitRealBuiltin(Emitter& out, Builtin builtin, std::span<const Typed> values,
                       const Type& result);

}  // namespace secc::frontend
