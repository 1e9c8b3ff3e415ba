#pragma once

#include <map>

#include "driver/api/secc.h"
#include "frontend/editing.h"
#include "middle/verdicts.h"

/// What an editor asks of a program that is being written. A refused program throws nothing.
namespace secc::api {

using frontend::editorName;

/// The column just after the token at `column` of `line`. Columns count bytes, from 1.
unsigned endOfToken(std::string_view line, unsigned column);

struct Draft {
  std::vector<std::string> paths;
  std::map<std::string, std::string> unsaved;  ///< By `editorName`; it overrules the disk.
  CompileOptions options;
};

struct Review {
  Diagnostics diagnostics;
  /// By `editorName`, each with its first `#include`.
  std::map<std::string, SourceLocation> includes;
};

/// What `check` reports.
Review review(const Draft& draft);

struct Meaning {
  std::string name;
  std::string type;  ///< In backticks, or empty.
  SourceLocation place;
  SourceLocation definition;  ///< Line 0 if it is built in.
  /// None if it is no value, or if errors other than leaks stop the analysis.
  std::vector<middle::Verdict> verdicts;
  Diagnostics sources;
};

/// What the name at `cursor` means, if there is one and the program parses.
std::optional<Meaning> meaningAt(const Draft& draft, const SourceLocation& cursor);

struct DraftCost {
  std::vector<LineCost> lines;
  bool takesOpenInputsAsZero = false;
};

/// What `cost` counts, at most at `-O2`. No lines if the program is refused, has an input of
/// unstated length, faults, or takes more than `maxSteps`.
DraftCost costOfDraft(const Draft& draft, uint64_t maxSteps);

}  // namespace secc::api
