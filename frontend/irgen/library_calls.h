#pragma once

#include <span>

#include "frontend/irgen/memory.h"

/// The standard library, emitted in place. `values` are the arguments, already evaluated.
namespace secc::frontend {

void emitPrint(Emitter& out, const Print& print, std::span<const Typed> values);

llvm::Value* emitBuiltin(Emitter& out, const BuiltinCall& call, std::span<const Typed> values);

}  // namespace secc::frontend
