#pragma once

#include "backend/codegen/assembly.h"
#include "backend/codegen/emit_ceal.h"
#include "support/image/port_protocol.h"

namespace secc::backend::codegen {

/// Several answers on one sign test.
struct Selection {
  Sum tested;
  std::vector<Sum> values;
  size_t positives = 0;             ///< This many values come first, and are kept if `tested` > 0.
  std::vector<CellName> answers;    ///< No answer's cell is a term of a value.
  std::vector<port::Bound> bounds;  ///< Of `tested`, then of each value.
  bool testsZero = false;           ///< As `ir::isTestOfZero`.
};

/// A request on the port, or calls of the target's embedded G, which is emitted on first use.
void emitSelection(Assembly& out, const Target& target, const Selection& selection);

}  // namespace secc::backend::codegen
