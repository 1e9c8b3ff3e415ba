#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/diagnostics.h"
#include "support/ir/program.h"

namespace secc::frontend {

struct EditorView;

struct Source {
  std::string file;
  std::string text;
};

struct Options {
  std::vector<std::string> defines;  ///< `NAME` or `NAME=VALUE`.
  std::vector<std::string> includeDirectories;
  bool checkOverflow = false;  ///< Make signed overflow and bad shift counts faults.
  bool wraps = false;          ///< Signed `+`, `-` and `*` wrap around, and so never overflow.
  bool needsMain = true;       ///< If not, the sources may be a library, which can only be checked.
  /// The bits after the point of a real, whatever a pragma says; 0 leaves it to the sources.
  unsigned precision = 0;
  bool ignoresRange = false;      ///< A fixed-point real may leave its range with no fault.
  bool ignoresPrecision = false;  ///< Reals are floating point, whatever is said of a precision.
  /// Variables of static storage that are private, whatever is stored in them.
  std::vector<std::string> privateNames{};
  /// Output, `exit` and the result of `main` may depend on private conditions.
  bool hasPrivateOutput = false;
  /// The loops that need a bound. Each takes that of its `loopbound` pragma, or else `bound`.
  std::set<SourceLocation> unboundedLoops{};
  /// Recursive calls, of which at most `bound` are to be active at once.
  std::set<SourceLocation> unboundedCalls{};
  std::optional<uint64_t> bound{};
  EditorView* view = nullptr;  ///< To read and to fill in, for an editor.
};

/// Compiles one or more files of secure C, with C's linkage, to LLVM IR in source form.
/// `hasLoopBounds` learns whether they have a `loopbound` pragma.
/// Gives nothing if it reported an error. The deepest source that it accepts needs 64 MiB of stack.
std::optional<ir::Program> compile(std::vector<Source> sources, const Options& options,
                                   Diagnostics& diagnostics, bool* hasLoopBounds = nullptr);

}  // namespace secc::frontend
