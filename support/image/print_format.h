#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

/// The syntax of `printf` formats, for the compiler that checks them and the client that fills
/// them.
namespace secc {

/// `%-8.3ld`, in parts.
struct FormatConversion {
  std::string_view text;  ///< All of it.
  std::string_view flags;
  std::string_view width;                     ///< Digits, `*` or nothing.
  std::optional<std::string_view> precision;  ///< The same, if there is a point.
  std::string_view length;
  char letter = '\0';  ///< None if the format ends first.

  /// Whether it is `d i u x X o` with a length that C has.
  bool isInteger() const;
  /// Whether it is `f e g`, in either case, with a length that C has.
  bool isReal() const;
  /// Whether it is `c` or `s` with no length.
  bool isText() const;
  /// How many bits of an integer it shows.
  unsigned bits() const;
};

/// Plain text, and the conversion that follows it, if any.
struct FormatPiece {
  std::string_view text;
  std::optional<FormatConversion> conversion;
};

std::vector<FormatPiece> splitFormat(std::string_view format);

/// What `printf` sends for a floating-point number, after a precision of 0. The low 64 bits are
/// those of a `double` if the rest is 0. Otherwise they are a sign bit and a whole number of
/// digits, and the rest is this much more than their power of ten.
inline constexpr int kPrintedExponentBias = 400;
inline constexpr unsigned kPrintedFloatBits = 76;

/// A width or a precision: 0 for no digits, and `UINT64_MAX` for `*` or too many.
uint64_t formatAmount(std::string_view amount);

}  // namespace secc
