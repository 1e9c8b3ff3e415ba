#pragma once

#include <gmpxx.h>

#include <algorithm>

namespace secc::middle {

inline mpz_class powerOfTwo(unsigned exponent) {
  return mpz_class(1) << exponent;
}

/// The bits of |number|; 0 has none.
inline unsigned bitLength(const mpz_class& number) {
  return number == 0 ? 0 : static_cast<unsigned>(mpz_sizeinbase(number.get_mpz_t(), 2));
}

/// The integers from `low` to `high`, both included.
struct Interval {
  mpz_class low;
  mpz_class high;

  static Interval ofType(unsigned bits, bool isSigned) {
    const mpz_class low = isSigned ? mpz_class(-powerOfTwo(bits - 1)) : mpz_class(0);
    return {low, low + powerOfTwo(bits) - 1};
  }

  bool isWithin(const Interval& outer) const { return low >= outer.low && high <= outer.high; }
  unsigned magnitudeBits() const { return std::max(bitLength(low), bitLength(high)); }

  /// Two members that are congruent modulo 2^bits are equal.
  bool isNarrowerThan(unsigned bits) const { return bitLength(high - low) <= bits; }

  Interval hull(const Interval& other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }

  /// The common part, or `limit` if there is none: such a value is never live.
  Interval clampedTo(const Interval& limit) const {
    if (high < limit.low || low > limit.high) return limit;
    return {std::max(low, limit.low), std::min(high, limit.high)};
  }

  Interval operator+(const Interval& other) const { return {low + other.low, high + other.high}; }
  Interval operator-(const Interval& other) const { return {low - other.high, high - other.low}; }
  Interval operator*(const Interval& other) const {
    const auto [least, most] = std::minmax<mpz_class>(
        {low * other.low, low * other.high, high * other.low, high * other.high});
    return {least, most};
  }
};

}  // namespace secc::middle
