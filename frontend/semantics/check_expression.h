#pragma once

#include <optional>
#include <string>

#include "frontend/semantics/context.h"

/// Each gives null or nothing for an expression with a mistake, which is reported once.
namespace secc::frontend {

/// The result may name an object, or be `void`.
ExpressionPtr checkExpression(const ast::Expression& expression, Context& context);

/// The result is a value.
ExpressionPtr checkValue(const ast::Expression& expression, Context& context);

/// The result is a `bool`.
ExpressionPtr checkCondition(const ast::Expression& expression, Context& context);

/// An integer constant expression. `role` names it in messages.
std::optional<uint64_t> checkConstant(const ast::Expression& expression, const std::string& role,
                                      Context& context);

/// The length of an array object, as a `size_t`.
ExpressionPtr lengthOf(const Expression& array, Location location, Context& context);

}  // namespace secc::frontend
