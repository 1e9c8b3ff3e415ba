#pragma once

#include <string_view>

namespace secc::runtime {

/// What separates the cells of a table: a tab, a semicolon, a comma, a bar, or else a space.
char findDelimiter(std::string_view text);

}  // namespace secc::runtime
