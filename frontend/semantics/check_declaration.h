#pragma once

#include "frontend/semantics/context.h"

namespace secc::frontend {

/// Declares names in the present scope, and gives the definitions of the locals among them.
Block checkDeclaration(const ast::Declaration& declaration, Context& context);

void checkFunctionDefinition(const ast::FunctionDefinition& definition, Context& context);

void checkStaticAssertion(const ast::StaticAssertion& assertion, Context& context);

/// The `///` comment of one of the `count` names that `specifiers` declare.
std::string labelOf(const ast::Specifiers& specifiers, const ast::Spelling& name, size_t count,
                    const Context& context);

}  // namespace secc::frontend
