#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "support/error.h"

/// Text as people save it, and the wording of messages about it.
namespace secc::runtime {

/// `bytes` as UTF-8 with LF line ends and no byte-order mark. It reads UTF-8, UTF-16 with a mark,
/// and Latin-1. A file that is not text is refused.
std::string decodeText(std::string bytes, const std::string& name);

/// `text` without blanks (no-break spaces too) at either end.
std::string_view trim(std::string_view text);

/// `text` with its ASCII and Latin-1 letters in lower case.
std::string foldCase(std::string_view text);

inline bool isDigit(char byte) {
  return byte >= '0' && byte <= '9';
}

/// Removes `prefix` from `text` if it is there.
bool consumePrefix(std::string_view& text, std::string_view prefix);

/// `a, b and c`. A long list is cut short.
std::string listed(std::span<const std::string> items);

/// `FILE:LINE`.
std::string placeOf(const std::string& file, size_t line);

/// `1 row`, `2 rows`.
std::string counted(size_t count, std::string_view noun);

/// Two hexadecimal digits.
std::string hexOf(unsigned char byte);

/// Calls `action`, and puts `place` before the message of an `InputError` from it. Where the text
/// of a place is dear to make, `place` may be a function that makes it.
template <typename Place, typename Action>
decltype(auto) withPlace(const Place& place, const Action& action) {
  try {
    return action();
  } catch (const InputError& error) {
    if constexpr (std::is_invocable_v<Place>) {
      throw InputError(place() + ": " + error.what());
    } else {
      throw InputError(std::string(place) + ": " + error.what());
    }
  }
}

}  // namespace secc::runtime
