#pragma once

#include <gmpxx.h>

#include <memory>
#include <span>
#include <vector>

#include "runtime/crypto/fixed_width.h"
#include "runtime/crypto/power.h"

namespace secc::runtime {

/// The sign of a plaintext as two flags, each 1 or 0, on which nothing may branch.
struct SecretSign {
  mp_limb_t isPositive = 0;
  mp_limb_t isNegative = 0;
};

/// What the primes of a key allow. Each call runs on the calling thread, and is most efficient on
/// a multiple of `lanes()` numbers. Safe to share among threads.
class Trapdoor {
 public:
  Trapdoor(const mpz_class& p, const mpz_class& q);

  size_t lanes() const { return p_.randomiser->lanes(); }

  /// Uniform encryptions of 0, in constant time.
  std::vector<Limbs> freshZeros(size_t count) const;

  /// `zero`·(1 + N·`plaintext`), in constant time. The plaintext lies below N, at any width.
  mpz_class encrypt(const Limbs& plaintext, const Limbs& zero) const;

  /// Plaintexts from 0 to N − 1, at the width of N, in constant time.
  std::vector<Limbs> plaintexts(std::span<const mpz_class> ciphertexts) const;

  /// The signs of the plaintexts between -N/2 and N/2, in constant time.
  std::vector<SecretSign> signs(std::span<const mpz_class> ciphertexts) const;

  /// `zero`·(`isChosen` ? `ciphertext` : 1), in constant time.
  mpz_class select(mp_limb_t isChosen, const mpz_class& ciphertext, const Limbs& zero) const;

  /// Plaintexts between -N/2 and N/2.
  std::vector<mpz_class> decrypt(std::span<const mpz_class> ciphertexts) const;

 private:
  /// Decryption modulo a divisor M of N, where `order` is φ(M).
  class Decrypter {
   public:
    Decrypter(const mpz_class& divisor, const mpz_class& order, const mpz_class& modulus);
    const FixedModulus& divisor() const { return divisor_; }
    std::vector<Limbs> plaintexts(std::span<const mpz_class> ciphertexts) const;

   private:
    FixedModulus divisor_;
    FixedModulus square_;
    std::unique_ptr<Power> power_;
    Limbs scale_;
  };

  /// The half of the work that belongs to one prime.
  struct Half {
    Half(const mpz_class& own, const mpz_class& other);
    /// This half's share of uniform N-th powers; the two shares add up to them.
    std::vector<Limbs> zeroShares(size_t count) const;

    mpz_class prime;
    Decrypter decrypter;
    std::unique_ptr<Power> randomiser;
    FixedModulus square;
    Limbs otherSquare;
    Limbs otherSquareInverse;  ///< Modulo `square`.
  };

  mpz_class modulus_;
  FixedModulus modulusSquared_;
  Half p_;
  Half q_;
  Limbs qInverse_;  ///< Modulo p.
};

}  // namespace secc::runtime
