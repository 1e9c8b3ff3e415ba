#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "frontend/reporter.h"

/// Names that a C programmer may expect, and what to tell one who uses them.
namespace secc::frontend {

/// `private`, `open`, `input`, `output` and `bound`: keywords only where they could not be names.
bool isSecureWord(std::string_view name);

/// Whether `<__prelude.h>` or `<stdlib.h>` defines this function, with `kPreludePrefix` before it.
/// Of `qsort` it has the loops.
bool isPreludeFunction(std::string_view name);

/// A function of <math.h>. Those have a prelude of their own.
struct MathFunction {
  std::string_view name;  ///< With no `f` or `l` at its end.
  /// Whether it needs <__extended_math.h>, in floating point and in fixed point.
  bool isExtended = false;
  bool isExtendedInFixedPoint = false;
};
std::optional<MathFunction> findMathFunction(std::string_view name);

inline constexpr std::string_view kPreludePrefix = "__secc_";
/// Ends the name of a prelude function that gives only the truth of another.
inline constexpr std::string_view kDiffersSuffix = "_differs";

/// Whether `name` is a keyword, library name or header (as `<math.h>`) that secure C leaves out.
bool isExcluded(std::string_view name);

/// If `name` is a keyword, library name or header (as `<math.h>`) that secure C leaves out,
/// reports it with what to write instead, and gives true.
bool reportIfExcluded(std::string_view name, Location location, Reporter& reporter);

/// Reports an excluded feature with what to write instead. `what` says how the source used it.
/// Gives null, as `Context::fail` does.
std::nullptr_t reportExcluded(const DiagnosticKind& feature, const std::string& what,
                              Location location, Reporter& reporter);

/// Reports a name that nothing declares: as excluded, or with the header that has it.
/// `noun` is what the name was used as.
void reportUndeclared(std::string_view noun, std::string_view name, Location location,
                      Reporter& reporter);

}  // namespace secc::frontend
