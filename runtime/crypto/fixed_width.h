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

/// -1/limb modulo 2^64 for an odd limb: the factor of Montgomery's reduction.
mp_limb_t negatedInverse(mp_limb_t limb);

/// a·b, and a + b, at a width that always holds the result.
Limbs product(const Limbs& a, const Limbs& b);
Limbs sum(Limbs a, Limbs b);

/// 1 or 0. The widths must be equal.
mp_limb_t isLess(const Limbs& a, const Limbs& b);

/// `condition` ? a : b, for a condition of 1 or 0. The widths must be equal.
Limbs choose(mp_limb_t condition, Limbs a, Limbs b);

class FixedModulus {
 public:
  struct Division {
    Limbs quotient;
    Limbs remainder;  ///< Of the modulus's width.
  };

  explicit FixedModulus(const mpz_class& modulus) : limbs_(toLimbs(modulus)) {}

  const Limbs& limbs() const { return limbs_; }
  size_t width() const { return limbs_.size(); }

  Division divide(Limbs number) const;
  Limbs reduce(Limbs number) const;
  Limbs multiply(const Limbs& a, const Limbs& b) const { return reduce(product(a, b)); }

 private:
  Limbs limbs_;
};

}  // namespace secc::runtime
