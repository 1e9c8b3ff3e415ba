#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "support/error.h"

/// The pieces that messages are made of.
namespace secc {

/// `text` with `?` for controls and for bytes that are not UTF-8, cut after `most` characters.
std::string printable(std::string_view text, size_t most = std::string_view::npos);

/// The same, short and in backticks.
std::string quote(std::string_view text);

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

}  // namespace secc
