#pragma once

#include <gmpxx.h>

#include <span>
#include <vector>

/// Arithmetic on secrets. Its time and its memory accesses depend on widths, never on values.
namespace secc::runtime {

/// A natural number of a fixed width, lowest limb first.
using Limbs = std::vector<mp_limb_t>;

/// Conversions, which reveal how many leading limbs are zero. The number must fit the width.
Limbs toLimbs(const mpz_class& number, size_t width);
Limbs toLimbs(const mpz_class& number);
mpz_class toNumber(std::span<const mp_limb_t> limbs);

/// `toNumber` for what was made from secrets but is public, such as a fresh ciphertext.
mpz_class publish(const Limbs& limbs);

/// The bits of a number whose top limb is not zero. A length is public.
unsigned lengthOf(const Limbs& limbs);

/// The `count` ≤ 64 bits from bit `first` on. Beyond the width they are zero.
inline mp_limb_t bitsAt(std::span<const mp_limb_t> limbs, size_t first, unsigned count) {
  const size_t index = first / GMP_NUMB_BITS;
  const mp_limb_t lower = index < limbs.size() ? limbs[index] : 0;
  const __uint128_t upper = index + 1 < limbs.size() ? limbs[index + 1] : 0;
  const auto bits =
      static_cast<mp_limb_t>((upper << GMP_NUMB_BITS | lower) >> first % GMP_NUMB_BITS);
  return bits & GMP_NUMB_MAX >> (GMP_NUMB_BITS - count);
}

/// -1/limb modulo 2^64 for an odd limb: the factor of Montgomery's reduction.
mp_limb_t negatedInverse(mp_limb_t limb);

/// a·b, and a + b, at a width that always holds the result.
Limbs product(std::span<const mp_limb_t> a, std::span<const mp_limb_t> b);
Limbs sum(Limbs a, Limbs b);

/// The even number before an odd one.
Limbs lessOne(Limbs odd);

/// 1 or 0. The widths must be equal.
mp_limb_t isLess(const Limbs& a, const Limbs& b);

/// `condition` ? a : b, for a condition of 1 or 0. The widths must be equal.
Limbs choose(mp_limb_t condition, Limbs a, Limbs b);

/// Division by Barrett's method. The modulus may be secret too, which GMP's division does not
/// allow.
class FixedModulus {
 public:
  struct Division {
    Limbs quotient;
    Limbs remainder;  ///< Of the modulus's width.
  };

  /// The top limb must not be zero.
  explicit FixedModulus(Limbs modulus);
  explicit FixedModulus(const mpz_class& modulus) : FixedModulus(toLimbs(modulus)) {}

  const Limbs& limbs() const { return limbs_; }
  size_t width() const { return limbs_.size(); }

  /// For a number of at most twice the width and two limbs.
  Division divide(Limbs number) const;
  /// For a number of any width.
  Limbs reduce(Limbs number) const;
  Limbs multiply(const Limbs& a, const Limbs& b) const { return reduce(product(a, b)); }
  /// For an odd modulus, and a number coprime to it.
  Limbs invert(Limbs number) const;

 private:
  size_t widestDividend() const { return 2 * width() + 2; }

  Limbs limbs_;
  Limbs reciprocal_;  ///< The quotient of the largest dividend.
};

/// An odd number M above 1, and M².
struct SquareModulus {
  explicit SquareModulus(const Limbs& odd);

  unsigned rootBits;
  FixedModulus root;
  FixedModulus square;
};

}  // namespace secc::runtime
