#include "support/encoding.h"

#include <algorithm>
#include <bit>

#include "support/wording.h"

namespace secc {
namespace {

void appendUtf8(std::string& text, char32_t character) {
  if (character < 0x80) {
    text += static_cast<char>(character);
    return;
  }
  const int continuations = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xff80U >> continuations) | (character >> (6 * continuations)));
  for (int shift = 6 * (continuations - 1); shift >= 0; shift -= 6) {
    text += static_cast<char>(0x80 | ((character >> shift) & 0x3f));
  }
}

std::string fromUtf16(std::string_view bytes, const std::string& name) {
  if (bytes.size() % 2 != 0) throw InputError(name + " is cut off inside a UTF-16 character");
  const size_t high = bytes.starts_with("\xfe\xff") ? 0 : 1;
  const auto unit = [&](size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + high]) << 8 |
           static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::string text;
  for (size_t at = 2; at < bytes.size(); at += 2) {
    char32_t character = unit(at);
    const bool startsPair = (character & 0xfc00) == 0xd800 && at + 2 < bytes.size();
    if (startsPair) {
      at += 2;
      character = 0x10000 + ((character & 0x3ff) << 10 | (unit(at) & 0x3ff));
    }
    appendUtf8(text, character);
  }
  return text;
}

std::string fromLatin1(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) appendUtf8(text, byte);
  return text;
}

bool isUtf8(std::string_view bytes) {
  int pending = 0;
  for (const unsigned char byte : bytes) {
    const int ones = std::countl_one(byte);
    if ((pending > 0) != (ones == 1) || ones > 4) return false;
    pending = pending > 0 ? pending - 1 : std::max(ones - 1, 0);
  }
  return pending == 0;
}

}  // namespace

std::string decodeText(std::string bytes, const std::string& name) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xd0\xcf\x11\xe0")) {
    throw InputError(name + " is a workbook or an archive, not text; save it as CSV");
  }
  if (isUtf16(bytes)) {
    bytes = fromUtf16(bytes, name);
  } else {
    bytes.erase(0, bytes.size() - withoutByteOrderMark(bytes).size());
    if (!isUtf8(bytes)) bytes = fromLatin1(bytes);
  }
  unifyLineEnds(bytes);
  if (const size_t nul = bytes.find('\0'); nul != std::string::npos) {
    const auto line = std::count(bytes.data(), bytes.data() + nul, '\n') + 1;
    throw InputError(placeOf(name, line) + ": this is not a text file: it holds a zero byte");
  }
  return bytes;
}

bool isUtf16(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

std::string_view withoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
  if (isUtf16(text)) throw InputError("the text is UTF-16; save it as UTF-8");
  return text.starts_with(kUtf8Mark) ? text.substr(kUtf8Mark.size()) : text;
}

void unifyLineEnds(std::string& text) {
  size_t size = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[size++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(size);
}

void refuseLoneCarriageReturns(std::string_view text) {
  if (text.find('\n') == std::string_view::npos && text.find('\r') < text.size()) {
    throw InputError("lines end in CR alone; save the text with LF or CRLF line ends");
  }
}

}  // namespace secc
