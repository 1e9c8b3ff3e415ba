#pragma once

#include "frontend/semantics/tree.h"
#include "frontend/syntax/ast.h"

namespace secc::frontend {

/// Resolves names and checks C's rules, reporting every independent mistake.
/// The unit is whole only if nothing was reported as an error.
Unit analyse(const ast::TranslationUnit& syntax, Reporter& reporter);

}  // namespace secc::frontend
