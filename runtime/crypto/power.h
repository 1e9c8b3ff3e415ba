#pragma once

#include <gmpxx.h>

#include <memory>
#include <span>

#include "runtime/crypto/fixed_width.h"

namespace secc::runtime {

/// The map x → x^e modulo M², for one odd M and one e > 0, in constant time. Every costly step of
/// Paillier's scheme has this shape. Safe to share among threads.
class Power {
 public:
  virtual ~Power() = default;

  /// How many numbers it raises in the time of one.
  virtual size_t lanes() const = 0;

  /// Replaces each number, which has the width of M² and lies below it, by its power.
  virtual void raise(std::span<Limbs> numbers) const = 0;
};

/// On OpenSSL, for any processor.
std::unique_ptr<Power> makePortablePower(const mpz_class& root, const mpz_class& exponent);

/// On the 52-bit vector multiplier of AVX-512, or null if this processor has none.
std::unique_ptr<Power> makeVectorPower(const mpz_class& root, const mpz_class& exponent);

/// The faster of the two.
std::unique_ptr<Power> makePower(const mpz_class& root, const mpz_class& exponent);

}  // namespace secc::runtime
