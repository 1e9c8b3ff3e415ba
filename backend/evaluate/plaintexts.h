#pragma once

#include <array>

#include "backend/evaluate/int256.h"
#include "support/image/port_protocol.h"
#include "support/numbers.h"

/// Arithmetic on plaintexts. It is exact up to 2^250, far past any bound. Beyond that it works as a
/// key does, modulo a large odd number: garbage still cancels, and never looks small.
namespace secc::backend::evaluator {

/// Whether |value| < 2^bits.
inline bool isBelow(const Int256& value, unsigned bits) {
  const Int256 size = value.isNegative() ? Int256{} - value : value;
  if (bits < 128) return size.high == 0 && size.low >> bits == 0;
  return bits >= 256 || size.high >> (bits - 128) == 0;
}

inline mpz_class toNumber(const Int256& value) {
  const std::array halves = {value.low, value.high};
  mpz_class number;
  mpz_import(number.get_mpz_t(), halves.size(), -1, sizeof(Uint128), 0, 0, halves.data());
  return signedValue(number, 256);
}

/// Modulo 2^256.
inline Int256 toInt256(const mpz_class& number) {
  std::array<Uint128, 2> halves = {};
  mpz_export(halves.data(), nullptr, -1, sizeof(Uint128), 0, 0,
             unsignedValue(number, 256).get_mpz_t());
  return {halves[0], halves[1]};
}

/// It is rare, and stays out of the evaluator's loop.
[[gnu::noinline]] inline Int256 reducedProduct(const Int256& a, const Int256& b) {
  // The digits of the root of 2, so that no power of a small number comes near a multiple of it.
  static const mpz_class modulus = mpz_class(sqrt(powerOfTwo(505))) | 1;
  mpz_class residue = toNumber(a) * toNumber(b) % modulus;
  if (2 * abs(residue) > modulus) residue -= sgn(residue) * modulus;
  return toInt256(residue);
}

/// For a sum or a difference of two plaintexts.
inline Int256 asPlaintext(const Int256& value) {
  return isBelow(value, 250) ? value : reducedProduct(value, Int256::of(1));
}

inline Int256 plaintextProduct(const Int256& a, const Int256& b) {
  return isBelow(a, 180) && isBelow(b, 70) ? a * b : reducedProduct(a, b);
}

inline Int256 fieldOf(const Int256& value, const port::Field& field) {
  const auto lowered = [](const Int256& number, unsigned places) -> Int256 {
    if (places >= 128) return {number.high >> (places - 128), 0};
    if (places == 0) return number;
    return {number.low >> places | number.high << (128 - places), number.high >> places};
  };
  const Int256 moved = lowered(value, field.first);
  const Int256 mask = lowered(Int256::of(-1), 256 - field.width);
  return {moved.low & mask.low, moved.high & mask.high};
}

}  // namespace secc::backend::evaluator
