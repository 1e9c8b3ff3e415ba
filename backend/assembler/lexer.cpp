#include "backend/assembler/lexer.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "support/wording.h"

namespace secc::assembler {
namespace {

enum class CharClass : uint8_t { Other, Letter, Digit, Blank, Symbol };

constexpr std::array<CharClass, 256> kCharClasses = [] {
  std::array<CharClass, 256> classes{};
  for (unsigned char c = 'a'; c <= 'z'; ++c)
    classes[c] = classes[c - 'a' + 'A'] = CharClass::Letter;
  classes['_'] = CharClass::Letter;
  for (unsigned char c = '0'; c <= '9'; ++c) classes[c] = CharClass::Digit;
  for (const unsigned char c : std::string_view(" \t\r")) classes[c] = CharClass::Blank;
  for (const unsigned char c : std::string_view("~:=?+-()[]{}$,")) classes[c] = CharClass::Symbol;
  return classes;
}();

CharClass classOf(char c) {
  return kCharClasses[static_cast<unsigned char>(c)];
}

std::string describeByte(char c) {
  if (c > ' ' && c <= '~') return "character " + quote({&c, 1});
  return "byte 0x" + hexOf(static_cast<unsigned char>(c));
}

}  // namespace

std::string describe(const Token& token) {
  switch (token.kind) {
    case TokenKind::EndOfFile:
      return "the end of the file";
    case TokenKind::End:
      return "the end of the statement";
    case TokenKind::Directive:
      return quote("." + std::string(token.text));
    case TokenKind::String:
      return "a string";
    default:
      return quote(token.text);
  }
}

std::string unescape(const Token& token, const Sources& sources) {
  constexpr std::string_view kEscapes = "abfnrtv\\'\"?";
  constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v\\'\"?";
  const std::string_view text = token.text;
  std::string bytes;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\') {
      if (text.substr(i, 2) != "\r\n") bytes += text[i];
      continue;
    }
    const Position place = token.position + 1 + static_cast<Position>(i++);
    if (const size_t escape = kEscapes.find(text[i]); escape != std::string_view::npos) {
      bytes += kMeanings[escape];
      continue;
    }
    if (text[i] != 'x') sources.fail(place, "unknown escape " + quote(text.substr(i - 1, 2)));
    const std::string_view digits = text.substr(i + 1, 2);
    unsigned char byte = 0;
    if (std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() != 2) {
      sources.fail(place, "`\\x` needs two hexadecimal digits");
    }
    bytes += static_cast<char>(byte);
    i += 2;
  }
  return bytes;
}

Lexer::Lexer(const Sources& sources, const SourceFile& file, Syntax syntax)
    : sources_(&sources),
      text_(file.text),
      start_(file.start),
      state_(syntax == Syntax::Ceal ? State::Ceal : State::BeforeData) {}

Token Lexer::next() {
  return state_ == State::Ceal ? nextInCeal() : nextInData();
}

Token Lexer::nextInCeal() {
  skipBlanks();
  if (offset_ == text_.size()) return take(TokenKind::EndOfFile, offset_, offset_);
  const char c = text_[offset_];
  switch (classOf(c)) {
    case CharClass::Letter:
      return take(TokenKind::Name, offset_, endOfName(offset_));
    case CharClass::Digit: {
      size_t end = offset_ + 1;
      while (end < text_.size() && classOf(text_[end]) == CharClass::Digit) ++end;
      return take(TokenKind::Number, offset_, end);
    }
    case CharClass::Symbol:
      return take(TokenKind::Symbol, offset_, offset_ + 1);
    default:
      break;
  }
  if (c == '\n' || c == ';') {
    const Token token = take(TokenKind::End, offset_, offset_ + 1);
    if (c == '\n') ++line_;
    return token;
  }
  if (c == '.') return afterDot();
  if (c == '\'') return quoted(TokenKind::Character);
  if (c == '"') return quoted(TokenKind::String);
  sources_->fail(position(), "unexpected " + describeByte(c));
}

Token Lexer::nextInData() {
  if (state_ == State::BeforeData) {
    state_ = State::InData;
    return {TokenKind::Symbol, position(), line_, "."};
  }
  for (skipBlanks(); offset_ < text_.size() && text_[offset_] == '\n'; skipBlanks()) {
    ++offset_;
    ++line_;
  }
  if (offset_ < text_.size()) {
    const size_t end = std::min(text_.find_first_of(" \t\r\n#", offset_), text_.size());
    return take(TokenKind::XNumber, offset_, end);
  }
  const bool isLast = state_ == State::AfterData;
  state_ = State::AfterData;
  return take(isLast ? TokenKind::EndOfFile : TokenKind::End, offset_, offset_);
}

Token Lexer::afterDot() {
  const size_t name = offset_ + 1;
  if (name == text_.size() || classOf(text_[name]) != CharClass::Letter) {
    return take(TokenKind::Symbol, offset_, name);
  }
  const size_t end = endOfName(name);
  if (text_.substr(name, end - name) == "pragma") return take(TokenKind::Pragma, end, endOfLine());
  return take(TokenKind::Directive, name, end);
}

Token Lexer::quoted(TokenKind kind) {
  const char mark = text_[offset_];
  for (size_t i = offset_ + 1; i < text_.size(); ++i) {
    if (text_[i] == mark) {
      const Token token = take(kind, offset_ + 1, i);
      ++offset_;
      line_ += static_cast<uint32_t>(std::ranges::count(token.text, '\n'));
      return token;
    }
    if (text_[i] == '\\') ++i;
  }
  sources_->fail(position(), "the quotation is not closed");
}

void Lexer::skipBlanks() {
  while (offset_ < text_.size() && classOf(text_[offset_]) == CharClass::Blank) ++offset_;
  if (offset_ < text_.size() && text_[offset_] == '#') offset_ = endOfLine();
}

size_t Lexer::endOfName(size_t from) const {
  const auto inName = [](CharClass c) { return c == CharClass::Letter || c == CharClass::Digit; };
  while (from < text_.size() && inName(classOf(text_[from]))) ++from;
  return from;
}

size_t Lexer::endOfLine() const {
  return std::min(text_.find('\n', offset_), text_.size());
}

Token Lexer::take(TokenKind kind, size_t begin, size_t end) {
  const Token token{kind, position(), line_, {text_.data() + begin, end - begin}};
  offset_ = end;
  return token;
}

}  // namespace secc::assembler
