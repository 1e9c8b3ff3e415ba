#include "runtime/data/number_text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <optional>
#include <set>
#include <string>

#include "runtime/formats/declaration.h"
#include "support/error.h"
#include "support/numbers.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::runtime {
namespace {

/// The parts of `-12.50e3` or `0x1f`.
struct Numeral {
  bool isNegative = false;
  int base = 10;
  std::string_view whole;
  char point = 0;
  std::string_view fraction;
  std::optional<int16_t> exponent;
};

std::string_view takeDigits(std::string_view& text, int base) {
  const auto end = std::ranges::find_if_not(text, [&](unsigned char byte) {
    return isDigit(static_cast<char>(byte)) || (base == 16 && std::isxdigit(byte) != 0);
  });
  const std::string_view digits(text.begin(), end);
  text.remove_prefix(digits.size());
  return digits;
}

std::optional<Numeral> split(std::string_view text) {
  Numeral numeral;
  numeral.isNegative = consumePrefix(text, "-") || consumePrefix(text, "\u2212");
  if (!numeral.isNegative) consumePrefix(text, "+");
  if (consumePrefix(text, "0x") || consumePrefix(text, "0X")) numeral.base = 16;
  numeral.whole = takeDigits(text, numeral.base);
  if (numeral.base == 10 && (text.starts_with('.') || text.starts_with(','))) {
    numeral.point = text.front();
    text.remove_prefix(1);
    numeral.fraction = takeDigits(text, 10);
  }
  if (consumePrefix(text, "e") || consumePrefix(text, "E")) {
    consumePrefix(text, "+");
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), numeral.exponent.emplace());
    if (error != std::errc()) return std::nullopt;
    text.remove_prefix(end - text.data());
  }
  if ((numeral.whole.empty() && numeral.fraction.empty()) || !text.empty()) return std::nullopt;
  return numeral;
}

/// `1.234,5` as `1234,5`; empty unless the mark that is not `decimalMark` groups its thousands.
std::string withoutGroups(std::string_view text, char decimalMark) {
  std::string whole(text.substr(0, text.find(decimalMark)));
  const std::string_view fraction = text.substr(whole.size());
  std::ranges::replace(whole, '.', ',');
  if (!mayBeOneNumber(whole, /*isLikely=*/true) || whole.find(' ') != whole.npos) return "";
  std::erase(whole, ',');
  return whole.append(fraction);
}

/// The digits of a numeral's value, or nothing if it is not whole.
std::optional<std::string> wholeDigits(const Numeral& numeral) {
  std::string digits = std::string(numeral.whole) + std::string(numeral.fraction);
  const auto size = static_cast<size_t>(
      std::max<int64_t>(std::ssize(numeral.whole) + numeral.exponent.value_or(0), 0));
  if (digits.find_first_not_of('0', size) != std::string::npos) return std::nullopt;
  digits.resize(std::max<size_t>(size, 1), '0');
  return digits;
}

bool mayGroupThousands(const Numeral& numeral) {
  return !numeral.exponent && numeral.fraction.size() == 3 && !numeral.whole.empty() &&
         numeral.whole.size() <= 3 && numeral.whole.front() != '0';
}

/// Whether a program that wrote this numeral may have rounded it to a double, or to its display.
/// R writes `1e+05` where that is shorter, and exact. Spreadsheets round with `E`, and C to six
/// digits.
bool mayBeRounded(std::string_view text, const Numeral& numeral, std::string_view digits,
                  NumberStyle style) {
  constexpr size_t kExactDigits = 15;
  if (!numeral.exponent) return false;
  const bool isFromR = text.find('e') != text.npos &&
                       text.size() - numeral.isNegative < digits.size() &&
                       numeral.fraction.size() < 5 && !numeral.fraction.ends_with('0');
  if (style.isJson || isFromR) return digits.size() > kExactDigits;
  return digits.size() > numeral.whole.size() + numeral.fraction.size();
}

[[noreturn]] void refuseNumber(std::string_view text, const std::string& cause) {
  throw InputError(quote(text) + " " + cause);
}

