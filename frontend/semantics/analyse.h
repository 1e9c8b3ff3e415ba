#pragma once

#include <functional>
#include <optional>
#include <span>

#include "frontend/semantics/tree.h"
#include "frontend/syntax/ast.h"

namespace secc::frontend {

struct AnalysisOptions {
  bool needsMain = true;
  unsigned precision = 0;  ///< Of fixed-point reals; 0 for floating point.
  /// Reads <__float.h>, for a program that turns out to need it and does not have it.
  std::function<std::optional<ast::TranslationUnit>()> floatLibrary;
};

/// Resolves names and checks C's rules across all the sources, reporting every independent mistake.
/// The unit is whole only if nothing was reported as an error.
Unit analyse(std::span<const ast::TranslationUnit> files, const AnalysisOptions& options,
             Reporter& reporter);

}  // namespace secc::frontend
