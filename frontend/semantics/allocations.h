#pragma once

#include "frontend/semantics/tree.h"

/// The types of the elements that `malloc`, `calloc` and `realloc` make.
namespace secc::frontend {

bool isAllocation(const Expression& expression);

/// What the call is asked for, if its result is cast to `pointer`: what that points to, or the
/// pointer that is resized. Invalid if neither says.
Type statedElement(const BuiltinCall& call, const Type& pointer);

/// Failing that: the type in a `sizeof` of the size, or `char`.
Type guessedElement(const BuiltinCall& call);

/// What the call makes when it is asked for `element`.
Type storedElement(const BuiltinCall& call, const Type& element);

/// Whether the size is that of one `header`, plus something else.
bool asksForTail(const BuiltinCall& call, const Type& header);

}  // namespace secc::frontend
