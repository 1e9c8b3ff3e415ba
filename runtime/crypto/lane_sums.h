#pragma once

#include <gmpxx.h>

#include <span>
#include <vector>

#include "runtime/crypto/paillier.h"
#include "runtime/crypto/randomiser.h"

/// Linear combinations of ciphertexts, laid out over lanes and threads. `PublicKey` has the
/// contracts.
namespace secc::runtime {

/// With a `randomiser`, which must be that of the public key, each pack gets fresh randomness.
std::vector<mpz_class> packAll(const Rings& rings, std::span<const std::vector<PackSlot>> packs,
                               const Randomiser* randomiser);

std::vector<mpz_class> sumAll(const Rings& rings,
                              std::span<const std::vector<WeightedCiphertext>> sums);

}  // namespace secc::runtime
