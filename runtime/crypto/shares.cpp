#include "runtime/crypto/shares.h"

#include <algorithm>
#include <bit>

namespace secc::runtime {

Word256 operator*(Word256 a, Word256 b) {
  const Limbs whole = product(std::bit_cast<Bits256>(a), std::bit_cast<Bits256>(b));
  return std::bit_cast<Word256>(Bits256{whole[0], whole[1], whole[2], whole[3]});
}

unsigned ringFor(unsigned bits) {
  return std::bit_ceil(std::clamp(bits, 32U, 256U));
}

void Shares::apply(std::span<const TapeEntry> tape) {
  visit([&]<typename Word>(Word* words) {
    constexpr size_t kAhead = 32;
    for (size_t at = 0; at < tape.size(); ++at) {
      const TapeEntry later = tape[std::min(at + kAhead, tape.size() - 1)];
      __builtin_prefetch(words + later.left);
      __builtin_prefetch(words + std::min<size_t>(later.right, size_));
      const TapeEntry entry = tape[at];
      const Word left = words[entry.left];
      if (entry.operation == TapeEntry::kMultiply) {
        words[entry.result] = left * Word(uint32_t{entry.right});
      } else {
        const Word right = words[entry.right];
        words[entry.result] = entry.operation == TapeEntry::kAdd ? left + right : left - right;
      }
    }
  });
}

void Shares::compact(std::span<const mp_limb_t> isLive) {
  visit([&]<typename Word>(Word* words) {
    size_t kept = 0;
    for (size_t slot = 0; slot < size_; ++slot) {
      if (bitsAt(isLive, slot, 1) != 0) words[kept++] = words[slot];
    }
    std::fill(words + kept, words + size_, Word(0));
    size_ = kept;
  });
}

}  // namespace secc::runtime
