#include "runtime/image/words.h"

#include <algorithm>

#include "support/error.h"

namespace secc::runtime {
namespace {

bool isSpace(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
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

std::string quote(std::string_view text) {
  constexpr size_t kShown = 40;
  std::string shown(text.substr(0, kShown));
  std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return "`" + shown + (text.size() > kShown ? "...`" : "`");
}

}  // namespace secc::runtime
