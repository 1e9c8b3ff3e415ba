#pragma once

#include <span>

#include "frontend/preprocess/token.h"

namespace secc::frontend {

/// Evaluates the expression of an `#if`, once `defined` and macros are replaced.
/// One that has an error, which is reported, is false.
bool evaluateCondition(std::span<const Token> tokens, Location directive, Reporter& reporter);

}  // namespace secc::frontend
