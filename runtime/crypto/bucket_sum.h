#pragma once

#include "runtime/crypto/lane_ring.h"
#include "runtime/crypto/paillier.h"

namespace secc::runtime {

/// From so many terms on, `sumInBuckets` is faster than Straus's method.
inline constexpr size_t kFewestTermsForBuckets = 256;

/// An encryption of Σ weight·plaintext, by Pippenger's method. Its addresses follow the weights.
mpz_class sumInBuckets(const LaneRing& ring, std::span<const WeightedCiphertext> terms);

}  // namespace secc::runtime
