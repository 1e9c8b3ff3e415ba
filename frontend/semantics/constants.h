#pragma once

#include <cstdint>
#include <optional>

#include "frontend/semantics/tree.h"

namespace secc::frontend {

/// The value of an integer constant expression. As C compilers do, it also reads `const` integers
/// with constant initialisers, unless they are private.
std::optional<uint64_t> constantValue(const Expression& expression);

/// The same for a number of either kind, as a real. It is not yet rounded to the precision.
std::optional<double> realValue(const Expression& expression);

/// Whether a scalar value is known before `main` starts: a constant, or the address of a static.
bool isStaticValue(const Expression& expression);

/// The bytes of a string literal, decayed or not, without its terminator. Null for anything else.
const std::string* literalText(const Expression& expression);

/// The bytes from the null pointer to a pointer or an object that is made from it, as in
/// `offsetof`.
std::optional<uint64_t> offsetFromNull(const Expression& place);

}  // namespace secc::frontend
