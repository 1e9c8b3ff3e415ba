#pragma once

#include <vector>

#include "middle/lower/circuit.h"
#include "support/interval.h"

namespace secc::middle {

/// A plaintext, and bounds that hold when it is live. Nothing wraps.
struct Number {
  AffineExpr form;
  Interval bounds;

  static Number constant(const mpz_class& value) { return {AffineExpr(value), {value, value}}; }
  static Number bit(const AffineExpr& form) {
    return form.isConstant() ? constant(form.constant()) : Number{form, {0, 1}};
  }

  Number operator+(const Number& other) const { return {form + other.form, bounds + other.bounds}; }
  Number operator-(const Number& other) const { return {form - other.form, bounds - other.bounds}; }
  Number times(const mpz_class& factor) const {
    return {form.times(factor), bounds * Interval{factor, factor}};
  }
};

/// Two's complement, lowest first.
using Bits = std::vector<AffineExpr>;

/// Integer arithmetic from additions and G. Each routine states its G calls; where the target
/// has a split, `reduce` and `decompose` take one of those instead.
class PrivateArithmetic {
 public:
  struct Division {
    Bits quotient;
    Number remainder;
  };

  explicit PrivateArithmetic(Circuit& circuit) : circuit_(circuit) {}

  /// The same number, which its construction keeps inside `bounds`: 0.
  Number within(const Number& x, const Interval& bounds);

  /// The bits `x > 0` (1) and `x == 0` (2); fewer if the bounds tell.
  AffineExpr isPositive(const Number& x);
  AffineExpr isZero(const Number& x);

  /// `bit ? x : y`, as y + G(bit, x - y): 1.
  AffineExpr choose(const AffineExpr& bit, const AffineExpr& x, const AffineExpr& y);
  Number choose(const AffineExpr& bit, const Number& x, const Number& y);

  /// `bit ? x : y`, as y + G(bit, x - known), where `bit` implies that y is `known`: 1.
  AffineExpr update(const AffineExpr& bit, const AffineExpr& x, const AffineExpr& y,
                    const AffineExpr& known);

  /// `bit ? -x : x`: 1.
  Number negateIf(const AffineExpr& bit, const Number& x);

  /// x modulo 2^width, in the signed or the unsigned range: 1 for each bit too many.
  Number reduce(const Number& x, unsigned width, bool isSigned);

  /// The `count` low bits of x: 1 for each bit of x but the last. Calls on one x share their work.
  Bits decompose(const Number& x, unsigned count);

  /// The number that `bits` spell, times y: 1 for each bit, and none for an open y.
  Number multiply(Bits bits, bool isSigned, const Number& y);
  Number compose(const Bits& bits, bool isSigned) {
    return multiply(bits, isSigned, Number::constant(1));
  }

  /// For x >= 0 and d > 0: 2 for each bit of the quotient, or 1 if d is open or only the remainder
  /// is used. The quotient is promised to have at most `mostBits`.
  Division divide(const Number& x, const Number& d, unsigned mostBits = ~0U);

  /// Bits `first` to `first + width` of x, as an unsigned number: one field of a split, at most.
  Number field(const Number& x, unsigned first, unsigned width);

  /// x / d rounded towards 0, for d > 0: one field, and 1 if x may be negative.
  Number divideByConstant(const Number& x, const mpz_class& d);

  /// The quotient and the remainder of x >= 0 by an open d > 0, given 2^n / d rounded down for the
  /// n bits of x: one field, then 1.
  std::pair<Number, Number> divideByReciprocal(const Number& x, const Number& d,
                                               const AffineExpr& reciprocal);

  /// The and of two bits, or their or: one field if both are private.
  AffineExpr carry(const AffineExpr& first, const AffineExpr& second, bool isOr);

  /// The or of two bits: 1. Their and is `Circuit::gate`.
  AffineExpr either(const AffineExpr& first, const AffineExpr& second);

  /// The exclusive or of n bits: log2(n), rounded down.
  AffineExpr parity(const Bits& bits);

  /// The exclusive or of `bits` and `ands`: one field, and one for each and but the first.
  using Pairs = std::vector<std::pair<AffineExpr, AffineExpr>>;
  AffineExpr parityOfSum(Bits bits, Pairs ands);

 private:
  bool splits() const { return circuit_.target().hasProductAndSplit; }
  Bits takeCarry(Pairs& ands) const;
  void joinFields(Bits& bits, size_t count);
  AffineExpr differs(const AffineExpr& first, const AffineExpr& second);

  Circuit& circuit_;
};

}  // namespace secc::middle
