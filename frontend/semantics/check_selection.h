#pragma once

#include "frontend/semantics/context.h"

namespace secc::frontend {

/// `_Generic`: gives the expression whose type fits.
ExpressionPtr checkSelection(const ast::Selection& selection, Location location, Context& context);

}  // namespace secc::frontend
