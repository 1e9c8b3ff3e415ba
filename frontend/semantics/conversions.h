#pragma once

#include <string>

#include "frontend/semantics/context.h"

/// C's conversions. Each passes a null on silently, and gives null after it reports an error.
namespace secc::frontend {

/// Reads an object, or lets an array decay. A `void` expression is an error.
ExpressionPtr toValue(ExpressionPtr expression, Context& context);

/// The type that an object's value has: `int` for a narrow bit-field.
Type typeOfValueIn(const Expression& object);

/// Converts an integer value to another integer type.
ExpressionPtr convert(ExpressionPtr value, const Type& type);

/// The `bool` that says whether a scalar value is not zero.
ExpressionPtr toCondition(ExpressionPtr value, Context& context);

/// Checks that a value is an integer, and promotes it. `role` names it in the message.
ExpressionPtr toPromotedInteger(ExpressionPtr value, const std::string& role, Context& context);

/// Converts a value as assignment does. `target` names its destination in the message.
/// A pointer keeps its type, so that the IR can tell which qualifiers it gains.
ExpressionPtr convertForAssignment(ExpressionPtr value, const Type& type, const std::string& target,
                                   Context& context);

ExpressionPtr convertForCast(ExpressionPtr operand, const Type& type, Location location,
                             Context& context);

/// Makes a pointer value point to the elements of `type`.
/// It gains no qualifier.
ExpressionPtr castPointer(ExpressionPtr pointer, const Type& type);

/// `pointer ? (type)&pointer->first : 0`, for the first field at any depth that suits `type`.
ExpressionPtr toLeadingField(ExpressionPtr pointer, const Type& type, Context& context);

/// The pointer that a `void *` was just made from, or else the `void *`.
ExpressionPtr withoutErasure(ExpressionPtr pointer);

/// `0` or `NULL`.
bool isNullConstant(const Expression& value);

}  // namespace secc::frontend
