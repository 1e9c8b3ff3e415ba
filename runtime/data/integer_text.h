#pragma once

#include <cstdint>
#include <string_view>

#include "support/manifest.h"

namespace secc::runtime {

/// What the marks in a number may mean, which depends on where it was written.
enum class NumberStyle {
  Json,          ///< `7.000` and `7e0` are 7.
  DecimalPoint,  ///< `7.000` is 7.
  Unknown,       ///< `7.0` is 7, but `7.000` may be 7000.
  Regional,      ///< Likewise, and so with a comma.
};

/// The value that `text` gives to an element of `input`; a `uint64_t` comes as its bit pattern.
/// Refuses what is not exactly an integer of the input's type.
int64_t parseValue(std::string_view text, const InputDeclaration& input, NumberStyle style);

/// Whether `text` is an integer in some style, of any size.
bool isInteger(std::string_view text);

}  // namespace secc::runtime
