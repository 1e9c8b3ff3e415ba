#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frontend/semantics/context.h"

/// The checks of each part of a program, which call each other as its grammar does.
namespace secc::frontend {

// Declarations and statements.

/// Declares names in the present scope, and gives the definitions of the locals among them.
Block checkDeclaration(const ast::Declaration& declaration, Context& context);

void checkFunctionDefinition(const ast::FunctionDefinition& definition, Context& context);

void checkStaticAssertion(const ast::StaticAssertion& assertion, Context& context);

/// The `///` comment of one of the `count` names that `specifiers` declare.
std::string labelOf(const ast::Specifiers& specifiers, const ast::Spelling& name, size_t count,
                    const Context& context);

/// Gives `variable` its initialiser and, if it is an array without one, its length.
/// What a static variable starts with must be known before the program runs.
void checkInitializer(Variable& variable, const ast::Initializer& source, Context& context);

/// Whether every part of an initialiser is an integer constant or a null pointer.
bool isConstant(const Initializer& initializer);

/// Checks the body of `context.function`, in the scope of its parameters.
Block checkFunctionBody(const ast::Block& body, Context& context);

// Expressions. Each check gives null or nothing after a mistake, which is reported once.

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

/// The standard library's functions, and `countof`, are built in: they need no declaration, and a
/// program's own function of the same name takes their place.
bool isBuiltinFunction(std::string_view name);

ExpressionPtr checkCall(const ast::Call& call, Location location, Context& context);

// The typing rules of C's operators. Operands are already checked, and may be null.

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

// A pointer to a function points at a cell of that function's own, so it is compared, stored and
// kept open as any other pointer is. A call through it goes to a dispatcher: a function that tests
// the pointer against each function of its type whose address the program takes.

/// What the name of a function means outside a call.
ExpressionPtr addressOfFunction(Function& function, Location location, Context& context);

/// The function that `pointer` is the address of, if it plainly is one's.
Function* designatedFunction(const Expression& pointer);

/// A call of what `pointer` points to. Operands are checked, and none is null.
ExpressionPtr checkIndirectCall(ExpressionPtr pointer, std::vector<ExpressionPtr> arguments,
                                Location location, Context& context);

/// Gives each dispatcher its body, once it is known what the program reaches.
void defineDispatchers(Context& context);

}  // namespace secc::frontend
