#pragma once

#include "frontend/irgen/emitter.h"

namespace secc::frontend {

/// `qsort`: its checks, and the sorting network of <__prelude.h> around its comparison.
void emitSort(Emitter& out, const Sort& sort);

}  // namespace secc::frontend
