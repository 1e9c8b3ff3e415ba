#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/diagnostics.h"
#include "support/ir/program.h"

namespace secc::frontend {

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
};

/// Compiles one or more files of secure C, with C's linkage, to LLVM IR in source form.
/// Gives nothing if it reported an error. The deepest source that it accepts needs 64 MiB of stack.
std::optional<ir::Program> compile(std::vector<Source> sources, const Options& options,
                                   Diagnostics& diagnostics);

}  // namespace secc::frontend
