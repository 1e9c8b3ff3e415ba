#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

/// C's binary operators and integer arithmetic, shared by `#if` and constant expressions.
namespace secc::frontend {

enum class Operator {
  Multiply,
  Divide,
  Remainder,
  Add,
  Subtract,
  ShiftLeft,
  ShiftRight,
  Less,
  Greater,
  LessOrEqual,
  GreaterOrEqual,
  Equal,
  NotEqual,
  BitAnd,
  BitXor,
  BitOr,
  LogicalAnd,
  LogicalOr,
};

std::optional<Operator> operatorSpelled(std::string_view spelling);
std::string_view spellingOf(Operator op);

/// From 1 for `||` upwards.
int precedenceOf(Operator op);

inline bool isComparison(Operator op) {
  return op >= Operator::Less && op <= Operator::NotEqual;
}
inline bool isShift(Operator op) {
  return op == Operator::ShiftLeft || op == Operator::ShiftRight;
}
inline bool isLogical(Operator op) {
  return op == Operator::LogicalAnd || op == Operator::LogicalOr;
}

/// An integer type. Its values are kept in a `uint64_t`, extended by their signedness.
/// A constant of 128 bits has only these 64, and is extended by its sign.
struct IntegerFormat {
  unsigned bits = 0;  ///< 1 for `bool`.
  bool isSigned = false;

  bool operator==(const IntegerFormat&) const = default;

  /// C's conversion to this type.
  uint64_t convert(uint64_t value) const;
};

/// `left op right` in `format`, wrapping. Nothing for a zero divisor or a shift out of range.
std::optional<uint64_t> fold(Operator op, uint64_t left, uint64_t right, IntegerFormat format);

}  // namespace secc::frontend
