#pragma once

#include <span>

#include "frontend/irgen/memory.h"

/// C's operators on floating-point reals, as calls of the routines in <__float.h>.
namespace secc::frontend {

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
