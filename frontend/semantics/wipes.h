#pragma once

#include "frontend/semantics/context.h"

namespace secc::frontend {

/// If a function ends with a loop that fills the bytes behind a `void *` with a constant, makes
/// that loop a `memset`, which works on any type. Ciphers wipe their state in this way:
///
///     volatile uint8_t *bytes = secret;
///     while (size--) *bytes++ = 0;
void turnWipeIntoMemset(Function& function, Context& context);

}  // namespace secc::frontend
