#pragma once

#include <gmpxx.h>

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "support/error.h"

namespace secc::runtime {

/// An input turned out not to be a unit modulo N².
class NotACiphertext : public InputError {
 public:
  NotACiphertext() : InputError("an input is not a ciphertext under the program's key") {}
};

/// A unit modulo N² in the form of the `ResidueRing` that made it, or else empty.
class Residue {
 public:
  Residue() = default;
  explicit operator bool() const { return limbs_ != nullptr; }

 private:
  friend class ResidueRing;
  explicit Residue(size_t limbs) : limbs_(std::make_unique_for_overwrite<mp_limb_t[]>(limbs)) {}

  std::unique_ptr<mp_limb_t[]> limbs_;
};

/// Arithmetic modulo N², for any N ≥ 2. Safe to share among threads. Its time depends on the
/// values, so it is for public numbers, such as ciphertexts.
///
/// x is kept as two digits below N, with x·R = low + high·N. For an odd N, R is the power of two of
/// Montgomery's reduction modulo N; for an even N it is 1. Since N·N vanishes,
///
///     (a + b·N)·(c + d·N)/R = r + ((a·d + b·c − m)/R)·N,   where a·c + m·N = r·R.
///
/// That takes 5 products of the size of N, and a square 3.5, where Montgomery's method modulo N²
/// takes 8 and 6. Besides, the low digit alone tells whether x is open, and adding a small open
/// value takes linear time.
class ResidueRing {
 public:
  static constexpr size_t kMaxBits = 16384;  ///< Of N.

  explicit ResidueRing(const mpz_class& modulus);

  Residue fromX(const mpz_class& x) const;
  /// For numbers below N². Many take less time each, and use all threads.
  std::vector<Residue> fromX(std::span<const mpz_class> numbers) const;
  mpz_class toX(const Residue& residue) const;
  /// The residue as it lies in memory, for a ring of the same N on a machine of the same kind.
  std::string_view bytesOf(const Residue& x) const;
  Residue fromBytes(std::string_view bytes) const;
  Residue copy(const Residue& residue) const;

  /// Passing one object twice is faster.
  Residue multiply(const Residue& x, const Residue& y) const;

  /// x·(1 + N·m), for m of either sign.
  Residue addOpen(const Residue& x, const mpz_class& m) const;

  /// Throws `NotACiphertext` if x is no unit after all.
  Residue invert(const Residue& x) const;
  /// One inversion, and three multiplications for each further residue.
  std::vector<Residue> invertAll(std::span<const Residue* const> residues) const;

  const Residue& one() const { return one_; }
  bool isOne(const Residue& x) const { return bytesOf(x) == bytesOf(one_); }

  /// Whether x/y is open, that is, x = y modulo N.
  bool differByOpen(const Residue& x, const Residue& y) const;

  /// The t of an open x.
  mpz_class openPart(const Residue& x) const;

 private:
  struct Lanes;

  mpz_class low(const Residue& x) const;
  mpz_class high(const Residue& x) const;
  const mp_limb_t* modulusLimbs() const { return mpz_limbs_read(modulus_.get_mpz_t()); }
  Residue fromDigits(const mpz_class& low, const mpz_class& high) const;
  /// Brings a digit with a `carry` above it below N, and says how many times N that took.
  mp_limb_t takeModulusOff(mp_limb_t* digit, mp_limb_t carry) const;

  /// Both take the double-length sums a·c and a·d + b·c, with a limb to spare, and destroy them.
  void reduceOdd(mp_limb_t* result, mp_limb_t* low, mp_limb_t* high) const;
  void reduceEven(mp_limb_t* result, mp_limb_t* low, mp_limb_t* high) const;
  mp_limb_t divideByRadix(mp_limb_t* result, mp_limb_t* number, mp_limb_t* multiples) const;

  mpz_class modulus_;
  mp_size_t size_;  ///< Limbs in a digit.
  bool isOdd_;
  mp_limb_t reducer_;
  mp_bitcnt_t radixBits_;
  Residue one_;
  Residue radixInverse_;          ///< The digits (1, 0).
  std::shared_ptr<Lanes> lanes_;  ///< Null if no vector kernel serves N.
};

}  // namespace secc::runtime
