#pragma once

#include "frontend/irgen/emitter.h"

namespace secc::frontend {

/// `qsort`, as Batcher's odd-even merge network: which pairs it compares depends on the count
/// alone.
void emitSort(Emitter& out, const Sort& sort);

}  // namespace secc::frontend
