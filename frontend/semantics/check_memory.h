#pragma once

#include "frontend/semantics/call_site.h"

/// Calls of the built-in functions that work on memory.
namespace secc::frontend {

/// Refuses a call that would write to `const` elements.
bool checkDestination(CallSite& call, const Type& element);

ExpressionPtr checkMemset(CallSite& call);

/// `memcpy`, `memmove` or `memcmp`.
ExpressionPtr checkMemoryPair(CallSite& call);

/// `malloc` or `calloc`. IR generation finds the type of the elements.
ExpressionPtr checkAllocation(CallSite& call);

/// `free` or `realloc`. Their pointer keeps its own type.
ExpressionPtr checkRelease(CallSite& call);

}  // namespace secc::frontend
