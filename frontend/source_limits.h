#pragma once

#include <cstddef>
#include <cstdint>

/// What the front end refuses to read. `docs/language.md` lists these for users.
namespace secc::frontend {

/// Of all source files together, each counted as often as it is included.
inline constexpr size_t kMaxSourceBytes = size_t{32} << 20;
inline constexpr size_t kMaxIncludeDepth = 200;
inline constexpr size_t kMaxIncludes = 10'000;

/// In one file, and in the program after preprocessing.
inline constexpr size_t kMaxTokens = 2'000'000;

/// Tokens that macro expansion may copy, plus bytes that `#` and `##` may write.
inline constexpr size_t kMaxExpansionWork = 16'000'000;

/// Macro calls inside the arguments of macro calls.
inline constexpr size_t kMaxMacroNesting = 1'000;

/// Of statements, expressions, declarators and initialisers. Each link of a chain, as in `a + b +
/// c` or `else if`, is one level.
inline constexpr size_t kMaxNesting = 10'000;

/// Arrays, pointers and structs inside one type.
inline constexpr unsigned kMaxTypeDepth = 256;

/// Integers and pointers in a struct, through nested structs; an array counts as one element.
inline constexpr uint64_t kMaxStructLeaves = 4'096;

/// An integer counts as one cell, and a pointer as three.
inline constexpr uint64_t kMaxObjectCells = uint64_t{1} << 24;
inline constexpr uint64_t kMaxProgramCells = uint64_t{1} << 26;

/// Expressions, characters that initialise arrays, and fields that are described or copied: all
/// that a few tokens can ask for many times over.
inline constexpr uint64_t kMaxProgramParts = 3'000'000;

/// Ciphertexts in an image, for the initialisers of private variables.
inline constexpr uint64_t kMaxPrivateConstants = 262'144;

/// A width or a precision in the format of `printf`.
inline constexpr uint64_t kMaxFormatWidth = 65'536;

inline constexpr size_t kMaxErrors = 100;

inline constexpr uint64_t kMaxAlignment = 4096;

}  // namespace secc::frontend
