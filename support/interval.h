#pragma once

#include <gmpxx.h>

#include <algorithm>
#include <optional>

#include "support/numbers.h"

namespace secc {

/// The integers from `low` to `high`; never empty.
struct Interval {
  mpz_class low;
  mpz_class high;

  static Interval ofSigned(unsigned bits) {
    return {-powerOfTwo(bits - 1), powerOfTwo(bits - 1) - 1};
  }
  static Interval ofUnsigned(unsigned bits) { return {0, powerOfTwo(bits) - 1}; }
  static Interval ofType(unsigned bits, bool isSigned) {
    return isSigned ? ofSigned(bits) : ofUnsigned(bits);
  }

  bool isPoint() const { return low == high; }
  bool mayBeNegative() const { return low < 0; }
  bool contains(const Interval& other) const { return low <= other.low && other.high <= high; }
  bool fits(unsigned bits) const { return signedWidth() <= bits; }
  mpz_class magnitude() const { return std::max<mpz_class>(-low, high); }
  unsigned magnitudeBits() const { return bitLength(magnitude()); }

  /// Two members that are congruent modulo 2^bits are equal.
  bool isNarrowerThan(unsigned bits) const { return bitLength(high - low) <= bits; }

  /// The fewest bits that hold every member in two's complement.
  unsigned signedWidth() const { return 1 + bitLength(std::max<mpz_class>(-low - 1, high)); }
  /// The same, but without a sign bit if no member needs one.
  unsigned width() const { return signedWidth() - (mayBeNegative() ? 0 : 1); }

  /// The members of a `bits`-bit type, read as unsigned.
  Interval asUnsigned(unsigned bits) const {
    if (!mayBeNegative()) return *this;
    if (high >= 0) return ofUnsigned(bits);
    return {low + powerOfTwo(bits), high + powerOfTwo(bits)};
  }

  Interval hull(const Interval& other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }

  std::optional<Interval> intersection(const Interval& other) const {
    if (high < other.low || other.high < low) return std::nullopt;
    return Interval{std::max(low, other.low), std::min(high, other.high)};
  }

  /// The common part, or `limit` if there is none.
  Interval clampedTo(const Interval& limit) const { return intersection(limit).value_or(limit); }

  friend Interval operator+(const Interval& a, const Interval& b) {
    return {a.low + b.low, a.high + b.high};
  }

  friend Interval operator-(const Interval& a, const Interval& b) {
    return {a.low - b.high, a.high - b.low};
  }

  friend Interval operator*(const Interval& a, const Interval& b) {
    const auto [low, high] =
        std::minmax<mpz_class>({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    return {low, high};
  }
};

}  // namespace secc
