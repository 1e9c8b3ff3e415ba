#pragma once

#include <vector>

#include "frontend/semantics/context.h"

/// A pointer to a function points at a cell of that function's own, so it is compared, stored and
/// kept open as any other pointer is. A call through it goes to a dispatcher: a function that tests
/// the pointer against each function of its type whose address the program takes.
namespace secc::frontend {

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
