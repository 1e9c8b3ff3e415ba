#pragma once

#include <string_view>

#include "support/manifest.h"
#include "support/port_protocol.h"

namespace secc::runtime {

/// What the marks in a number may mean, which depends on where it was written.
struct NumberStyle {
  char decimalMark = 0;  ///< With any other mark, `7.000` may be 7000.
  bool allowsComma = false;
  bool isJson = false;  ///< `7e3` is exact.
};

struct ParsedNumber {
  port::Number value = 0;
  bool vanishes = false;  ///< It is not 0, but its nearest real is.
};

/// The value of `type` that `text` gives: exactly that integer, or else the nearest real.
ParsedNumber parseNumber(std::string_view text, const InputDeclaration& type, NumberStyle style);

/// Whether `text` is an integer in some style, of any size.
bool isInteger(std::string_view text);

/// The mark in a number if it cannot be a thousands separator, else 0.
char sureDecimalMark(std::string_view text);

/// Whether `text` is empty, or a word such as `NA`.
bool isMissing(std::string_view text);

}  // namespace secc::runtime
