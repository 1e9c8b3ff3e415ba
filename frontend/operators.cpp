#include "frontend/operators.h"

#include <algorithm>
#include <array>

namespace secc::frontend {
namespace {

struct Entry {
  Operator op;
  std::string_view spelling;
  int precedence;
};

constexpr auto kOperators = std::to_array<Entry>({
    {Operator::Multiply, "*", 10},
    {Operator::Divide, "/", 10},
    {Operator::Remainder, "%", 10},
    {Operator::Add, "+", 9},
    {Operator::Subtract, "-", 9},
    {Operator::ShiftLeft, "<<", 8},
    {Operator::ShiftRight, ">>", 8},
    {Operator::Less, "<", 7},
    {Operator::Greater, ">", 7},
    {Operator::LessOrEqual, "<=", 7},
    {Operator::GreaterOrEqual, ">=", 7},
    {Operator::Equal, "==", 6},
    {Operator::NotEqual, "!=", 6},
    {Operator::BitAnd, "&", 5},
    {Operator::BitXor, "^", 4},
    {Operator::BitOr, "|", 3},
    {Operator::LogicalAnd, "&&", 2},
    {Operator::LogicalOr, "||", 1},
});

const Entry& entryOf(Operator op) {
  return *std::ranges::find(kOperators, op, &Entry::op);
}

uint64_t divide(uint64_t left, uint64_t right, bool isSigned) {
  if (!isSigned) return left / right;
  if (static_cast<int64_t>(right) == -1) return -left;  // INT64_MIN / -1 would trap.
  return static_cast<int64_t>(left) / static_cast<int64_t>(right);
}

uint64_t apply(Operator op, uint64_t left, uint64_t right, bool isSigned) {
  const auto less = [&](uint64_t a, uint64_t b) {
    return isSigned ? static_cast<int64_t>(a) < static_cast<int64_t>(b) : a < b;
  };
  switch (op) {
    case Operator::Multiply:
      return left * right;
    case Operator::Divide:
      return divide(left, right, isSigned);
    case Operator::Remainder:
      return left - divide(left, right, isSigned) * right;
    case Operator::Add:
      return left + right;
    case Operator::Subtract:
      return left - right;
    case Operator::ShiftLeft:
      return left << right;
    case Operator::ShiftRight:
      return isSigned ? static_cast<int64_t>(left) >> right : left >> right;
    case Operator::Less:
      return less(left, right);
    case Operator::Greater:
      return less(right, left);
    case Operator::LessOrEqual:
      return !less(right, left);
    case Operator::GreaterOrEqual:
      return !less(left, right);
    case Operator::Equal:
      return left == right;
    case Operator::NotEqual:
      return left != right;
    case Operator::BitAnd:
      return left & right;
    case Operator::BitXor:
      return left ^ right;
    case Operator::BitOr:
      return left | right;
    case Operator::LogicalAnd:
      return left != 0 && right != 0;
    case Operator::LogicalOr:
      return left != 0 || right != 0;
  }
  return 0;
}

}  // namespace

std::optional<Operator> operatorSpelled(std::string_view spelling) {
  const auto* found = std::ranges::find(kOperators, spelling, &Entry::spelling);
  if (found == kOperators.end()) return std::nullopt;
  return found->op;
}

std::string_view spellingOf(Operator op) {
  return entryOf(op).spelling;
}

int precedenceOf(Operator op) {
  return entryOf(op).precedence;
}

uint64_t IntegerFormat::convert(uint64_t value) const {
  if (bits == 1) return value != 0 ? 1 : 0;
  const unsigned spare = 64 - std::min(bits, 64U);
  return isSigned ? static_cast<int64_t>(value << spare) >> spare : value << spare >> spare;
}

std::optional<uint64_t> fold(Operator op, uint64_t left, uint64_t right, IntegerFormat format) {
  if ((op == Operator::Divide || op == Operator::Remainder) && right == 0) return std::nullopt;
  if (isShift(op) && right >= format.bits) return std::nullopt;
  return format.convert(apply(op, left, right, format.isSigned));
}

}  // namespace secc::frontend
