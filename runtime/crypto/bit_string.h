#pragma once

#include <gmpxx.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/crypto/fixed_width.h"
#include "support/image/port_protocol.h"

namespace secc::runtime {

/// A number modulo 2^256, lowest limb first.
using Bits256 = std::array<mp_limb_t, 4>;

inline Bits256 toBits256(port::Number number) {
  const auto sign = static_cast<mp_limb_t>(number >> 127);
  return {static_cast<mp_limb_t>(number), static_cast<mp_limb_t>(number >> 64), sign, sign};
}
Bits256 toBits256(const mpz_class& number);

/// The `count` ≤ 256 bits from bit `first` on.
inline Bits256 wideBitsAt(std::span<const mp_limb_t> limbs, size_t first, unsigned count) {
  Bits256 bits{};
  for (unsigned done = 0; done < count; done += GMP_NUMB_BITS) {
    bits[done / GMP_NUMB_BITS] = bitsAt(limbs, first + done, std::min(count - done, 64U));
  }
  return bits;
}

/// Numbers of any width, side by side, lowest bit first. Its time depends on the widths alone.
class BitString {
 public:
  BitString() = default;
  explicit BitString(std::string_view bytes);

  size_t size() const { return size_; }
  const Limbs& limbs() const { return limbs_; }
  /// The last is filled up with zeros.
  std::string_view bytes() const {
    return {reinterpret_cast<const char*>(limbs_.data()), (size_ + 7) / 8};
  }

  /// Takes the low `count` bits, from 1 to 64.
  void append(mp_limb_t value, unsigned count) {
    value &= GMP_NUMB_MAX >> (GMP_NUMB_BITS - count);
    const unsigned used = size_ % GMP_NUMB_BITS;
    if (used != 0) limbs_.back() |= value << used;
    if (used == 0 || used + count > GMP_NUMB_BITS) {
      limbs_.push_back(value >> (GMP_NUMB_BITS - used) % GMP_NUMB_BITS);
    }
    size_ += count;
  }

  /// Takes the low `count` bits. Beyond the width of `value` they are zeros.
  void append(std::span<const mp_limb_t> value, unsigned count) {
    for (unsigned limb = 0; limb * GMP_NUMB_BITS < count; ++limb) {
      append(limb < value.size() ? value[limb] : 0, std::min(count - limb * GMP_NUMB_BITS, 64U));
    }
  }

 private:
  Limbs limbs_;
  size_t size_ = 0;
};

}  // namespace secc::runtime
