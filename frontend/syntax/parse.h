#pragma once

#include <optional>
#include <vector>

#include "frontend/preprocess/token.h"
#include "frontend/syntax/ast.h"

namespace secc::frontend {

/// Parses preprocessed tokens. Reports every syntax error, and gives nothing if there was one.
std::optional<ast::TranslationUnit> parse(std::vector<Token> tokens, Reporter& reporter);

}  // namespace secc::frontend
