#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <array>
#include <utility>

#include "frontend/editing.h"
#include "frontend/preprocess/token.h"
#include "frontend/source_limits.h"
#include "support/encoding.h"
#include "support/text.h"

namespace secc::frontend {
namespace {

constexpr llvm::StringLiteral kBlanks = " \t\f\v";
constexpr llvm::StringLiteral kShortPunctuators = "[](){}.&*+-~!/%<>^|?:;=,#";
constexpr auto kLongPunctuators = std::to_array<std::string_view>(
    {"<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
     "*=",  "/=",  "%=",  "+=", "-=", "&=", "^=", "|=", "##", "<:", ":>", "<%", "%>"});

bool isWordCharacter(char c) {
  return llvm::isAlnum(c) || c == '_';
}

/// No text has these control bytes, not even in a comment.
bool isBinary(char c) {
  return static_cast<unsigned char>(c) < '\a';
}

struct Lexeme {
  TokenKind kind;
  size_t length;
};

Lexeme scanNumber(std::string_view text) {
  size_t end = 1;
  while (end < text.size() && (isWordCharacter(text[end]) || text[end] == '.' ||
                               (llvm::StringRef("+-").contains(text[end]) &&
                                llvm::StringRef("eEpP").contains(text[end - 1])))) {
    ++end;
  }
  return {TokenKind::Number, end};
}

/// The literal whose opening quote is at `start`, after any prefix.
Lexeme scanQuoted(std::string_view text, size_t start) {
  const char quote = text[start];
  size_t end = start + 1;
  for (; end < text.size() && text[end] != '\n'; ++end) {
    if (text[end] == quote) {
      return {quote == '"' ? TokenKind::String : TokenKind::Character, end + 1};
    }
    if (text[end] == '\\') ++end;
  }
  return {TokenKind::Stray, std::min(end, text.size())};
}

Lexeme scanWord(std::string_view text) {
  const size_t end = std::ranges::find_if_not(text, isWordCharacter) - text.begin();
  const std::string_view word = text.substr(0, end);
  const bool isPrefix = word == "L" || word == "u" || word == "U" || word == "u8";
  if (isPrefix && end < text.size() && llvm::StringRef("\"'").contains(text[end]))
    return scanQuoted(text, end);
  return {TokenKind::Word, end};
}

/// The token that `text` starts with.
Lexeme scan(std::string_view text) {
  const char first = text.front();
  if (isDigit(first) || (first == '.' && text.size() > 1 && isDigit(text[1]))) {
    return scanNumber(text);
  }
  if (isWordCharacter(first)) return scanWord(text);
  if (llvm::StringRef("\"'").contains(first)) return scanQuoted(text, 0);
  for (const std::string_view punctuator : kLongPunctuators) {
    if (punctuator.front() == first && text.starts_with(punctuator)) {
      return {TokenKind::Punctuator, punctuator.size()};
    }
  }
  if (kShortPunctuators.contains(first)) return {TokenKind::Punctuator, 1};
  const size_t nonAscii =
      std::ranges::find_if(text, [](char c) { return llvm::isASCII(c); }) - text.begin();
  return {TokenKind::Stray, std::max<size_t>(nonAscii, 1)};
}

class Lexer {
 public:
  Lexer(uint32_t file, std::string_view text, TextPool& pool, Reporter& reporter)
      : file_(file), reporter_(reporter) {
    text_ = pool.keep(spliceLines(text));
  }

  std::vector<Token> run() {
    std::vector<Token> tokens;
    bool startsLine = true;
    while (true) {
      const size_t before = at_;
      startsLine |= skipSpace(tokens.empty());
      if (at_ == text_.size()) return tokens;
      reporter_.checkLimit(tokens.size() + 1, kMaxTokens, here(), "the file is over", "token");
      const auto [kind, length] = scan(text_.substr(at_));
      tokens.push_back({text_.substr(at_, length), here(), kind, startsLine, at_ != before});
      // A label passes over directives, such as the pragmas of its input.
      if (startsLine && !label_.empty() && !tokens.back().is("#")) {
        reporter_.setLabel(here(), std::exchange(label_, {}));
      }
      at_ += length;
      startsLine = false;
    }
  }

