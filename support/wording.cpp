#include "support/wording.h"

#include <algorithm>
#include <array>
#include <bit>

namespace secc {

namespace {

/// The length of the UTF-8 character that starts `text`, or 0 if it is malformed or a control.
size_t printableLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<size_t>(std::countl_one(lead));
  if (length == 0) return lead >= ' ' && lead <= '~' ? 1 : 0;
  if (length == 1 || length > 4 || length > text.size()) return 0;

  char32_t code = lead & (0x7FU >> length);
  for (const unsigned char byte : text.substr(1, length - 1)) {
    if (std::countl_one(byte) != 1) return 0;
    code = code << 6 | (byte & 0x3FU);
  }
  constexpr std::array<char32_t, 3> kLeastCode = {0xA0, 0x800, 0x10000};  // For lengths 2 to 4.
  const bool isSurrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= kLeastCode[length - 2] && code <= 0x10FFFF && !isSurrogate ? length : 0;
}

}  // namespace

std::string printable(std::string_view text, size_t most) {
  std::string shown;
  for (size_t count = 0; count < most && !text.empty(); ++count) {
    const size_t length = printableLength(text);
    shown += length == 0 ? "?" : text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return shown + (text.empty() ? "" : "...");
}

std::string quote(std::string_view text) {
  constexpr size_t kShownCharacters = 40;
  return "`" + printable(text, kShownCharacters) + "`";
}

std::string listed(std::span<const std::string> items) {
  constexpr size_t kLongestList = 20;
  std::string text;
  for (size_t index = 0; index < items.size(); ++index) {
    if (index == kLongestList)
      return text + " and " + std::to_string(items.size() - index) + " more";
    if (index > 0) text += index + 1 == items.size() ? " and " : ", ";
    text += items[index];
  }
  return text;
}

std::string placeOf(const std::string& file, size_t line) {
  return file + ":" + std::to_string(line);
}

std::string counted(size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string hexOf(unsigned char byte) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  return {kDigits[byte >> 4], kDigits[byte & 0xf]};
}

}  // namespace secc
