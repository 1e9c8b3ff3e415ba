#pragma once

#include "frontend/irgen/memory.h"

namespace secc::frontend {

/// Casts a pointer to or from `void *`, or to rows of another shape.
///
/// The index of a `void *` is in cells. Its count is that of the innermost elements, plus 2^40
/// times the tag of their type (`support/ir/type_tags.h`). A cast back to another type is a fault.
llvm::Value* emitPointerCast(Emitter& out, const Typed& pointer, const Type& type);

}  // namespace secc::frontend
