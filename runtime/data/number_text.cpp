#include "runtime/data/number_text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <optional>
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
    return base == 16 ? std::isxdigit(byte) : std::isdigit(byte);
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
bool mayBeRounded(const Numeral& numeral, std::string_view digits, NumberStyle style) {
  constexpr size_t kExactDigits = 15;
  if (!numeral.exponent) return false;
  if (style.isJson) return digits.size() > kExactDigits;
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
  if (mayBeRounded(numeral, *digits, style)) {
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

}  // namespace

ParsedNumber parseNumber(std::string_view text, const InputDeclaration& type, NumberStyle style) {
  const std::optional<Numeral> numeral = split(text);
  if (type.bits == 1 && !numeral) {
    const std::string word = foldCase(text);
    if (word == "true" || word == "yes") return {1};
    if (word == "false" || word == "no") return {0};
    refuseNumber(text, "is not a `bool`; write 1, true or yes, or else 0, false or no");
  }
  const bool hasBadComma = numeral && numeral->point == ',' && !style.allowsComma;
  if (numeral && mayGroupThousands(*numeral) && numeral->point != style.decimalMark) {
    refuseNumber(
        text,
        std::string(
            "is ambiguous: it may have a thousands separator; leave that out, or give --decimal ") +
            numeral->point);
  }
  if ((!numeral || hasBadComma) && type.isReal()) {
    refuseNumber(text, hasBadComma ? "has a decimal comma, which needs --decimal ,"
                                   : "is not a number such as 0.629 or 1e-3");
  }
  if (!numeral || hasBadComma) {
    refuseNumber(text, "is not an integer; write plain decimal digits, or 0x and hexadecimal ones");
  }
  if (type.isReal()) return toReal(text, *numeral, type);
  return {toInteger(text, *numeral, type, style)};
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
      std::to_array<std::string_view>({"", "na", "nan", "n/a", "#n/a", "<na>", "null"});
  return text.size() <= 4 && std::ranges::count(kWords, foldCase(text)) != 0;
}

}  // namespace secc::runtime
