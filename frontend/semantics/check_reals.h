#pragma once

#include "frontend/semantics/call_site.h"

/// The built-in functions from which our headers make reals.
namespace secc::frontend {

/// Whether `name` is one here. Only those that public macros expand to exist outside the headers.
bool isRealBuiltin(std::string_view name, Location location, const Context& context);

ExpressionPtr checkRealBuiltin(CallSite& call);

}  // namespace secc::frontend
