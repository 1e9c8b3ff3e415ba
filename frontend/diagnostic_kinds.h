#pragma once

#include "support/diagnostics.h"

/// Every diagnostic of the front end. Each has an entry in `docs/diagnostics.md`, and a program
/// under `tests/programs/errors/`.
namespace secc::frontend {

// Text, preprocessing and syntax.
inline constexpr DiagnosticKind kBadCharacter{"bad-character"};
inline constexpr DiagnosticKind kBadLiteral{"bad-literal"};
inline constexpr DiagnosticKind kBadDirective{"bad-directive"};
inline constexpr DiagnosticKind kBadInclude{"bad-include"};
inline constexpr DiagnosticKind kBadMacro{"bad-macro"};
inline constexpr DiagnosticKind kErrorDirective{"error-directive"};
inline constexpr DiagnosticKind kSyntax{"syntax"};
inline constexpr DiagnosticKind kReservedWord{"reserved-word"};
inline constexpr DiagnosticKind kLimit{"limit"};

// Parts of C that secure C leaves out.
inline constexpr DiagnosticKind kFloatingPoint{"floating-point"};
inline constexpr DiagnosticKind kFunctionPointer{"function-pointer"};
inline constexpr DiagnosticKind kGoto{"goto"};
inline constexpr DiagnosticKind kVariableLengthArray{"variable-length-array"};
inline constexpr DiagnosticKind kDynamicMemory{"dynamic-memory"};
inline constexpr DiagnosticKind kVariadic{"variadic"};
inline constexpr DiagnosticKind kStreamInput{"stream-input"};
inline constexpr DiagnosticKind kPointerCast{"pointer-cast"};
inline constexpr DiagnosticKind kUnsupported{"unsupported"};

// Names and types.
inline constexpr DiagnosticKind kUndeclared{"undeclared"};
inline constexpr DiagnosticKind kRedeclared{"redeclared"};
inline constexpr DiagnosticKind kUndefined{"undefined"};
inline constexpr DiagnosticKind kBadDeclaration{"bad-declaration"};
inline constexpr DiagnosticKind kBadQualifier{"bad-qualifier"};
inline constexpr DiagnosticKind kBadInput{"bad-input"};
inline constexpr DiagnosticKind kBadOutput{"bad-output"};
inline constexpr DiagnosticKind kBadMain{"bad-main"};
inline constexpr DiagnosticKind kBadInitializer{"bad-initializer"};
inline constexpr DiagnosticKind kTypeMismatch{"type-mismatch"};
inline constexpr DiagnosticKind kNotAssignable{"not-assignable"};
inline constexpr DiagnosticKind kNotConstant{"not-constant"};
inline constexpr DiagnosticKind kBadCall{"bad-call"};
inline constexpr DiagnosticKind kBadFormat{"bad-format"};
inline constexpr DiagnosticKind kMisplacedStatement{"misplaced-statement"};
inline constexpr DiagnosticKind kDuplicateCase{"duplicate-case"};
inline constexpr DiagnosticKind kStaticAssert{"static-assert"};

// Warnings.
inline constexpr DiagnosticKind kWarningDirective{"warning-directive", Severity::Warning};
inline constexpr DiagnosticKind kMacroRedefined{"macro-redefined", Severity::Warning};
inline constexpr DiagnosticKind kFormatMismatch{"format-mismatch", Severity::Warning};
inline constexpr DiagnosticKind kMissingReturn{"missing-return", Severity::Warning};
inline constexpr DiagnosticKind kConstantOverflow{"constant-overflow", Severity::Warning};
inline constexpr DiagnosticKind kConstantUnderflow{"constant-underflow", Severity::Warning};
inline constexpr DiagnosticKind kDiscardsConst{"discards-const", Severity::Warning};

}  // namespace secc::frontend
