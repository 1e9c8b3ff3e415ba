#pragma once

#include "support/diagnostics.h"

/// The leaks that the middle end refuses. `docs/leaks.md` shows each one.
namespace secc::middle::diagnostic {

inline constexpr DiagnosticKind kLeakAssign{"leak-assign"};
inline constexpr DiagnosticKind kLeakBranch{"leak-branch"};
inline constexpr DiagnosticKind kLeakLoop{"leak-loop"};
inline constexpr DiagnosticKind kLeakRecursion{"leak-recursion"};
inline constexpr DiagnosticKind kLeakAddress{"leak-address"};
inline constexpr DiagnosticKind kPrivateBranch{"private-branch"};

// Warnings, which are in `docs/diagnostics.md`.
inline constexpr DiagnosticKind kRemovedRangeCheck{"removed-range-check", Severity::Warning};

}  // namespace secc::middle::diagnostic
