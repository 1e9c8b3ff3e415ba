#pragma once

#include <gmpxx.h>

/// The bits of exact integers. A library that includes this links GMP.
namespace secc {

inline mpz_class powerOfTwo(unsigned exponent) {
  return mpz_class(1) << exponent;
}

/// The bits of |number|; none for 0.
inline unsigned bitLength(const mpz_class& number) {
  return number == 0 ? 0 : static_cast<unsigned>(mpz_sizeinbase(number.get_mpz_t(), 2));
}

/// The low `bits` bits of `number`, read as unsigned and as signed.
inline mpz_class unsignedValue(const mpz_class& number, unsigned bits) {
  return number & (powerOfTwo(bits) - 1);
}
inline mpz_class signedValue(const mpz_class& number, unsigned bits) {
  return unsignedValue(number + powerOfTwo(bits - 1), bits) - powerOfTwo(bits - 1);
}

}  // namespace secc
