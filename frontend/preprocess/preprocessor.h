#pragma once

#include <string>
#include <vector>

#include "frontend/frontend.h"
#include "frontend/preprocess/token.h"

namespace secc::frontend {

/// Runs the directives of a source file and expands its macros. The tokens point into `pool`.
std::vector<Token> preprocess(const std::string& file, std::string text, const Options& options,
                              TextPool& pool, Reporter& reporter);

}  // namespace secc::frontend
