#pragma once

#include "frontend/irgen/memory.h"

/// C's operators on fixed-point reals, in the form that `support/ir/reals.h` describes.
namespace secc::frontend {

llvm::Value* emitRealArithmetic(Emitter& out, Operator op, llvm::Value* left, llvm::Value* right);

/// From an integer to a real, or from a real to an integer that is not `bool`.
llvm::Value* emitRealConversion(Emitter& out, const Typed& value, const Type& type);

}  // namespace secc::frontend
