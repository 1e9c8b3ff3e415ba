#include "runtime/crypto/fixed_width.h"

#include <algorithm>
#include <utility>

#include "support/error.h"

namespace secc::runtime {
namespace {

mp_size_t sizeOf(const Limbs& limbs) {
  return static_cast<mp_size_t>(limbs.size());
}

}  // namespace

Limbs toLimbs(const mpz_class& number, size_t width) {
  const size_t size = mpz_size(number.get_mpz_t());
  ensure(number >= 0 && size <= width, "a number fits its fixed width");
  Limbs limbs(width);
  std::copy_n(mpz_limbs_read(number.get_mpz_t()), size, limbs.begin());
  return limbs;
}

Limbs toLimbs(const mpz_class& number) {
  return toLimbs(number, std::max<size_t>(1, mpz_size(number.get_mpz_t())));
}

mpz_class toNumber(std::span<const mp_limb_t> limbs) {
  mpz_class number;
  mpz_import(number.get_mpz_t(), limbs.size(), -1, sizeof(mp_limb_t), 0, 0, limbs.data());
  return number;
}

mp_limb_t negatedInverse(mp_limb_t limb) {
  // An odd number is its own inverse modulo 8, and each Newton step doubles the good bits.
  mp_limb_t inverse = limb;
  for (int goodBits = 3; goodBits < GMP_NUMB_BITS; goodBits *= 2) inverse *= 2 - limb * inverse;
  return -inverse;
}

Limbs product(const Limbs& a, const Limbs& b) {
  const Limbs& wide = a.size() < b.size() ? b : a;
  const Limbs& narrow = a.size() < b.size() ? a : b;
  Limbs result(a.size() + b.size());
  Limbs scratch(mpn_sec_mul_itch(sizeOf(wide), sizeOf(narrow)));
  mpn_sec_mul(result.data(), wide.data(), sizeOf(wide), narrow.data(), sizeOf(narrow),
              scratch.data());
  return result;
}

Limbs sum(Limbs a, Limbs b) {
  a.resize(std::max(a.size(), b.size()) + 1);
  b.resize(a.size());
  mpn_add_n(a.data(), a.data(), b.data(), sizeOf(a));
  return a;
}

mp_limb_t isLess(const Limbs& a, const Limbs& b) {
  ensure(a.size() == b.size(), "compared numbers have one width");
  Limbs difference(a.size());
  return mpn_sub_n(difference.data(), a.data(), b.data(), sizeOf(a));
}

Limbs choose(mp_limb_t condition, Limbs a, Limbs b) {
  ensure(a.size() == b.size(), "alternatives have one width");
  mpn_cnd_swap(condition, a.data(), b.data(), sizeOf(a));
  return b;
}

FixedModulus::Division FixedModulus::divide(Limbs number) const {
  number.resize(std::max(number.size(), width()));
  Limbs quotient(number.size() - width() + 1);
  Limbs scratch(mpn_sec_div_qr_itch(sizeOf(number), sizeOf(limbs_)));
  quotient.back() = mpn_sec_div_qr(quotient.data(), number.data(), sizeOf(number), limbs_.data(),
                                   sizeOf(limbs_), scratch.data());
  number.resize(width());
  return {std::move(quotient), std::move(number)};
}

Limbs FixedModulus::reduce(Limbs number) const {
  return divide(std::move(number)).remainder;
}

}  // namespace secc::runtime
