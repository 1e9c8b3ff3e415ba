#pragma once

#include <bit>
#include <cstdint>

namespace secc::backend::evaluator {

using Int128 = __int128;
using Uint128 = unsigned __int128;

/// A wrapping 256-bit integer in two's complement: the plaintext of a ciphertext, or the signed
/// value of an open integer or address.
struct Int256 {
  Uint128 low = 0;
  Uint128 high = 0;

  static Int256 of(Int128 value) {
    return {static_cast<Uint128>(value), static_cast<Uint128>(value >> 127)};
  }

  /// The signed value of the low `bits` bits of `value`, for 1 to 128 bits.
  static Int256 wrapped(Uint128 value, unsigned bits) {
    return of(static_cast<Int128>(value << (128 - bits)) >> (128 - bits));
  }

  Int128 asSigned() const { return static_cast<Int128>(low); }
  Uint128 asUnsigned(unsigned bits) const { return low & (~Uint128{0} >> (128 - bits)); }

  bool isZero() const { return (low | high) == 0; }
  bool isNegative() const { return static_cast<Int128>(high) < 0; }
  bool isPositive() const { return !isNegative() && !isZero(); }

  bool operator==(const Int256&) const = default;

  friend Int256 operator+(const Int256& a, const Int256& b) {
    const Uint128 low = a.low + b.low;
    return {low, a.high + b.high + (low < a.low ? 1 : 0)};
  }

  friend Int256 operator-(const Int256& a, const Int256& b) {
    return {a.low - b.low, a.high - b.high - (a.low < b.low ? 1 : 0)};
  }

  friend Int256 operator*(const Int256& a, const Int256& b) {
    const Uint128 a0 = a.asUnsigned(64);
    const Uint128 a1 = a.low >> 64;
    const Uint128 b0 = b.asUnsigned(64);
    const Uint128 b1 = b.low >> 64;
    const auto shifted = [](Uint128 middle) { return Int256{middle << 64, middle >> 64}; };
    return Int256{a0 * b0, a1 * b1 + a.low * b.high + a.high * b.low} + shifted(a0 * b1) +
           shifted(a1 * b0);
  }
};

/// The additions that it takes to multiply by `factor` by doubling and adding.
inline uint64_t additionsToScale(const Int256& factor) {
  if (factor.isZero()) return 0;
  const Int256 size = factor.isNegative() ? Int256{} - factor : factor;
  uint64_t width = 0;
  uint64_t ones = 0;
  unsigned position = 0;
  for (const Uint128 part : {size.low, size.low >> 64, size.high, size.high >> 64}) {
    const auto limb = static_cast<uint64_t>(part);
    if (limb != 0) width = position + std::bit_width(limb);
    ones += std::popcount(limb);
    position += 64;
  }
  return (width - 1) + (ones - 1);
}

}  // namespace secc::backend::evaluator