 private:
  /// Removes each backslash that ends a line, and notes where the physical lines start.
  std::string spliceLines(std::string_view text) {
    std::string spliced;
    spliced.reserve(text.size());
    for (size_t at = 0; at < text.size(); ++at) {
      const size_t next = text[at] == '\\' ? text.find_first_not_of(kBlanks, at + 1) : text.size();
      if (next < text.size() && text[next] == '\n') {
        at = next;
      } else {
        spliced += text[at];
      }
      if (text[at] == '\n') lineStarts_.push_back(spliced.size());
    }
    return spliced;
  }

  /// Skips white space and comments, and says whether a line ended.
  bool skipSpace(bool startsFile) {
    bool lineEnded = false;
    bool isLineBlank = false;
    while (at_ < text_.size()) {
      const std::string_view rest = text_.substr(at_);
      if (rest.front() == '\n' || kBlanks.contains(rest.front())) {
        if (rest.front() == '\n' && std::exchange(isLineBlank, true)) label_.clear();
        lineEnded |= rest.front() == '\n';
        ++at_;
      } else if (rest.starts_with("//")) {
        const std::string_view comment = rest.substr(0, rest.find('\n'));
        if (lineEnded || startsFile) addToLabel(comment);
        isLineBlank = false;
        at_ += comment.size();
      } else if (rest.starts_with("/*")) {
        const size_t end = rest.find("*/", 2);
        if (end == std::string_view::npos) {
          reporter_.abandon(kSyntax, here(), "this comment has no closing `*/`");
        }
        isLineBlank = false;
        at_ += end + 2;
      } else {
        break;
      }
    }
    return lineEnded;
  }

  /// A row of slashes is a ruler, and `///<` speaks of what came before.
  void addToLabel(std::string_view comment) {
    if (!consumePrefix(comment, "///") || comment.starts_with('/') || comment.starts_with('<') ||
        trim(comment).empty()) {
      return;
    }
    label_.append(label_.empty() ? "" : " ").append(trim(comment));
  }

  Location here() {
    while (line_ < lineStarts_.size() && lineStarts_[line_] <= at_) ++line_;
    return {file_, line_, static_cast<uint32_t>(at_ - lineStarts_[line_ - 1] + 1)};
  }

  uint32_t file_;
  Reporter& reporter_;
  std::vector<size_t> lineStarts_ = {0};
  std::string_view text_;
  std::string label_;  ///< The `///` lines since the last blank line that no token has taken.
  size_t at_ = 0;
  uint32_t line_ = 1;
};

}  // namespace

std::string spell(std::span<const Token> tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (token.followsSpace && !text.empty()) text += ' ';
    text += token.text;
  }
  return text;
}

std::vector<Token> lexFile(const std::string& name, std::string_view text, bool isLibrary,
                           TextPool& pool, Reporter& reporter) {
  if (isUtf16(text) || std::ranges::any_of(text, isBinary)) {
    reporter.abandon(kBadCharacter, {reporter.addFile(name, "", isLibrary), 1, 1},
                     isUtf16(text) ? "the file is UTF-16 text; save it as UTF-8"
                                   : "the file is binary data, not source text");
  }
  std::string lines(withoutByteOrderMark(text));
  unifyLineEnds(lines);
  return Lexer(reporter.addFile(name, lines, isLibrary), lines, pool, reporter).run();
}

std::optional<TokenKind> kindOfSingleToken(std::string_view text) {
  const auto [kind, length] = scan(text);
  if (length != text.size()) return std::nullopt;
  return kind;
}

size_t tokenLength(std::string_view text) {
  return scan(text).length;
}

void reportStray(const Token& token, Reporter& reporter) {
  const size_t quote = token.text.find_first_of("\"'");
  if (quote != std::string_view::npos) {
    reporter.report(kBadLiteral, token.location,
                    "this literal has no closing " + code(token.text.substr(quote, 1)));
  } else if (llvm::isASCII(token.text.front())) {
    reporter.report(kBadCharacter, token.location, "stray " + code(token.text) + " in the program");
  } else {
    reporter.report(kBadCharacter, token.location,
                    "a character outside ASCII, such as an accent, a curly quote or a no-break "
                    "space, may stand only in a comment or a string");
  }
}

}  // namespace secc::frontend
