#include "runtime/crypto/fixed_width.h"

#include <algorithm>
#include <utility>

#include "runtime/crypto/declassify.h"
#include "support/error.h"

namespace secc::runtime {
namespace {

mp_size_t sizeOf(std::span<const mp_limb_t> limbs) {
  return static_cast<mp_size_t>(limbs.size());
}

/// Takes `modulus` off `number`, which is one limb wider, if it fits. Returns 1 if it did, else 0.
mp_limb_t takeOff(Limbs& number, const Limbs& modulus) {
  const mp_size_t size = sizeOf(modulus);
  number.back() -= mpn_sub_n(number.data(), number.data(), modulus.data(), size);
  const mp_limb_t wasLess = number.back() >> (GMP_NUMB_BITS - 1);
  number.back() += mpn_cnd_add_n(wasLess, number.data(), number.data(), modulus.data(), size);
  return wasLess ^ 1;
}

/// a / b, which must have at most `bits` bits; b·2^bits must be at most 2^63. The processor's own
/// division takes a time that depends on its operands.
mp_limb_t shortQuotient(mp_limb_t a, mp_limb_t b, unsigned bits) {
  mp_limb_t quotient = 0;
  while (bits-- > 0) {
    const mp_limb_t fits = ((a - (b << bits)) >> (GMP_NUMB_BITS - 1)) ^ 1;
    a -= (b << bits) & -fits;
    quotient |= fits << bits;
  }
  return quotient;
}

Limbs squareOf(const Limbs& number, unsigned bits) {
  Limbs square = product(number, number);
  square.resize((2 * bits + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS);
  return square;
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

mpz_class publish(const Limbs& limbs) {
  const Limbs copy(limbs.begin(), limbs.end());  // The original stays secret.
  declassify(std::span(copy));
  return toNumber(copy);
}

unsigned lengthOf(const Limbs& limbs) {
  unsigned bits = limbs.size() * GMP_NUMB_BITS - __builtin_clzl(limbs.back());
  declassify(std::span(&bits, 1));  // Widths, and so times, follow from it.
  return bits;
}

mp_limb_t negatedInverse(mp_limb_t limb) {
  // An odd number is its own inverse modulo 8, and each Newton step doubles the good bits.
  mp_limb_t inverse = limb;
  for (int goodBits = 3; goodBits < GMP_NUMB_BITS; goodBits *= 2) inverse *= 2 - limb * inverse;
  return -inverse;
}

Limbs product(std::span<const mp_limb_t> a, std::span<const mp_limb_t> b) {
  const auto wide = a.size() < b.size() ? b : a;
  const auto narrow = a.size() < b.size() ? a : b;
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

Limbs lessOne(Limbs odd) {
  odd.front() ^= 1;
  return odd;
}

// Not GMP's subtraction, since Valgrind loses track of a secret in the carry that it returns.
mp_limb_t isLess(const Limbs& a, const Limbs& b) {
  ensure(a.size() == b.size(), "compared numbers have one width");
  mp_limb_t borrow = 0;
  for (size_t index = 0; index < a.size(); ++index) {
    const mp_limb_t difference = a[index] - b[index] - borrow;
    borrow =
        ((~a[index] & b[index]) | (~(a[index] ^ b[index]) & difference)) >> (GMP_NUMB_BITS - 1);
  }
  return borrow;
}

Limbs choose(mp_limb_t condition, Limbs a, Limbs b) {
  ensure(a.size() == b.size(), "alternatives have one width");
  mpn_cnd_swap(condition, a.data(), b.data(), sizeOf(a));
  return b;
}

// Long division of a dividend that is all ones. Each digit is estimated from the top 64 bits of the
// remainder and of the modulus, and is at most 1 too small.
FixedModulus::FixedModulus(Limbs modulus)
    : limbs_(std::move(modulus)), reciprocal_(widestDividend() - width() + 1) {
  constexpr unsigned kDigitBits = 16;
  Limbs remainder(width() - 1, GMP_NUMB_MAX);
  remainder.resize(width() + 1);
  const size_t length = lengthOf(limbs_);
  const size_t low = length - std::min<size_t>(length, GMP_NUMB_BITS - kDigitBits - 1);
  const mp_limb_t top = bitsAt(limbs_, low, GMP_NUMB_BITS) + (low == 0 ? 0 : 1);
  for (size_t bit = reciprocal_.size() * GMP_NUMB_BITS; bit != 0;) {
    mpn_lshift(remainder.data(), remainder.data(), sizeOf(remainder), kDigitBits);
    remainder.front() |= (1U << kDigitBits) - 1;
    mp_limb_t digit = shortQuotient(bitsAt(remainder, low, GMP_NUMB_BITS), top, kDigitBits);
    remainder.back() -= mpn_submul_1(remainder.data(), limbs_.data(), sizeOf(limbs_), digit);
    digit += takeOff(remainder, limbs_);
    bit -= kDigitBits;
    reciprocal_[bit / GMP_NUMB_BITS] |= digit << bit % GMP_NUMB_BITS;
  }
}

FixedModulus::Division FixedModulus::divide(Limbs number) const {
  ensure(number.size() <= widestDividend(), "a dividend is no wider than the reciprocal allows");
  number.resize(std::max(number.size(), width()));
  const size_t size = number.size() - width() + 1;
  Limbs quotient = product(std::span(number).last(size), std::span(reciprocal_).last(size));
  quotient.erase(quotient.begin(), quotient.begin() + static_cast<ptrdiff_t>(size));

  // That estimate is at most 2 too small.
  number.resize(width() + 1);
  mpn_sub_n(number.data(), number.data(), product(quotient, limbs_).data(), sizeOf(number));
  Limbs shortfall(size);
  for (int step = 0; step < 2; ++step) shortfall.front() += takeOff(number, limbs_);
  mpn_add_n(quotient.data(), quotient.data(), shortfall.data(), sizeOf(quotient));
  number.pop_back();
  return {std::move(quotient), std::move(number)};
}

Limbs FixedModulus::reduce(Limbs number) const {
  while (number.size() > widestDividend()) {
    const auto top = number.end() - static_cast<ptrdiff_t>(widestDividend());
    const Limbs remainder = divide({top, number.end()}).remainder;
    number.erase(std::ranges::copy(remainder, top).out, number.end());
  }
  return divide(std::move(number)).remainder;
}

Limbs FixedModulus::invert(Limbs number) const {
  number = reduce(std::move(number));
  Limbs inverse(width());
  Limbs scratch(mpn_sec_invert_itch(sizeOf(limbs_)));
  mpn_sec_invert(inverse.data(), number.data(), limbs_.data(), sizeOf(limbs_),
                 2 * width() * GMP_NUMB_BITS, scratch.data());
  return inverse;
}

SquareModulus::SquareModulus(const Limbs& odd)
    : rootBits(lengthOf(odd)), root(odd), square(squareOf(odd, rootBits)) {}

}  // namespace secc::runtime
