#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#include "runtime/crypto/bit_string.h"
#include "support/zeroed_pages.h"

/// Additive sharing: a private value is h + k modulo 2^K, where the host has h and the key holder
/// k. Each keeps its shares in numbered slots, and both do the same sums on them.
namespace secc::runtime {

/// A word of the widest ring.
struct Word256 {
  __uint128_t low;
  __uint128_t high;

  Word256() = default;
  Word256(__uint128_t lowHalf, __uint128_t highHalf = 0) : low(lowHalf), high(highHalf) {}

  friend Word256 operator+(Word256 a, Word256 b) {
    const __uint128_t low = a.low + b.low;
    const __uint128_t carries = (a.low & b.low) | ((a.low | b.low) & ~low);
    return {low, a.high + b.high + (carries >> 127)};
  }
  friend Word256 operator-(Word256 a, Word256 b) {
    const __uint128_t low = a.low - b.low;
    const __uint128_t borrows = (~a.low & b.low) | ((~a.low | b.low) & low);
    return {low, a.high - b.high - (borrows >> 127)};
  }
  friend Word256 operator&(Word256 a, Word256 b) { return {a.low & b.low, a.high & b.high}; }
  friend Word256 operator*(Word256 a, Word256 b);
};

/// One linear step, which each party takes on its own shares.
struct TapeEntry {
  enum Operation : uint32_t { kAdd, kSubtract, kMultiply };

  /// Slots, and the factor of a multiplication, lie below this.
  static constexpr uint32_t kLimit = 1U << 30;

  uint32_t result;
  uint32_t left;
  uint32_t right : 30;  ///< A slot, or a public factor.
  Operation operation : 2;
};

/// The least of 32, 64, 128 and 256 that holds so many bits.
unsigned ringFor(unsigned bits);

/// One party's shares. A slot holds 0 until it is written, and slot 0 always does.
class Shares {
 public:
  explicit Shares(unsigned ringBits) : wordBytes_(ringBits / 8) { growTo(1); }

  unsigned ringBits() const { return 8 * wordBytes_; }
  size_t size() const { return size_; }
  void growTo(size_t size) {
    size_ = size;
    if (size * wordBytes_ > pages_.size()) pages_.growTo((size + size / 2 + 4096) * wordBytes_);
  }

  /// Calls `action` with a pointer to the slots, as words of the ring's type.
  template <typename Action>
  void visit(const Action& action) const {
    if (wordBytes_ == sizeof(uint32_t)) return action(pages_.as<uint32_t>().data());
    if (wordBytes_ == sizeof(uint64_t)) return action(pages_.as<uint64_t>().data());
    if (wordBytes_ == sizeof(__uint128_t)) return action(pages_.as<__uint128_t>().data());
    action(pages_.as<Word256>().data());
  }

  Bits256 get(uint32_t slot) const {
    Bits256 value{};
    visit([&](const auto* words) { std::memcpy(value.data(), words + slot, sizeof(*words)); });
    return value;
  }
  void set(uint32_t slot, const Bits256& value) {
    visit([&](auto* words) { std::memcpy(words + slot, value.data(), sizeof(*words)); });
  }

  /// The entries must name slots that there are.
  void apply(std::span<const TapeEntry> tape);

  /// Keeps, in their order, only the slots whose bit is set in `isLive`. That of slot 0 must be.
  void compact(std::span<const mp_limb_t> isLive);

 private:
  unsigned wordBytes_;
  size_t size_ = 0;
  ZeroedPages pages_;
};

}  // namespace secc::runtime
