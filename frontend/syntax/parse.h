#pragma once

#include <optional>
#include <span>

#include "frontend/preprocess/token.h"
#include "frontend/syntax/ast.h"

namespace secc::frontend {

/// Parses preprocessed tokens. Reports every syntax error, and gives nothing if there was one.
std::optional<ast::TranslationUnit> parse(std::span<const Token> tokens, Reporter& reporter);

}  // namespace secc::frontend
