#pragma once

#include <span>

#include "SecureCParser.h"
#include "frontend/preprocess/token.h"
#include "frontend/syntax/ast.h"
#include "frontend/syntax/extensions.h"

namespace secc::frontend {

/// Turns the parse tree of a declaration without syntax errors into our AST, which is at most
/// `kMaxNesting` deep. It reads the literals, and refuses what the AST has no node for.
ast::Statement buildAst(const grammar::SecureCParser::DeclarationContext& declaration,
                        std::span<const Token> tokens, Extensions& extensions, Reporter& reporter);

}  // namespace secc::frontend
