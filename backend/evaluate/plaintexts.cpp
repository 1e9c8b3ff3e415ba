#include "backend/evaluate/plaintexts.h"

#include <array>

#include "support/numbers.h"

namespace secc::backend::evaluator {
namespace {

mpz_class toNumber(const Int256& value) {
  const std::array halves = {value.low, value.high};
  mpz_class number;
  mpz_import(number.get_mpz_t(), halves.size(), -1, sizeof(Uint128), 0, 0, halves.data());
  return signedValue(number, 256);
}

Int256 residueOf(const mpz_class& number) {
  // The digits of the root of 2, so that no power of a small number comes near a multiple of it.
  static const mpz_class modulus = mpz_class(sqrt(powerOfTwo(505))) | 1;
  mpz_class residue = number % modulus;
  if (2 * abs(residue) > modulus) residue -= sgn(residue) * modulus;
  std::array<Uint128, 2> halves = {};
  mpz_export(halves.data(), nullptr, -1, sizeof(Uint128), 0, 0,
             unsignedValue(residue, 256).get_mpz_t());
  return {halves[0], halves[1]};
}

}  // namespace

Int256 reduced(const Int256& value) {
  return residueOf(toNumber(value));
}

Int256 reducedProduct(const Int256& a, const Int256& b) {
  return residueOf(toNumber(a) * toNumber(b));
}

std::string toText(const Int256& value) {
  return toNumber(value).get_str();
}

}  // namespace secc::backend::evaluator
