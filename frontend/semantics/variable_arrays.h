#pragma once

#include <vector>

#include "frontend/semantics/context.h"

/// Arrays whose length is set at run time. Each length is kept in a local of its own.
namespace secc::frontend {

/// The locals that a type needs defined, in order. Where a null one is given, it may need none.
using Lengths = std::vector<Variable*>;

Type makeVariableArray(const Type& element, ExpressionPtr length, Lengths& lengths,
                       Context& context);

/// The length of a complete array type.
ExpressionPtr lengthOf(const Type& array, Location location);

/// The `sizeof` of a complete type.
ExpressionPtr bytesOf(const Type& type, Location location);

/// Defines the lengths, and then gives the value of `expression`.
ExpressionPtr afterLengths(const Lengths& lengths, ExpressionPtr expression, Context& context);

/// If the parameter points to variable rows, makes it point to their elements, and sets its
/// `regrouping`. The caller cannot know the lengths, so only the callee can make safe rows.
void passRowsAsElements(Variable& parameter, Lengths lengths, Context& context);

}  // namespace secc::frontend
