#pragma once

#include <gmpxx.h>

#include <span>
#include <vector>

#include "runtime/crypto/paillier.h"

namespace secc::runtime {

/// constant + Σ weight·plaintext, where the numbers have any sign and size.
struct Combination {
  struct Term {
    const mpz_class* ciphertext = nullptr;
    mpz_class weight;
  };

  std::vector<Term> terms{};
  mpz_class constant{};
};

/// An encryption of each combination, with no new randomness. All terms must be ciphertexts.
std::vector<mpz_class> combine(const PublicKey& key, std::span<const Combination> combinations);

}  // namespace secc::runtime
