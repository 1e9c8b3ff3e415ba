#pragma once

#include <span>

#include "frontend/irgen/memory.h"

/// C's operators on numbers and pointers, with their faults.
namespace secc::frontend {

/// The operands have one type, but for a shift's count.
Typed emitArithmetic(Emitter& out, Operator op, const Typed& left, const Typed& right);

/// Of two integers or two pointers.
llvm::Value* emitComparison(Emitter& out, Operator op, const Typed& left, const Typed& right);

/// To an integer type from an integer, or from a pointer to `bool` or to its low bits.
Typed emitConversion(Emitter& out, const Typed& value, const Type& type);

// On fixed-point reals, in the form that `support/ir/reals.h` describes.

llvm::Value* emitRealArithmetic(Emitter& out, Operator op, llvm::Value* left, llvm::Value* right);

/// From an integer to a real, or from a real to an integer that is not `bool`.
llvm::Value* emitRealConversion(Emitter& out, const Typed& value, const Type& type);

// On floating-point reals, as calls of the routines in <__float.h>.

llvm::Value* emitFloatArithmetic(Emitter& out, Operator op, const Typed& left, const Typed& right);
llvm::Value* emitFloatComparison(Emitter& out, Operator op, const Typed& left, const Typed& right);

/// One side is floating point, and `type` is not `bool`.
llvm::Value* emitFloatConversion(Emitter& out, const Typed& value, const Type& type);

/// What `printf` sends for a `double`. `star` is what the last `*` gave.
llvm::Value* emitPrintedFloat(Emitter& out, llvm::Value* real, const PrintArgument& argument,
                              llvm::Value* star);

/// `Builtin::RealOperation`, `Bits` or `Like`.
llvm::Value* emitRealBuiltin(Emitter& out, Builtin builtin, std::span<const Typed> values,
                             const Type& result);

}  // namespace secc::frontend
