#pragma once

#include "frontend/semantics/context.h"

/// The typing rules of C's operators. Operands are already checked, and may be null.
namespace secc::frontend {

/// `+`, `-`, `~` or `!` on a value.
ExpressionPtr checkUnary(ast::UnaryOperator op, ExpressionPtr operand, Location location,
                         Context& context);

ExpressionPtr checkBinary(Operator op, ExpressionPtr left, ExpressionPtr right, Location location,
                          Context& context);

/// The arms may still be objects, or `void`.
ExpressionPtr checkConditional(Conditional parts, Location location, Context& context);

ExpressionPtr checkAssignment(ExpressionPtr target, ExpressionPtr value, Location location,
                              Context& context);

/// `target op= operand`.
ExpressionPtr checkUpdate(Operator op, ExpressionPtr target, ExpressionPtr operand,
                          bool givesOldValue, Location location, Context& context);

/// `&a[i]`, which is `a + i` and may point just past the end. `a` becomes a `toWidestPointer`.
ExpressionPtr addressOfElement(Subscript element, Location location, Context& context);

/// As `toValue`, but a row of a matrix gives a pointer that may go on into the other rows, as C
/// programs expect of `&m[0][0]` and of `memset(m[0], 0, sizeof m)`.
ExpressionPtr toWidestPointer(ExpressionPtr expression, Context& context);

/// Applies `Flatten` to a pointer to an array.
ExpressionPtr flatten(ExpressionPtr pointer);

/// Whether an expression names an object that outlasts it.
bool isLvalue(const Expression& expression);

/// Checks that a pointer to `element` can be followed or moved.
bool checkPointee(const Type& element, Location location, Context& context);

}  // namespace secc::frontend
