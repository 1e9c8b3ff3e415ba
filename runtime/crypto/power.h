#pragma once

#include <span>
#include <vector>

#include "runtime/crypto/lane_ring.h"

namespace secc::runtime {

/// base^exponent. The lanes take the exponents in turn, and each is below 2^bits.
struct Power {
  Residues base;
  std::vector<Limbs> exponents;
  size_t bits = 0;
};

/// base^(2^shift).
struct ShiftedBase {
  Residues base;
  size_t shift = 0;
};

/// The product of all those, on one chain of squarings (Straus's method, with fixed windows). Its
/// time depends on the `bits` and the shifts alone. `shifted` must be in rising order.
Residues productOfPowers(const LaneRing& ring, std::span<const Power> powers,
                         std::span<const ShiftedBase> shifted = {});

/// Factors of `power`, in rising order, by sliding windows. They are fewer than with fixed ones,
/// but show the exponent, so that must be public, and the same in all lanes.
std::vector<ShiftedBase> factorsOfPublicPower(const LaneRing& ring, const Power& power);

inline Residues raise(const LaneRing& ring, const Power& power) {
  return productOfPowers(ring, {&power, 1});
}

}  // namespace secc::runtime
