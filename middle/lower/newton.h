#pragma once

#include "middle/lower/private_arithmetic.h"

namespace secc::middle {

/// Quotients and roots by products and splits, in a number of round trips that grows with the
/// logarithm of the width. Every estimate is too small, so one last test makes the result exact.
/// Checked by: tests/driver/test_quotients.py.
class Newton {
 public:
  struct Normalised {
    Number number;  ///< x times `power`; for x = 0, the least that it can otherwise be.
    Number power;   ///< 2^(step count).
    Number count;   ///< The leading zeros, in whole steps. 0 has as many as 1.
    Number back;    ///< 2^(width / step - 1 - count).
  };

  explicit Newton(Circuit& circuit) : circuit_(circuit), arithmetic_(circuit) {}

  /// Shifts 0 <= x < 2^width to the left, `step` bits at a time: two splits and a product.
  Normalised normalise(const Number& x, unsigned width, unsigned step);

  /// The quotient and the remainder, for x >= 0, d > 0 and a quotient below 2^bits.
  std::pair<Number, Number> divide(const Number& x, const Number& d, unsigned bits);

  /// The square root of x >= 0, rounded down.
  Number root(const Number& x);

 private:
  /// `number` / 2^places.
  struct Fraction {
    Number number;
    unsigned places = 0;
  };

  Bits leadingZeros(const Number& x, unsigned width);
  Number product(const Number& x, const Number& y);
  Number shiftedRight(const Number& x, int places, unsigned width);
  Fraction roundedUp(const Fraction& x, unsigned places);
  Fraction interpolate(const Fraction& x, unsigned degree, double accuracy);
  Fraction inverse(const Fraction& x, unsigned degree, double accuracy);

  Circuit& circuit_;
  PrivateArithmetic arithmetic_;
};

}  // namespace secc::middle
