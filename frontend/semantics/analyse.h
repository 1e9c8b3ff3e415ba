#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>

#include "frontend/frontend.h"
#include "frontend/semantics/tree.h"
#include "frontend/syntax/ast.h"

namespace secc::frontend {

/// What the reader of the sources has besides their syntax.
struct Reading {
  unsigned precision = 0;  ///< Of fixed-point reals; 0 for floating point.
  const std::map<SourceLocation, uint64_t>& loopBounds;
  /// Reads <__float.h>, for a program that turns out to need it and does not have it.
  std::function<std::optional<ast::TranslationUnit>()> floatLibrary;
};

/// Resolves names and checks C's rules across all the sources, reporting every independent mistake.
/// The unit is whole only if nothing was reported as an error.
Unit analyse(std::span<const ast::TranslationUnit> files, const Options& options,
             const Reading& reading, Reporter& reporter);

}  // namespace secc::frontend
