#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

/// Taking text apart.
namespace secc {

inline bool isSpace(char byte) {
  return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/// Removes and returns the first word of `text`, passing over white space; empty at the end.
inline std::string_view takeWord(std::string_view& text) {
  const char* begin = text.begin();
  while (begin != text.end() && isSpace(*begin)) ++begin;
  const char* end = begin;
  while (end != text.end() && !isSpace(*end)) ++end;
  text = {end, text.end()};
  return {begin, end};
}

/// The same, passing also over comments, which run from `#` to the end of the line.
std::string_view takeWordOutsideComments(std::string_view& text);

/// `text` without blanks (no-break spaces too) at either end.
std::string_view trim(std::string_view text);

/// `text` with its ASCII and Latin-1 letters in lower case.
std::string foldCase(std::string_view text);

inline bool isDigit(char byte) {
  return byte >= '0' && byte <= '9';
}

/// Removes `prefix` from `text` if it is there.
bool consumePrefix(std::string_view& text, std::string_view prefix);

/// The number that all of `text` spells, if it is one of that type.
template <typename Number>
std::optional<Number> numberSpelled(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

}  // namespace secc
