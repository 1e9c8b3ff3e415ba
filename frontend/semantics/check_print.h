#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "frontend/semantics/context.h"

namespace secc::frontend {

/// Matches values with the conversions of a `printf` format.
ExpressionPtr checkPrint(std::string_view format, std::vector<ExpressionPtr> values,
                         Location location, Context& context);

}  // namespace secc::frontend
