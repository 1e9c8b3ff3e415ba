#pragma once

#include <functional>
#include <span>

#include "frontend/irgen/memory.h"

namespace secc::frontend {

/// Casts a pointer to or from `void *`, or to rows of another shape.
///
/// The index of a `void *` is in cells. Its count is that of the innermost elements, plus 2^40
/// times the tag of their type (`support/ir/type_tags.h`). A cast back to another type is a fault.
llvm::Value* emitPointerCast(Emitter& out, const Typed& pointer, const Type& type);

using TypedOperation = std::function<llvm::Value*(Emitter&, std::span<const Typed>)>;

/// Runs `operation` on `values`, with each `void *` among them cast to the type that the first
/// points to. Only the run knows that type, so this calls a function with an arm for each.
llvm::Value* emitForPointee(Emitter& out, const std::string& name, std::span<const Typed> values,
                            const Type& result, TypedOperation operation);

}  // namespace secc::frontend
