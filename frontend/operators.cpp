#include "frontend/operators.h"

#include <algorithm>
#include <array>
#include <functional>

namespace secc::frontend {
namespace {

/// It holds a value of any `IntegerFormat` exactly, so no operation need know of signedness.
using Exact = __int128;

template <typename Operation>
Exact apply(Exact left, Exact right) {
  return Operation()(left, right);
}

struct Entry {
  Operator op;
  std::string_view spelling;
  int precedence;
  Exact (*apply)(Exact, Exact);
};

constexpr auto kOperators = std::to_array<Entry>({
    {Operator::Multiply, "*", 10, apply<std::multiplies<unsigned __int128>>},
    {Operator::Divide, "/", 10, apply<std::divides<>>},
    {Operator::Remainder, "%", 10, apply<std::modulus<>>},
    {Operator::Add, "+", 9, apply<std::plus<>>},
    {Operator::Subtract, "-", 9, apply<std::minus<>>},
    {Operator::ShiftLeft, "<<", 8, [](Exact left, Exact right) { return left << right; }},
    {Operator::ShiftRight, ">>", 8, [](Exact left, Exact right) { return left >> right; }},
    {Operator::Less, "<", 7, apply<std::less<>>},
    {Operator::Greater, ">", 7, apply<std::greater<>>},
    {Operator::LessOrEqual, "<=", 7, apply<std::less_equal<>>},
    {Operator::GreaterOrEqual, ">=", 7, apply<std::greater_equal<>>},
    {Operator::Equal, "==", 6, apply<std::equal_to<>>},
    {Operator::NotEqual, "!=", 6, apply<std::not_equal_to<>>},
    {Operator::BitAnd, "&", 5, apply<std::bit_and<>>},
    {Operator::BitXor, "^", 4, apply<std::bit_xor<>>},
    {Operator::BitOr, "|", 3, apply<std::bit_or<>>},
    {Operator::LogicalAnd, "&&", 2, apply<std::logical_and<>>},
    {Operator::LogicalOr, "||", 1, apply<std::logical_or<>>},
});

const Entry& entryOf(Operator op) {
  return *std::ranges::find(kOperators, op, &Entry::op);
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
  const auto exact = [&](uint64_t value) {
    return format.isSigned ? Exact{static_cast<int64_t>(value)} : Exact{value};
  };
  return format.convert(static_cast<uint64_t>(entryOf(op).apply(exact(left), exact(right))));
}

}  // namespace secc::frontend
