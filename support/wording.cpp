#include "support/wording.h"

#include <utf8cpp/utf8.h>

#include <algorithm>

namespace secc {

namespace {

/// The length of the UTF-8 character that starts `text`, or 0 if it is malformed or a control.
size_t printableLength(std::string_view text) try {
  const char* end = text.begin();
  const char32_t code = utf8::next(end, text.end());
  return code < ' ' || (code > '~' && code < 0xA0) ? 0 : end - text.begin();
} catch (const utf8::exception&) {
  return 0;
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
