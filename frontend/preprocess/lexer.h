#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/preprocess/token.h"

namespace secc::frontend {

/// Registers a file with `reporter` and splits it into preprocessing tokens. Takes any line ends
/// and a byte-order mark; abandons the compilation if the file is not text.
std::vector<Token> lexFile(const std::string& name, std::string_view text, bool isLibrary,
                           TextPool& pool, Reporter& reporter);

/// The kind of `text`, if it is exactly one token.
std::optional<TokenKind> kindOfSingleToken(std::string_view text);

/// Explains why a `Stray` token is not C.
void reportStray(const Token& token, Reporter& reporter);

}  // namespace secc::frontend
