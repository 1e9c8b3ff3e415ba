#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frontend/preprocess/token.h"
#include "frontend/reporter.h"

/// What `#if` and `#include` need.
namespace secc::frontend {

/// Evaluates the expression of an `#if`, once `defined` and macros are replaced.
/// One that has an error, which is reported, is false.
bool evaluateCondition(std::span<const Token> tokens, Location directive, Reporter& reporter);

struct SourceFile {
  std::string name;  ///< A path, or `<stdio.h>` for one of our headers.
  std::string text;
  bool isLibrary = false;
};

/// Finds and reads the file of the `#include` at `directive`. `spelling` has its quotes or angle
/// brackets. The search goes beside the including file (for quotes), through `directories`, and
/// then through our headers. Gives nothing if it reported an error.
std::optional<SourceFile> readInclude(const std::string& spelling, Location directive,
                                      const std::vector<std::string>& directories,
                                      Reporter& reporter);

/// Whether that search would find a file.
bool hasInclude(const std::string& spelling, Location directive,
                const std::vector<std::string>& directories, const Reporter& reporter);

}  // namespace secc::frontend
