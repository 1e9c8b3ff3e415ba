#pragma once

#include <span>

#include "backend/codegen/assembly.h"

namespace secc::backend::codegen {

struct Assignment {
  CellName to;
  Sum value;

  bool changesNothing() const { return value.isVariable() && value.terms[0].name == to; }
};

/// Assigns to distinct cells as if every value were read first.
void assignInParallel(Assembly& out, std::span<const Assignment> assignments);

}  // namespace secc::backend::codegen
