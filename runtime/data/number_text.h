#pragma once

#include <optional>
#include <string_view>

#include "support/image/manifest.h"
#include "support/image/port_protocol.h"

namespace secc::runtime {

/// What the marks in a number may mean, which depends on where it was written.
struct NumberStyle {
  char decimalMark = 0;  ///< With any other mark, `7.000` may be 7000.
  bool allowsComma = false;
  bool isJson = false;     ///< `7e3` is exact.
  bool hasGroups = false;  ///< The other mark is known to separate thousands.
};

struct ParsedNumber {
  port::Number value = 0;
  bool vanishes = false;  ///< It is not 0, but its nearest real is.
};

/// The value of `type` that `text` gives: exactly that integer, or else the nearest real.
ParsedNumber parseNumber(std::string_view text, const InputDeclaration& type, NumberStyle style);

/// The value of a word: `yes` and its like for a `bool`, `inf` and `nan` in floating point, and a
/// constant or its label for an enum.
std::optional<port::Number> valueNamed(std::string_view text, const InputDeclaration& type);

/// Whether a cell is meant as a number, be it a bad one (`$3`, `1O`, `N/A`), and not as a heading.
bool looksLikeValue(std::string_view cell);

/// Whether a list reads as one number in groups of thousands, as `85,000` and `1 234 567` do.
/// `120,500` and `50,100,150` are common lists, and count only if one number `isLikely`.
bool mayBeOneNumber(std::string_view text, bool isLikely = false);

/// Whether `text` is an integer in some style, of any size.
bool isInteger(std::string_view text);

/// The mark in a number if it cannot be a thousands separator, else 0.
char sureDecimalMark(std::string_view text);

/// Whether `text` is empty, or a word such as `NA`.
bool isMissing(std::string_view text);

}  // namespace secc::runtime
