#pragma once

#include <gmpxx.h>

#include <array>
#include <span>
#include <vector>

#include "runtime/crypto/fixed_width.h"
#include "runtime/crypto/kernels/choice.h"
#include "runtime/crypto/randomiser.h"

namespace secc::runtime {

/// What the primes of a key allow, all of it in constant time but for `decrypt`. Whatever it tells
/// of a ciphertext comes from the plaintext modulo N: an answer modulo one prime gives that prime
/// away. Each call runs on the calling thread, and is most efficient on a multiple of `lanes()`
/// numbers. Safe to share among threads.
class Trapdoor {
 public:
  Trapdoor(const mpz_class& p, const mpz_class& q, const Kernel& kernel = chosenKernel());

  size_t lanes() const { return decrypters_.front().wide().lanes(); }
  const FixedModulus& modulus() const { return modulus_.root; }

  /// Independent, uniform encryptions of 0.
  std::vector<Limbs> freshZeros(size_t count) const;

  /// `zero`·(1 + N·`plaintext`), for a fresh zero. The plaintext lies below N, at any width.
  mpz_class encrypt(const Limbs& plaintext, const Limbs& zero) const;

  /// Plaintexts from 0 to N − 1, at the width of N. Each ciphertext takes two lanes.
  std::vector<Limbs> plaintexts(std::span<const mpz_class> ciphertexts) const;

  /// Plaintexts between -N/2 and N/2, for the key holder's own eyes.
  std::vector<mpz_class> decrypt(std::span<const mpz_class> ciphertexts) const;

 private:
  /// The half of the work that belongs to one prime p, where the other is q. Each result is a sum
  /// of two shares, of which this half's is a multiple of q.
  struct Half {
    Half(const Limbs& own, const Limbs& other, const Kernel& kernel);

    const SquareModulus& prime() const { return randomiser.rings().modulus(); }
    /// From an N-th power modulo p².
    Limbs zeroShare(const Limbs& power) const;
    /// From a ciphertext raised to p − 1 modulo p².
    Limbs plaintextShare(Limbs power) const;

    Randomiser randomiser;
    Limbs otherPrime;
    Limbs otherSquare;
    Limbs zeroScale;       ///< 1/q² modulo p².
    Limbs plaintextScale;  ///< -1/q² modulo p.
  };

  SquareModulus modulus_;
  std::array<Half, 2> halves_;
  /// Taken in turn, their lanes alternate between p² and q².
  std::vector<Rings> decrypters_;
};

}  // namespace secc::runtime
