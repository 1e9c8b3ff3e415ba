#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frontend/reporter.h"

namespace secc::frontend {

enum class TokenKind : uint8_t {
  Word,  ///< A name or a keyword.
  Number,
  Character,
  String,
  Punctuator,
  Stray,  ///< An unknown byte or an unclosed quote: an error unless the preprocessor drops it.
};

struct Token {
  std::string_view text;
  Location location;
  TokenKind kind = TokenKind::Stray;
  bool startsLine = false;
  bool followsSpace = false;
  bool isExpandable = true;  ///< False once it was met inside the macro that it names.

  bool is(std::string_view spelling) const { return text == spelling; }
};

/// Owns the text that tokens, and the trees made from them, point into.
class TextPool {
 public:
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }

 private:
  std::deque<std::string> texts_;
};

/// The tokens as text, with one space wherever the source had any.
std::string spell(std::span<const Token> tokens);

/// Takes the first token off `tokens` if it is `spelling`.
inline bool take(std::span<const Token>& tokens, std::string_view spelling) {
  if (tokens.empty() || !tokens.front().is(spelling)) return false;
  tokens = tokens.subspan(1);
  return true;
}

/// Registers a file with `reporter` and splits it into preprocessing tokens. Takes any line ends
/// and a byte-order mark; abandons the compilation if the file is not text.
std::vector<Token> lexFile(const std::string& name, std::string_view text, bool isLibrary,
                           TextPool& pool, Reporter& reporter);

/// The kind of `text`, if it is exactly one token.
std::optional<TokenKind> kindOfSingleToken(std::string_view text);

/// Explains why a `Stray` token is not C.
void reportStray(const Token& token, Reporter& reporter);

}  // namespace secc::frontend
