#include "runtime/data/integer_text.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <limits>
#include <optional>
#include <string>

#include "runtime/formats/declaration.h"
#include "support/error.h"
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
  if (numeral.whole.empty() || !text.empty()) return std::nullopt;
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

bool mayGroupThousands(const Numeral& numeral, NumberStyle style) {
  const bool isSurelyDecimal =
      numeral.point == '.' && (style == NumberStyle::Json || style == NumberStyle::DecimalPoint);
  return !isSurelyDecimal && !numeral.exponent && numeral.fraction.size() == 3 &&
         numeral.whole.size() <= 3 && numeral.whole.front() != '0';
}

/// Whether a program that wrote this numeral may have rounded it to a double, or to its display.
bool mayBeRounded(const Numeral& numeral, std::string_view digits, NumberStyle style) {
  constexpr size_t kExactDigits = 15;
  if (!numeral.exponent) return false;
  if (style == NumberStyle::Json) return digits.size() > kExactDigits;
  return digits.size() > numeral.whole.size() + numeral.fraction.size();
}

}  // namespace

int64_t parseValue(std::string_view text, const InputDeclaration& input, NumberStyle style) {
  const auto refusal = [&](const std::string& cause) {
    return InputError("input `" + input.name + "`: " + quote(text) + " " + cause);
  };
  if (text.empty()) throw InputError("input `" + input.name + "`: a value is empty");
  if (input.bits == 1 && foldCase(text) == "true") return 1;
  if (input.bits == 1 && foldCase(text) == "false") return 0;

  const std::optional<Numeral> numeral = split(text);
  if (numeral && mayGroupThousands(*numeral, style)) {
    throw refusal("is ambiguous: write it without a thousands separator or decimals");
  }
  if (!numeral || (numeral->point == ',' && style != NumberStyle::Regional)) {
    throw refusal("is not an integer; write plain decimal digits, or 0x and hexadecimal ones");
  }
  const std::optional<std::string> digits = wholeDigits(*numeral);
  if (!digits) throw refusal("is not an integer");

  const uint64_t most = std::numeric_limits<uint64_t>::max() >> (64 - input.bits + input.isSigned);
  const uint64_t mostNegative = input.isSigned ? most + 1 : 0;
  uint64_t magnitude = 0;
  const auto parsed =
      std::from_chars(digits->data(), digits->data() + digits->size(), magnitude, numeral->base);
  if (parsed.ec != std::errc() || magnitude > (numeral->isNegative ? mostNegative : most)) {
    throw refusal("is outside the range of `" + typeName(input) + "`, " +
                  std::to_string(static_cast<int64_t>(0 - mostNegative)) + " to " +
                  std::to_string(most));
  }
  if (mayBeRounded(*numeral, *digits, style)) {
    throw refusal("may have been rounded; write out all its digits");
  }
  return static_cast<int64_t>(numeral->isNegative ? 0 - magnitude : magnitude);
}

bool isInteger(std::string_view text) {
  const std::optional<Numeral> numeral = split(text);
  return numeral && wholeDigits(*numeral);
}

}  // namespace secc::runtime
