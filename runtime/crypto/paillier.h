#pragma once

#include <gmpxx.h>

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Paillier's scheme with g = N + 1. A ciphertext is the number r^N·(1 + N·m) modulo N², which is
/// also its X form on the machine. Plaintexts are signed. Keys never change, and are cheap to copy
/// and safe to share among threads; operations on batches use all cores.
namespace secc::runtime {

inline constexpr unsigned kMinKeyBits = 256;
/// A shorter key serves only to measure an embedded G, and no file holds one.
inline constexpr unsigned kMinToyKeyBits = 64;
/// Any key that `generate` makes has room for the open values that are so many bits shorter.
inline constexpr unsigned kKeyHeadroomBits = 4;
inline constexpr unsigned kMaxKeyBits = 8192;

class Trapdoor;

/// A ciphertext, and how many bits its plaintext is given in a pack.
struct PackSlot {
  const mpz_class* ciphertext = nullptr;
  unsigned bits = 0;
};

/// A term of a weighted sum. The weight is not negative.
struct WeightedCiphertext {
  const mpz_class* ciphertext = nullptr;
  mpz_class weight;
};

class PublicKey {
 public:
  /// Throws `InputError` for a modulus that is too short or too long, that anyone could factor
  /// (a prime, a perfect power, a multiple of a small number), or that lies so close above a power
  /// of two that the machine would have too few negative numbers.
  explicit PublicKey(const mpz_class& modulus);

  /// Leaves out the costly checks, for a prime and for a small factor. They protect those who
  /// encrypt secrets, which a host does not.
  static PublicKey forHost(const mpz_class& modulus) { return {modulus, /*mayBeToy=*/false}; }

  const mpz_class& modulus() const;
  const mpz_class& modulusSquared() const;
  unsigned bits() const;

  std::string fingerprint() const;

  /// 1 + N·m: a valid encryption of m that hides nothing.
  mpz_class unhidden(const mpz_class& plaintext) const;

  /// Whether every number lies between 0 and N² and is invertible. A batch costs one gcd.
  bool areCiphertexts(std::span<const mpz_class> numbers) const;

  std::vector<mpz_class> encrypt(std::span<const mpz_class> plaintexts) const;

  /// Fresh encryptions of the same plaintexts.
  std::vector<mpz_class> rerandomise(std::span<const mpz_class> ciphertexts) const;

  /// Independent, uniform encryptions of 0.
  std::vector<mpz_class> freshZeros(size_t count) const;

  /// How many packs, sums or fresh zeros cost as much as one.
  size_t lanes() const;

  // The next three take numbers from 0 to N² − 1, and add no randomness.

  /// Encryptions of the sums a[i] + b[i].
  std::vector<mpz_class> add(std::span<const mpz_class> a, std::span<const mpz_class> b) const;

  /// For each list, an encryption of Σ mᵢ·2^(the bits of the slots before i).
  std::vector<mpz_class> pack(std::span<const std::vector<PackSlot>> packs) const;

  /// For each list, an encryption of Σ mᵢ·weightᵢ.
  std::vector<mpz_class> weightedSums(std::span<const std::vector<WeightedCiphertext>> sums) const;

  /// `pack`, times a fresh zero each. A full pack lends its squarings to its zero, which then costs
  /// under a third of what the first zeros of a key do.
  std::vector<mpz_class> freshPacks(std::span<const std::vector<PackSlot>> packs) const;

 private:
  friend class PrivateKey;
  /// With the cheap checks alone.
  PublicKey(const mpz_class& modulus, bool mayBeToy);

  struct State;
  std::shared_ptr<const State> state_;
};

/// The SHA-256 of a modulus as big-endian bytes, in 64 lower-case hexadecimal digits.
std::string fingerprintOf(const mpz_class& modulus);

/// The start of a fingerprint, for messages.
std::string shortFingerprint(std::string_view fingerprint);

class PrivateKey {
 public:
  /// A new key whose modulus has exactly `bits` bits. Throws `InputError` for a size out of range.
  static PrivateKey generate(unsigned bits);
  /// The same, from `kMinToyKeyBits` on. The caller must know that its values fit.
  static PrivateKey generateToy(unsigned bits);

  /// Throws `InputError` unless p and q are distinct primes that make a fit key.
  PrivateKey(const mpz_class& p, const mpz_class& q);

  const PublicKey& publicKey() const;
  const mpz_class& p() const;
  const mpz_class& q() const;

  /// As `PublicKey::encrypt`, with the same distribution, but about three times as fast.
  std::vector<mpz_class> encrypt(std::span<const mpz_class> plaintexts) const;

  /// Plaintexts between -N/2 and N/2. Throws `InputError` if a number is not a ciphertext.
  std::vector<mpz_class> decrypt(std::span<const mpz_class> ciphertexts) const;

  /// For an embedded G: x^e is open and has the sign of x's plaintext m, for |m| < 2^192.
  /// It is the negative number -φ where the key has the headroom, else the decryption exponent.
  mpz_class signExponent() const;

  /// For an embedded G: a fresh encryption of 0.
  mpz_class encryptZero() const;

  const Trapdoor& trapdoor() const;

 private:
  PrivateKey(const mpz_class& p, const mpz_class& q, bool mayBeToy);

  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace secc::runtime
