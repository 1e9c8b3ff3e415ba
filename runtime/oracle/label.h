#pragma once

#include <cstdint>
#include <memory>
#include <span>

struct evp_cipher_ctx_st;

namespace secc::runtime {

/// 128 bits that stand for the value of a wire. The two labels of every wire differ by one secret
/// offset, whose lowest bit is 1 (free XOR, by Kolesnikov and Schneider).
struct Label {
  uint64_t low = 0;
  uint64_t high = 0;

  Label operator^(Label other) const { return {low ^ other.low, high ^ other.high}; }
  /// This label if `bit` is 1, and zeros if it is 0, with no branch.
  Label times(uint64_t bit) const { return {low & -bit, high & -bit}; }
  uint64_t lowestBit() const { return low & 1; }
  bool operator==(const Label&) const = default;
};

/// AES-128 under one key. Not for several threads at once.
class Aes {
 public:
  enum class Mode { Blocks, Stream };

  Aes(Label key, Mode mode);

  /// Encrypts each block, or adds the next bytes of the counter mode's stream to them.
  void apply(std::span<std::byte> bytes);

 private:
  std::unique_ptr<evp_cipher_ctx_st, void (*)(evp_cipher_ctx_st*)> context_;
};

}  // namespace secc::runtime
