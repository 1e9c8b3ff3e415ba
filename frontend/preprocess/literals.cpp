#include "frontend/preprocess/literals.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>

namespace secc::frontend {
namespace {

constexpr IntegerFormat kChar{8, true};
constexpr IntegerFormat kInt{32, true};
constexpr auto kSuffixes =
    std::to_array<std::string_view>({"", "u", "l", "ul", "lu", "ll", "ull", "llu"});

/// Takes up to `most` digits off the front of `text`. Nothing if there is none, or on overflow.
std::optional<uint64_t> takeDigits(std::string_view& text, int base, size_t most) {
  uint64_t value = 0;
  const auto [end, error] =
      std::from_chars(text.data(), text.data() + std::min(most, text.size()), value, base);
  text.remove_prefix(end - text.data());
  if (error != std::errc()) return std::nullopt;
  return value;
}

int takeBase(std::string_view& digits) {
  if (!digits.starts_with("0x") && !digits.starts_with("0b")) return digits.front() == '0' ? 8 : 10;
  const int base = digits[1] == 'x' ? 16 : 2;
  digits.remove_prefix(2);
  return base;
}

/// The first type of C's list for this spelling that holds `value`.
IntegerFormat formatOf(uint64_t value, bool isDecimal, bool isUnsigned, bool isLong) {
  if (!isLong && !isUnsigned && value <= INT32_MAX) return kInt;
  if (!isLong && (isUnsigned || !isDecimal) && value <= UINT32_MAX) return {32, false};
  return {64, !isUnsigned && value <= INT64_MAX};
}

std::optional<IntegerLiteral> readNumber(const Token& token, Reporter& reporter) {
  const std::string lowered = llvm::StringRef(token.text).lower();
  std::string_view rest = lowered;
  const int base = takeBase(rest);
  if (isRealLiteral(token)) {
    return reporter.refuse(kBadLiteral, token.location, code(token.text) + " is not an integer");
  }
  const size_t length = rest.size();
  const std::optional<uint64_t> value = takeDigits(rest, base, length);
  if (rest.size() == length || std::ranges::find(kSuffixes, rest) == kSuffixes.end()) {
    return reporter.refuse(
        kBadLiteral, token.location,
        code(token.text) + " is not a valid " + (base == 8 ? "octal " : "") + "number");
  }
  if (!value) {
    return reporter.refuse(kBadLiteral, token.location,
                           code(token.text) + " does not fit in 64 bits");
  }
  const bool isUnsigned = rest.find('u') != std::string_view::npos;
  const bool isLong = rest.find('l') != std::string_view::npos;
  return IntegerLiteral{*value, formatOf(*value, base == 10, isUnsigned, isLong), isUnsigned,
                        rest.find("ll") != std::string_view::npos};
}

std::optional<std::string> takeUniversalCharacter(std::string_view& text, size_t digits) {
  const size_t before = text.size();
  const std::optional<uint64_t> point = takeDigits(text, 16, digits);
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{};
  char* end = bytes.data();
  if (!point || before - text.size() != digits || !llvm::ConvertCodePointToUTF8(*point, end)) {
    return std::nullopt;
  }
  return std::string(bytes.data(), end);
}

/// Takes what follows a backslash off the front of `text`, and gives its bytes.
std::optional<std::string> takeEscape(std::string_view& text) {
  constexpr std::string_view kLetters = "abefnrtv\\'\"?";
  constexpr std::string_view kMeanings = "\a\b\x1b\f\n\r\t\v\\'\"?";
  const char letter = text.front();
  const bool isOctal = letter >= '0' && letter <= '7';
  if (!isOctal) text.remove_prefix(1);
  if (isOctal || letter == 'x') {
    const auto value = isOctal ? takeDigits(text, 8, 3) : takeDigits(text, 16, text.size());
    if (!value || *value > UINT8_MAX) return std::nullopt;
    return std::string(1, static_cast<char>(*value));
  }
  if (letter == 'u' || letter == 'U') return takeUniversalCharacter(text, letter == 'u' ? 4 : 8);
  const size_t simple = kLetters.find(letter);
  if (simple == std::string_view::npos) return std::nullopt;
  return std::string(1, kMeanings[simple]);
}

}  // namespace

bool isRealLiteral(const Token& token) {
  const bool isHexadecimal = token.text.starts_with("0x") || token.text.starts_with("0X");
  return token.kind == TokenKind::Number &&
         token.text.find_first_of(isHexadecimal ? ".pP" : ".eE") != std::string_view::npos;
}

std::optional<RealLiteral> readReal(const Token& token, Reporter& reporter) {
  const std::string text(token.text);
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  const std::string_view suffix = end;
  if (suffix.size() <= 1 && suffix.find_first_not_of("fFlL") == std::string_view::npos) {
    if (suffix != "f" && suffix != "F") return RealLiteral{value};
    return RealLiteral{value, std::strtof(text.c_str(), nullptr)};
  }
  return reporter.refuse(kBadLiteral, token.location, code(token.text) + " is not a valid number");
}

std::optional<IntegerLiteral> readInteger(const Token& token, Reporter& reporter) {
  if (token.kind == TokenKind::Number) return readNumber(token, reporter);
  const std::optional<std::string> bytes = readQuoted(token, reporter);
  if (!bytes) return std::nullopt;
  if (token.text.starts_with('L')) {
    const std::optional<std::u32string> characters = widened(*bytes, token, reporter);
    if (!characters) return std::nullopt;
    if (characters->size() == 1) return IntegerLiteral{characters->front(), kInt};
  }
  if (bytes->size() != 1) {
    return reporter.refuse(kBadLiteral, token.location,
                           "a character literal holds one byte, but " + code(token.text) + " has " +
                               std::to_string(bytes->size()) + "; a string takes double quotes");
  }
  return IntegerLiteral{kChar.convert(static_cast<unsigned char>(bytes->front())), kInt};
}

std::optional<std::string> readQuoted(const Token& token, Reporter& reporter) {
  std::string_view text = token.text;
  if (text.starts_with("u8")) text.remove_prefix(2);
  if (text.starts_with('L')) text.remove_prefix(1);
  if (text.front() != text.back()) {
    return reporter.refuse(kUnsupported, token.location,
                           "`u` and `U` literals are not part of secure C; use `char` and UTF-8");
  }
  text = text.substr(1, text.size() - 2);
  std::string bytes;
  while (!text.empty()) {
    const std::string_view start = text;
    text.remove_prefix(1);
    if (start.front() != '\\') {
      bytes += start.front();
    } else if (const auto escaped = text.empty() ? std::nullopt : takeEscape(text)) {
      bytes += *escaped;
    } else {
      return reporter.refuse(
          kBadLiteral, token.location,
          code(start.substr(0, start.size() - text.size())) + " is not a valid escape sequence");
    }
  }
  return bytes;
}

std::optional<std::u32string> widened(const std::string& bytes, const Token& token,
                                      Reporter& reporter) {
  // An escape beyond ASCII would be a character of its own, and not a byte of one.
  bool isValid = true;
  for (const std::string_view escape : {"\\x", "\\2", "\\3"})
    isValid &= token.text.find(escape) == std::string_view::npos;
  isValid |= std::ranges::all_of(
      bytes, [](char byte) { return static_cast<unsigned char>(byte) <= INT8_MAX; });
  std::wstring characters;
  if (isValid && llvm::ConvertUTF8toWide(bytes, characters))
    return std::u32string(characters.begin(), characters.end());
  return reporter.refuse(kBadLiteral, token.location,
                         "a wide literal takes UTF-8, and `\\u` for an escape beyond ASCII");
}

}  // namespace secc::frontend
