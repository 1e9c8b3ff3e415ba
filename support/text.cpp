#include "support/text.h"

#include <algorithm>
#include <array>

namespace secc {
namespace {

constexpr std::array<std::string_view, 4> kBlanks = {" ", "\t", "\u00a0", "\u202f"};

}  // namespace

std::string_view takeWordOutsideComments(std::string_view& text) {
  while (true) {
    const std::string_view word = takeWord(text);
    const size_t comment = word.find('#');
    if (comment == std::string_view::npos) return word;
    text.remove_prefix(std::min(text.find('\n'), text.size()));
    if (comment != 0) return word.substr(0, comment);
  }
}

std::string_view trim(std::string_view text) {
  const auto isVisibleAscii = [](char byte) { return byte > ' ' && byte <= '~'; };
  if (text.empty() || (isVisibleAscii(text.front()) && isVisibleAscii(text.back()))) return text;
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : kBlanks) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return text;
}

std::string foldCase(std::string_view text) {
  std::string folded(text);
  for (size_t at = 0; at < folded.size(); ++at) {
    const auto byte = static_cast<unsigned char>(folded[at]);
    const bool isAccentedCapital = at > 0 && folded[at - 1] == '\xc3' && byte < 0x9f;
    if ((byte >= 'A' && byte <= 'Z') || isAccentedCapital) folded[at] |= 0x20;
  }
  return folded;
}

bool consumePrefix(std::string_view& text, std::string_view prefix) {
  // Most texts differ in their first byte, so a loop beats a call of `memcmp`.
  if (std::ranges::mismatch(prefix, text).in1 != prefix.end()) return false;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace secc
