#include "runtime/crypto/random.h"

#include <sodium/randombytes.h>

#include "support/error.h"
#include "support/numbers.h"

namespace secc::runtime {

Limbs randomLimbs(size_t width) {
  Limbs limbs(width);
  if (width != 0) randombytes_buf(limbs.data(), width * sizeof(mp_limb_t));
  return limbs;
}

mpz_class randomBits(size_t bits) {
  const Limbs limbs = randomLimbs((bits + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS);
  return toNumber(limbs) >> (limbs.size() * GMP_NUMB_BITS - bits);
}

mpz_class randomNonZeroBelow(const mpz_class& limit) {
  ensure(limit > 1, "there is a non-zero number below the limit");
  while (true) {
    mpz_class number = randomBits(bitLength(limit));
    if (number != 0 && number < limit) return number;
  }
}

}  // namespace secc::runtime
