#pragma once

#include "frontend/semantics/context.h"

namespace secc::frontend {

/// Checks the body of `context.function`, in the scope of its parameters.
Block checkFunctionBody(const ast::Block& body, Context& context);

}  // namespace secc::frontend
