#pragma once

#include "frontend/semantics/context.h"

namespace secc::frontend {

/// Gives `variable` its initialiser and, if it is an array without one, its length.
/// What a static variable starts with must be known before the program runs.
void checkInitializer(Variable& variable, const ast::Initializer& source, Context& context);

/// Whether every part of an initialiser is an integer constant or a null pointer.
bool isConstant(const Initializer& initializer);

}  // namespace secc::frontend
