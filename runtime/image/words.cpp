#include "runtime/image/words.h"

#include <algorithm>
#include <array>
#include <bit>

#include "support/error.h"

namespace secc::runtime {
namespace {

bool isSpace(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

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

std::string_view takeWord(std::string_view& text) {
  const auto* const begin = std::ranges::find_if_not(text, isSpace);
  const auto* const end = std::find_if(begin, text.end(), isSpace);
  text = {end, text.end()};
  return {begin, end};
}

std::string_view takeWordOutsideComments(std::string_view& text) {
  while (true) {
    const std::string_view word = takeWord(text);
    const size_t comment = word.find('#');
    if (comment == std::string_view::npos) return word;
    text.remove_prefix(std::min(text.find('\n'), text.size()));
    if (comment != 0) return word.substr(0, comment);
  }
}

std::string_view withoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw InputError("the text is UTF-16; save it as UTF-8");
  }
  return text.starts_with(kUtf8Mark) ? text.substr(kUtf8Mark.size()) : text;
}

void refuseLoneCarriageReturns(std::string_view text) {
  if (text.find('\n') == std::string_view::npos && text.find('\r') < text.size()) {
    throw InputError("lines end in CR alone; save the text with LF or CRLF line ends");
  }
}

std::string quote(std::string_view text) {
  constexpr size_t kShownCharacters = 40;
  std::string shown = "`";
  for (size_t count = 0; count < kShownCharacters && !text.empty(); ++count) {
    const size_t length = printableLength(text);
    shown += length == 0 ? "?" : text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return shown + (text.empty() ? "`" : "...`");
}

}  // namespace secc::runtime
