#pragma once

#include "frontend/semantics/context.h"

/// Structs and enums: defines one that has a body, and otherwise looks up its tag.
namespace secc::frontend {

Type resolveStruct(const ast::Record& record, Context& context);
Type resolveEnum(const ast::Enumeration& enumeration, Context& context);

/// GNU C lets `enum e;` and `enum e *p;` come before the enum's definition.
void declareForwardEnum(const ast::Declaration& declaration, Context& context);

/// The positions that lead to a field of a struct type. Empty after an error.
std::vector<size_t> findField(const Type& type, const ast::Spelling& name, Context& context);

}  // namespace secc::frontend
