#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace secc::runtime {

/// 128 bits that stand for the value of a wire. The two labels of every wire differ by one secret
/// offset, whose lowest bit is 1 (free XOR, by Kolesnikov and Schneider).
struct alignas(16) Label {
  uint64_t low;
  uint64_t high;

  Label operator^(Label other) const { return of(vector() ^ other.vector()); }
  /// This label if `bit` is 1, and zeros if it is 0, with no branch.
  Label times(uint64_t bit) const { return of(vector() & -bit); }
  uint64_t lowestBit() const { return low & 1; }
  uint64_t bit(unsigned index) const { return (index < 64 ? low : high) >> index % 64 & 1; }
  bool operator==(const Label&) const = default;

 private:
  /// Both halves in one register.
  using Vector [[gnu::vector_size(16)]] = uint64_t;
  Vector vector() const { return std::bit_cast<Vector>(*this); }
  static Label of(Vector vector) { return std::bit_cast<Label>(vector); }
};

/// Leaves the new items of a vector unset, where they are about to be written anyway.
template <typename Item>
struct UnsetAllocator : std::allocator<Item> {
  template <typename Other>
  void construct(Other* place) {
    ::new (place) Other;
  }
};

using Labels = std::vector<Label, UnsetAllocator<Label>>;

}  // namespace secc::runtime
