#pragma once

#include "frontend/semantics/context.h"

/// Reading an object as another type. An object keeps the cells of its own type. A pointer that may
/// lead to an object of another type than its own is a *view*: as a `void *` does, it knows the
/// type of that object and counts bytes, and each access finds those bytes in the object's cells.
/// All other pointers stay as they are, and pay nothing.
///
/// Bytes cannot hold a pointer, so arrays and blocks of bytes that views keep pointers in are made
/// of `wordType()`. A block that is asked for as a struct plus something else is `Headed`: the
/// struct, and then an array of what views read there, so that the two are judged apart.
namespace secc::frontend {

/// Gives each pointer of a checked program its `Targets`, and casts it where it becomes a view.
void findViews(Context& context);

}  // namespace secc::frontend
