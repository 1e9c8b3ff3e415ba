#pragma once

#include <optional>
#include <string_view>

namespace secc {

/// The text of a file under `stdlib/`, such as `include/stdint.h` (C headers), `ceal/open.lib`
/// (libraries for hand-written CEAL) or `routines/multiply.lib` (what compiled programs call).
std::optional<std::string_view> libraryText(std::string_view path);

}  // namespace secc
