#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "runtime/crypto/combination.h"
#include "runtime/crypto/fixed_width.h"
#include "runtime/crypto/paillier.h"
#include "support/image/port_protocol.h"

/// How the host shows values to the key holder without showing them: each is masked, and many share
/// one ciphertext, as in TASTY (Henecka and others, 2010).
///
/// For |x| < 2^w the mask is r = 2^w + (w + 41 random bits). Then 0 < x + r < 2^(w + 42), and any
/// two values of x give distributions within 2^-40 of each other. With no bound, x has a ciphertext
/// to itself, and r is uniform modulo N. Checked by: `CuriousKeyHolder` in
/// tests/driver/test_blindness.py.
namespace secc::runtime {

struct Operand {
  mpz_class ciphertext;
  port::Bound bound;
};

/// A ciphertext with fresh randomness, and the bounds of the masked values in it, lowest first.
struct Pack {
  std::vector<port::Bound> slots;
  mpz_class ciphertext;

  bool operator==(const Pack&) const = default;
};

/// The bits of a plaintext that a masked value takes.
unsigned slotBitsOf(port::Bound bound, unsigned keyBits);

/// Whether a pack has one slot with no bound, or else bounded ones that a plaintext has room for.
bool isWellFormed(const Pack& pack, const PublicKey& key);

inline constexpr uint32_t kNoSlot = UINT32_MAX;

/// What the host sends, and what it keeps. Slots are numbered through all the packs.
struct Masking {
  std::vector<Pack> packs;
  std::vector<uint32_t> slotOf;  ///< For each operand; `kNoSlot` for an open one.
  std::vector<mpz_class> masks;  ///< For each operand.
};

/// The layout depends on the bounds alone. `freshZeros` gives so many unused encryptions of 0.
Masking maskAndPack(const PublicKey& key, std::span<const Operand> operands,
                    const std::function<std::vector<mpz_class>(size_t)>& freshZeros);

/// The masked values in well-formed packs, by slot, in constant time.
std::vector<Limbs> unpack(const PrivateKey& key, std::span<const Pack> packs);

/// The same for packs in a file. Throws `InputError` if one holds what no masking gives. An oracle
/// must not use this: its refusal would tell the host something.
std::vector<Limbs> unpackIntact(const PrivateKey& key, std::span<const Pack> packs);

/// weight·x·y, where x and y are the numbers of operands, or of slots.
struct ProductTerm {
  uint32_t left = 0;
  uint32_t right = 0;
  int64_t weight = 1;

  bool operator==(const ProductTerm&) const = default;
};

/// The key holder's part of a sum of products: Σ weight·(x + r)(y + s) modulo N, in constant time.
Limbs sumOfMaskedProducts(std::span<const ProductTerm> terms, std::span<const Limbs> slots,
                          const FixedModulus& modulus);

/// The host's part, to be added to that: −Σ weight·(s·x + r·y + r·s).
Combination productCorrection(std::span<const ProductTerm> terms, std::span<const Operand> operands,
                              std::span<const mpz_class> masks);

}  // namespace secc::runtime
