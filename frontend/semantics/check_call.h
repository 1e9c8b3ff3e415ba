#pragma once

#include <string_view>

#include "frontend/semantics/context.h"

namespace secc::frontend {

/// The standard library's functions, and `countof`, are built in: they need no declaration, and a
/// program's own function of the same name takes their place.
bool isBuiltinFunction(std::string_view name);

ExpressionPtr checkCall(const ast::Call& call, Location location, Context& context);

}  // namespace secc::frontend
