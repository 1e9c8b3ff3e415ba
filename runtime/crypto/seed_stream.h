#pragma once

#include <gmpxx.h>

#include <array>
#include <cstdint>
#include <memory>

#include "runtime/crypto/bit_string.h"

struct evp_cipher_ctx_st;

namespace secc::runtime {

/// A key of AES-128. As a plaintext it is a number, whose lowest byte is the key's first.
using Seed = std::array<mp_limb_t, 2>;
inline constexpr unsigned kSeedBits = 128;

Seed randomSeed();
/// The low bits of a plaintext.
Seed toSeed(const mpz_class& plaintext);

/// The key stream of AES-128 in counter mode, from the counter 0, and the lowest bit of each byte
/// first.
class SeedStream {
 public:
  explicit SeedStream(const Seed& seed, uint64_t firstBit = 0);

  /// How many bits come before the next.
  uint64_t position() const { return buffered_ - kBufferBits + used_; }

  /// The next `count` ≤ 256 bits.
  Bits256 take(unsigned count) {
    if (used_ + count > kBufferBits) refill();
    used_ += count;
    return wideBitsAt(buffer_, used_ - count, count);
  }
  /// `value` XOR those.
  Bits256 seal(Bits256 value, unsigned count) {
    const Bits256 pad = take(count);
    for (size_t limb = 0; limb < pad.size(); ++limb) value[limb] ^= pad[limb];
    return value;
  }
  /// Any number of them.
  mpz_class takeNumber(size_t count);

 private:
  static constexpr size_t kBufferBits = 8192;

  /// Drops the limbs that are used up, and makes as many new ones.
  void refill();

  std::unique_ptr<evp_cipher_ctx_st, void (*)(evp_cipher_ctx_st*)> cipher_;
  std::array<mp_limb_t, kBufferBits / GMP_NUMB_BITS> buffer_{};
  size_t used_ = kBufferBits;
  uint64_t buffered_;  ///< The position after the buffer.
};

}  // namespace secc::runtime
