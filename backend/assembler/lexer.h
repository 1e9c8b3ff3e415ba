#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "backend/assembler/sources.h"

namespace secc::assembler {

enum class TokenKind : uint8_t {
  EndOfFile,
  End,  ///< A line end or `;`.
  Name,
  Number,
  XNumber,    ///< A word of a file that is included as `datax`.
  Directive,  ///< `.NAME`; the text is the name.
  Pragma,     ///< `.pragma`; the text is the rest of its line.
  Character,  ///< The text is what stands between the quotes, as for `String`.
  String,
  Symbol,  ///< One of `. ~ : = ? + - ( ) [ ] { } $ ,`.
};

struct Token {
  TokenKind kind = TokenKind::EndOfFile;
  Position position = 0;
  uint32_t line = 0;
  std::string_view text;

  bool is(char symbol) const { return kind == TokenKind::Symbol && text.front() == symbol; }
  bool endsStatement() const { return kind == TokenKind::End || kind == TokenKind::EndOfFile; }
};

/// What a message calls `token`.
std::string describe(const Token& token);

/// The bytes that a `Character` or `String` token stands for.
std::string unescape(const Token& token, const Sources& sources);

/// Cuts one file into tokens.
class Lexer {
 public:
  enum class Syntax {
    Ceal,
    XData,  ///< Numbers in X notation, given as the tokens of one data statement.
  };

  Lexer(const Sources& sources, const SourceFile& file, Syntax syntax = Syntax::Ceal);

  Token next();

 private:
  enum class State { Ceal, BeforeData, InData, AfterData };

  Token nextInCeal();
  Token nextInData();
  Token afterDot();
  Token quoted(TokenKind kind);
  void skipBlanks();
  size_t endOfName(size_t from) const;
  size_t endOfLine() const;
  /// The token that starts here, with the text from `begin` to `end`; reading goes on at `end`.
  Token take(TokenKind kind, size_t begin, size_t end);
  Position position() const { return start_ + static_cast<Position>(offset_); }

  const Sources* sources_;
  std::string_view text_;
  Position start_;
  size_t offset_ = 0;
  uint32_t line_ = 1;
  State state_;
};

}  // namespace secc::assembler