port::Number toInteger(std::string_view text, const Numeral& numeral, const InputDeclaration& type,
                       NumberStyle style) {
  const std::optional<std::string> digits = wholeDigits(numeral);
  if (!digits || numeral.whole.empty()) {
    refuseNumber(text, "is not an integer; for decimals, declare it `double`");
  }
  uint64_t magnitude = 0;
  const auto parsed =
      std::from_chars(digits->data(), digits->data() + digits->size(), magnitude, numeral.base);
  const port::Number value = numeral.isNegative ? -port::Number{magnitude} : magnitude;
  if (parsed.ec != std::errc() || value < leastOf(type) || value > mostOf(type)) {
    refuseNumber(text, "is outside the range of `" + typeName(type) + "`, " +
                           widen(leastOf(type)).get_str() + " to " + widen(mostOf(type)).get_str());
  }
  if (mayBeRounded(text, numeral, *digits, style)) {
    refuseNumber(text, "may have been rounded; write out all its digits");
  }
  return value;
}

/// Exact arithmetic, with one rounding: half a unit goes away from 0.
ParsedNumber toReal(std::string_view text, const Numeral& numeral, const InputDeclaration& type) {
  constexpr int64_t kFarOutside = 64;  // Powers of ten, beyond which the answer stays the same.
  const std::string digits = std::string(numeral.whole).append(numeral.fraction);
  const mpz_class significand(digits, numeral.base);
  const int64_t exponent = std::clamp(numeral.exponent.value_or(0) - std::ssize(numeral.fraction),
                                      -std::ssize(digits) - kFarOutside, kFarOutside);
  mpz_class scale;
  mpz_ui_pow_ui(scale.get_mpz_t(), 10, std::abs(exponent));
  mpz_class units = significand << type.fractionBits;
  units = exponent >= 0 ? mpz_class(units * scale) : mpz_class((units + scale / 2) / scale);
  if (bitLength(units) >= type.bits) {
    refuseNumber(text, "is outside the range of `double`, whose magnitudes stay below 2^" +
                           std::to_string(kRealWholeBits));
  }
  return {numeral.isNegative ? -narrow(units) : narrow(units), units == 0 && significand != 0};
}

/// From a text with no decimal mark, which every locale reads alike.
port::Number floatBits(const std::string& text, const InputDeclaration& type) {
  if (type.bits == 32) return std::bit_cast<int32_t>(std::strtof(text.c_str(), nullptr));
  return std::bit_cast<int64_t>(std::strtod(text.c_str(), nullptr));
}

ParsedNumber toFloat(std::string_view text, const Numeral& numeral, const InputDeclaration& type) {
  const std::string digits = std::string(numeral.whole).append(numeral.fraction);
  const int64_t exponent = numeral.exponent.value_or(0) - std::ssize(numeral.fraction);
  const port::Number size =
      floatBits(numeral.base == 16 ? "0x" + digits : digits + "e" + std::to_string(exponent), type);
  if (size == floatBits("inf", type))
    refuseNumber(text, "is outside the range of `" + typeName(type) + "`");
  return {numeral.isNegative ? size + leastOf(type) : size,
          size == 0 && digits.find_first_not_of('0') != std::string::npos};
}

std::optional<port::Number> floatNamed(std::string_view text, const InputDeclaration& type) {
  const std::string word = foldCase(text);
  const std::string_view bare =
      std::string_view(word).substr(word.find_first_of("+-") == 0 ? 1 : 0);
  if (bare != "inf" && bare != "infinity" && bare != "nan") return std::nullopt;
  return floatBits(word, type);
}

}  // namespace

ParsedNumber parseNumber(std::string_view text, const InputDeclaration& type, NumberStyle style) {
  const std::optional<int64_t> plain = type.isReal() ? std::nullopt : numberSpelled<int64_t>(text);
  if (plain && *plain >= leastOf(type) && *plain <= mostOf(type)) return {*plain};
  const std::string bare = style.hasGroups ? withoutGroups(text, style.decimalMark) : "";
  const std::optional<Numeral> numeral = split(bare.empty() ? text : bare);
  if (const std::optional<port::Number> named = numeral ? std::nullopt : valueNamed(text, type))
    return {*named};
  if (!numeral && type.bits == 1)
    refuseNumber(text, "is not a `bool`; write 1, true or yes, or else 0, false or no");
  if (!numeral && !type.choices.empty()) {
    std::vector<std::string> names;
    for (const Choice& choice : type.choices) names.push_back(quote(choice.name));
    refuseNumber(text, "is not one of " + listed(names));
  }
  for (const char mark : {'.', ','}) {
    if (numeral || style.hasGroups || !split(withoutGroups(text, mark))) continue;
    refuseNumber(text, std::string("has thousands separators; leave them out, or name a table's ") +
                           "decimal mark with --decimal " + mark);
  }
  const bool hasBadComma = numeral && numeral->point == ',' && !style.allowsComma;
  if (numeral && mayGroupThousands(*numeral) && numeral->point != style.decimalMark) {
    refuseNumber(text,
                 "is ambiguous: it may have a thousands separator; leave that out, or name a "
                 "table's decimal mark with --decimal , or --decimal .");
  }
  if ((!numeral || hasBadComma) && type.isReal()) {
    refuseNumber(text, hasBadComma ? "has a decimal comma, which needs --decimal ,"
                                   : "is not a number such as 0.629 or 1e-3");
  }
  if (!numeral || hasBadComma) {
    refuseNumber(text, "is not an integer; write plain decimal digits, or 0x and hexadecimal ones");
  }
  if (type.isFloating) return toFloat(text, *numeral, type);
  if (type.isReal()) return toReal(text, *numeral, type);
  return {toInteger(text, *numeral, type, style)};
}

