#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "frontend/operators.h"
#include "frontend/preprocess/token.h"

/// The values of literal tokens. Each function gives nothing if it reported an error.
namespace secc::frontend {

struct IntegerLiteral {
  uint64_t value = 0;
  IntegerFormat format;
  bool hasUnsignedSuffix = false;
  bool isLongLong = false;
};

struct RealLiteral {
  double value = 0;
  std::optional<float> single = {};  ///< If it has the suffix `f`.
};

/// Whether it is a `Number` with a point or an exponent.
bool isRealLiteral(const Token& token);
std::optional<RealLiteral> readReal(const Token& token, Reporter& reporter);

/// Reads a `Number` or a `Character`.
std::optional<IntegerLiteral> readInteger(const Token& token, Reporter& reporter);

/// The bytes between the quotes of a `String` or a `Character`.
std::optional<std::string> readQuoted(const Token& token, Reporter& reporter);

/// The characters of a wide literal whose bytes are `bytes`.
std::optional<std::u32string> widened(const std::string& bytes, const Token& token,
                                      Reporter& reporter);

}  // namespace secc::frontend
