#pragma once

#include <cstddef>

/// What the assembler refuses to exceed. `docs/ceal.md` lists these.
namespace secc::assembler {

inline constexpr size_t kMaxSourceMebibytes = 256;  ///< A file counts each time it is included.
inline constexpr size_t kMaxIncludeDepth = 64;
inline constexpr size_t kMaxExpressionDepth = 256;
inline constexpr size_t kMaxArrayCells = 10'000;
inline constexpr size_t kMaxTableTerms = 99;
inline constexpr size_t kMaxMacroDepth = 256;
inline constexpr size_t kMaxMacroCalls = size_t{1} << 23;
inline constexpr size_t kMaxLocalNames = size_t{1} << 23;
inline constexpr size_t kMaxExpandedTerms = size_t{1} << 26;     ///< In all macro bodies.
inline constexpr size_t kMaxSubstitutedTerms = size_t{1} << 18;  ///< In one expression.
inline constexpr size_t kMaxEvaluatedTerms = size_t{1} << 28;    ///< In all macro arguments.

}  // namespace secc::assembler
