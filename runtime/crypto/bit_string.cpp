#include "runtime/crypto/bit_string.h"

#include <bit>

namespace secc::runtime {

static_assert(std::endian::native == std::endian::little && GMP_NUMB_BITS == 64);

Bits256 toBits256(const mpz_class& number) {
  Bits256 bits;
  for (mp_size_t limb = 0; limb < std::ssize(bits); ++limb) {
    bits[limb] = mpz_getlimbn(number.get_mpz_t(), limb);
  }
  if (number < 0) mpn_neg(bits.data(), bits.data(), std::ssize(bits));
  return bits;
}

BitString::BitString(std::string_view bytes)
    : limbs_((bytes.size() + sizeof(mp_limb_t) - 1) / sizeof(mp_limb_t)), size_(8 * bytes.size()) {
  std::ranges::copy(bytes, reinterpret_cast<char*>(limbs_.data()));
}

}  // namespace secc::runtime
