#include <string>

#include "frontend/operators.h"
#include "frontend/preprocess/directives.h"
#include "frontend/preprocess/literals.h"
#include "frontend/source_limits.h"

namespace secc::frontend {
namespace {

/// All arithmetic in `#if` has 64 bits.
struct Number {
  uint64_t value = 0;
  bool isSigned = true;
};

/// `isLive` is false in an operand that C does not evaluate, where dividing by zero is no error.
class ConditionReader {
 public:
  ConditionReader(std::span<const Token> tokens, Location directive, Reporter& reporter)
      : rest_(tokens), directive_(directive), reporter_(reporter) {}

  bool run() {
    const Number result = conditional(true);
    if (!rest_.empty()) fail("expected an operator");
    return !hasFailed_ && result.value != 0;
  }

 private:
  Number conditional(bool isLive) {
    const Number test = binary(1, isLive);
    if (!take(rest_, "?")) return test;
    descend();
    const Number ifTrue = conditional(isLive && test.value != 0);
    expect(":");
    const Number ifFalse = conditional(isLive && test.value == 0);
    --depth_;
    return {test.value != 0 ? ifTrue.value : ifFalse.value, ifTrue.isSigned && ifFalse.isSigned};
  }

  Number binary(int lowestPrecedence, bool isLive) {
    Number left = unary(isLive);
    while (!rest_.empty()) {
      const std::optional<Operator> op = operatorSpelled(rest_.front().text);
      if (!op || precedenceOf(*op) < lowestPrecedence) break;
      rest_ = rest_.subspan(1);
      const bool isDecided = isLogical(*op) && (left.value != 0) == (op == Operator::LogicalOr);
      const Number right = binary(precedenceOf(*op) + 1, isLive && !isDecided);
      const bool isSigned = left.isSigned && (right.isSigned || isShift(*op));
      const std::optional<uint64_t> value = fold(*op, left.value, right.value, {64, isSigned});
      if (!value && isLive) fail(isShift(*op) ? "shift count out of range" : "division by zero");
      left = {value.value_or(0), isSigned || isComparison(*op) || isLogical(*op)};
    }
    return left;
  }

  Number unary(bool isLive) {
    descend();
    Number result;
    if (take(rest_, "(")) {
      result = conditional(isLive);
      expect(")");
    } else if (take(rest_, "!")) {
      result.value = unary(isLive).value == 0 ? 1 : 0;
    } else if (take(rest_, "-")) {
      result = unary(isLive);
      result.value = -result.value;
    } else if (take(rest_, "~")) {
      result = unary(isLive);
      result.value = ~result.value;
    } else {
      result = take(rest_, "+") ? unary(isLive) : primary();
    }
    --depth_;
    return result;
  }

  Number primary() {
    const TokenKind kind = rest_.empty() ? TokenKind::Stray : rest_.front().kind;
    if (kind != TokenKind::Word && kind != TokenKind::Number && kind != TokenKind::Character) {
      fail("expected an integer");
      return {};
    }
    const Token& token = rest_.front();
    rest_ = rest_.subspan(1);
    if (kind == TokenKind::Word) return {};
    const std::optional<IntegerLiteral> literal = readInteger(token, reporter_);
    hasFailed_ |= !literal;
    if (!literal) return {};
    const bool fitsSigned = literal->format.isSigned || literal->value <= INT64_MAX;
    return {literal->value, !literal->hasUnsignedSuffix && fitsSigned};
  }

  void expect(std::string_view spelling) {
    if (!take(rest_, spelling)) fail("expected " + code(spelling));
  }

  void descend() {
    if (++depth_ > kMaxNesting) abandonNesting(directive_, reporter_);
  }

  void fail(const std::string& message) {
    if (!hasFailed_) {
      reporter_.report(kBadDirective, rest_.empty() ? directive_ : rest_.front().location,
                       message + " in this condition");
    }
    hasFailed_ = true;
    rest_ = {};
  }

  std::span<const Token> rest_;
  Location directive_;
  Reporter& reporter_;
  size_t depth_ = 0;
  bool hasFailed_ = false;
};

}  // namespace

bool evaluateCondition(std::span<const Token> tokens, Location directive, Reporter& reporter) {
  return ConditionReader(tokens, directive, reporter).run();
}

}  // namespace secc::frontend
