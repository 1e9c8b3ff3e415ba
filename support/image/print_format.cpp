#include "support/image/print_format.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "support/text.h"

namespace secc {
namespace {

constexpr auto kLengths =
    std::to_array<std::string_view>({"", "hh", "h", "l", "ll", "j", "z", "t"});

std::string_view takeWhile(std::string_view& text, std::string_view set) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(set));
  text.remove_prefix(taken.size());
  return taken;
}

std::string_view takeAmount(std::string_view& text) {
  return consumePrefix(text, "*") ? "*" : takeWhile(text, "0123456789");
}

/// `format` starts with `%`.
FormatConversion readConversion(std::string_view format) {
  FormatConversion conversion;
  std::string_view rest = format.substr(1);
  conversion.flags = takeWhile(rest, "-+ #0");
  conversion.width = takeAmount(rest);
  if (consumePrefix(rest, ".")) conversion.precision = takeAmount(rest);
  conversion.length = takeWhile(rest, "hljztL");
  if (!rest.empty()) conversion.letter = rest.front();
  conversion.text = format.substr(0, format.size() - rest.size() + 1);
  return conversion;
}

}  // namespace

bool FormatConversion::isInteger() const {
  return std::string_view("diuxXo").find(letter) != std::string_view::npos &&
         std::ranges::find(kLengths, length) != kLengths.end();
}

bool FormatConversion::isReal() const {
  return std::string_view("fFeEgG").find(letter) != std::string_view::npos &&
         (length.empty() || length == "l" || length == "L");
}

bool FormatConversion::isText() const {
  return (letter == 'c' || letter == 's') && length.empty();
}

unsigned FormatConversion::bits() const {
  if (isText() || length == "hh") return 8;
  if (length == "h") return 16;
  return length.empty() ? 32 : 64;
}

std::vector<FormatPiece> splitFormat(std::string_view format) {
  std::vector<FormatPiece> pieces;
  while (!format.empty()) {
    FormatPiece& piece = pieces.emplace_back();
    piece.text = format.substr(0, format.find('%'));
    format.remove_prefix(piece.text.size());
    if (format.empty()) break;
    piece.conversion = readConversion(format);
    format.remove_prefix(piece.conversion->text.size());
  }
  return pieces;
}

uint64_t formatAmount(std::string_view amount) {
  uint64_t value = amount.empty() ? 0 : UINT64_MAX;
  std::from_chars(amount.data(), amount.data() + amount.size(), value);
  return value;
}

}  // namespace secc
