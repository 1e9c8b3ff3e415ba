#pragma once

#include <vector>

#include "middle/lower/circuit.h"
#include "support/interval.h"

namespace secc::middle {

/// A plaintext, and bounds that hold when it is live. Nothing wraps.
struct Number {
  Form form;
  Interval bounds;

  static Number constant(const mpz_class& value) { return {Form(value), {value, value}}; }
  static Number bit(const Form& form) {
    return form.isConstant() ? constant(form.constant()) : Number{form, {0, 1}};
  }

  Number operator+(const Number& other) const { return {form + other.form, bounds + other.bounds}; }
  Number operator-(const Number& other) const { return {form - other.form, bounds - other.bounds}; }
  Number times(const mpz_class& factor) const {
    return {form.times(factor), bounds * Interval{factor, factor}};
  }
};

/// Two's complement, lowest first.
using Bits = std::vector<Form>;

/// Integer arithmetic from additions and G. Each routine states its G calls.
class Arithmetic {
 public:
  struct Division {
    Bits quotient;
    Number remainder;
  };

  explicit Arithmetic(Circuit& circuit) : circuit_(circuit) {}

  /// The bits `x > 0` (1) and `x == 0` (2); fewer if the bounds tell.
  Form isPositive(const Number& x);
  Form isZero(const Number& x);

  /// `bit ? x : y`, as y + G(bit, x - y): 1.
  Form choose(const Form& bit, const Form& x, const Form& y);
  Number choose(const Form& bit, const Number& x, const Number& y);

  /// `bit ? -x : x`: 1.
  Number negateIf(const Form& bit, const Number& x);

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
  /// is used.
  Division divide(const Number& x, const Number& d);

  /// The or of two bits: 1. Their and is `Circuit::gate`.
  Form either(const Form& first, const Form& second);

  /// The exclusive or of n bits: log2(n), rounded down.
  Form parity(const Bits& bits);

 private:
  Form differs(const Form& first, const Form& second);

  Circuit& circuit_;
};

}  // namespace secc::middle