std::optional<port::Number> valueNamed(std::string_view text, const InputDeclaration& type) {
  if (type.isFloating) return floatNamed(text, type);
  if (text.empty() || (type.bits != 1 && type.choices.empty())) return std::nullopt;
  const std::string word = foldCase(text);
  if (type.bits == 1 && (word == "true" || word == "yes")) return 1;
  if (type.bits == 1 && (word == "false" || word == "no")) return 0;
  std::set<port::Number> alike;
  for (const Choice& choice : type.choices) {
    if (choice.name == text) return choice.value;
    if (foldCase(choice.name) == word || foldCase(choice.label) == word) alike.insert(choice.value);
  }
  return alike.size() == 1 ? std::optional(*alike.begin()) : std::nullopt;
}

bool looksLikeValue(std::string_view cell) {
  constexpr auto kPlaceholders = std::to_array<std::string_view>(
      {"none", "inf", "-inf", "infinity", "-infinity", "-", "?", ".", "true", "false"});
  const auto isLetter = [](unsigned char byte) { return std::isalpha(byte) != 0; };
  const auto digit = std::ranges::find_if(cell, isDigit);
  const bool startsAsNumber = digit != cell.end() && std::none_of(cell.begin(), digit, isLetter);
  const bool isHex = startsAsNumber && foldCase({digit, cell.end()}).starts_with("0x");
  const bool isSpreadsheetError =  // `#REF!`, `#NAME?`
      cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?')) &&
      std::ranges::none_of(cell, [](char byte) { return byte >= 'a' || byte == ' '; });
  return isHex || (startsAsNumber && std::ranges::count_if(cell, isLetter) < 3) ||
         (isMissing(cell) && !cell.empty()) || isSpreadsheetError ||
         std::ranges::count(kPlaceholders, foldCase(cell)) != 0;
}

bool mayBeOneNumber(std::string_view text, bool isLikely) {
  consumePrefix(text, "-");
  const std::string_view first = takeDigits(text, 10);
  size_t groups = 0;
  for (; consumePrefix(text, ",") || consumePrefix(text, " "); ++groups) {
    const std::string_view group = takeDigits(text, 10);
    if (group.size() != 3) return false;
    isLikely |= group.front() == '0';
  }
  if (consumePrefix(text, ".")) takeDigits(text, 10);
  return text.empty() && groups != 0 && !first.empty() && first.size() <= 3 && first[0] != '0' &&
         (isLikely || first.size() == 1 || (first.size() == 2 && groups == 1));
}

bool isInteger(std::string_view text) {
  const std::optional<Numeral> numeral = split(text);
  return numeral && !numeral->whole.empty() && wholeDigits(*numeral);
}

char sureDecimalMark(std::string_view text) {
  const std::optional<Numeral> numeral = split(text);
  return numeral && !numeral->fraction.empty() && !mayGroupThousands(*numeral) ? numeral->point
                                                                               : '\0';
}

bool isMissing(std::string_view text) {
  constexpr auto kWords =
      std::to_array<std::string_view>({"", "na", "nan", "n/a", "#n/a", "<na>", "null", "\\n"});
  if (!text.empty() && isDigit(text.front())) return false;
  return text.size() <= 4 && std::ranges::count(kWords, foldCase(text)) != 0;
}

}  // namespace secc::runtime
