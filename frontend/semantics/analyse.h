#pragma once

#include <span>

#include "frontend/semantics/tree.h"
#include "frontend/syntax/ast.h"

namespace secc::frontend {

/// Resolves names and checks C's rules across all the sources, reporting every independent mistake.
/// The unit is whole only if nothing was reported as an error.
Unit analyse(std::span<const ast::TranslationUnit> files, bool needsMain, Reporter& reporter);

}  // namespace secc::frontend
