#pragma once

#include <optional>
#include <string_view>

namespace secc {

/// The text of a file under `stdlib/`, such as `include/stdint.h` (C headers), `ceal/open.lib`
/// (libraries for hand-written CEAL) or `routines/multiply.lib` (what compiled programs call).
std::optional<std::string_view> libraryText(std::string_view path);

/// Labels of the cells in which the embedded G of `routines/g.lib` counts. A program that has them
/// spells the secret key.
inline constexpr const char* kGCallCounterLabel = "_g_calls";
inline constexpr const char* kSignTestCounterLabel = "_sign_tests";

}  // namespace secc
