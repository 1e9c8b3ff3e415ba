#pragma once

#include <map>
#include <string>
#include <vector>

#include "frontend/frontend.h"
#include "frontend/preprocess/token.h"

namespace secc::frontend {

/// The name of a text that the compiler writes itself, and that counts as one of our headers.
inline constexpr const char* kPreludeFile = "<__definitions.h>";

/// What the sources of a program ask for together.
struct Pragmas {
  unsigned precision = 0;  ///< 0 if none states it.

  /// One rule of a `#pragma secc input NAME RULE...`.
  struct InputRule {
    Token input;
    Token rule;
  };
  std::vector<InputRule> inputRules;
  /// The most iterations of the loop that starts at each place, by its `loopbound` pragma.
  std::map<SourceLocation, uint64_t> loopBounds;
};

/// Runs the directives of a source file and expands its macros. The tokens point into `pool`.
std::vector<Token> preprocess(const std::string& file, std::string text, const Options& options,
                              Pragmas& pragmas, TextPool& pool, Reporter& reporter);

}  // namespace secc::frontend
