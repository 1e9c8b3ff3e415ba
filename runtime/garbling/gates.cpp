#include "runtime/garbling/gates.h"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "runtime/crypto/parallel.h"
#include "support/error.h"

namespace secc::runtime {
namespace {

/// So many hashes stay in the first cache.
constexpr size_t kPadsAtOnce = 512;

template <typename Word>
Word wordAt(const char* bytes, size_t index) {
  Word word;
  std::memcpy(&word, bytes + index * sizeof(Word), sizeof(Word));
  return word;
}

/// Calls `action` with the count, as a constant if it is 1. That is by far the most common.
template <typename Action>
void withCount(size_t count, const Action& action) {
  count == 1 ? action(std::integral_constant<size_t, 1>()) : action(count);
}

/// Σ ±2^bit·term(number, wire, value, ones if the wire's label is odd) for each number and value.
template <typename Word>
void weighBits(std::span<const Label> wires, auto bits, bool isSigned, auto count,
               Word* __restrict sums, const auto& term) {
  for (size_t number = 0; number * bits < wires.size(); ++number, sums += count) {
    const auto addBit = [&](size_t bit, const auto& add) {
      const size_t wire = number * bits + bit;
      const Word ifOdd = Word(0) - Word(wires[wire].lowestBit());
      for (size_t value = 0; value < count; ++value) {
        sums[value] = add(sums[value], term(number, wire, value, ifOdd));
      }
    };
    addBit(bits - 1, [&](Word /*sum*/, Word top) { return isSigned ? Word(0) - top : top; });
    for (size_t bit = bits - 1; bit-- > 0;) {
      addBit(bit, [](Word sum, Word next) { return sum + sum + next; });
    }
  }
}

}  // namespace

size_t Gates::advance(size_t bytes) {
  ensure(bytes <= table_.size() - position_, "a circuit's table is as long as was counted");
  position_ += bytes;
  return position_ - bytes;
}

void Gates::flip(std::span<Label> wires, const BitString& bits, size_t first) const {
  if (!isGarbler_) return;
  const Label offset = offset_;
  for (size_t done = 0; done < wires.size(); done += GMP_NUMB_BITS) {
    mp_limb_t word = bitsAt(bits.limbs(), first + done, GMP_NUMB_BITS);
    for (Label& wire : wires.subspan(done, std::min<size_t>(wires.size() - done, GMP_NUMB_BITS))) {
      wire = wire ^ offset.times(word & 1);
      word >>= 1;
    }
  }
}

void Gates::both(std::span<const Label> a, std::span<const Label> b, std::span<Label> out) {
  const size_t count = out.size();
  const size_t at = advance(count * kAndGateBytes);
  if (isGarbler_) {
    kernel_.garble(hasher_, offset_, a.data(), b.data(), count, written_ + at, out.data());
  } else {
    kernel_.evaluate(hasher_, {}, a.data(), b.data(), count, table_.data() + at, out.data());
  }
  hasher_.tweak.low += 2 * count;
}

void Gates::ripple(const Ripple& ripple) {
  const size_t count = ripple.lanes * (ripple.bits - 1);
  const size_t at = advance(count * kAndGateBytes);
  if (isGarbler_) {
    kernel_.garbleRipple(hasher_, offset_, ripple, written_ + at);
  } else {
    kernel_.evaluateRipple(hasher_, {}, ripple, table_.data() + at);
  }
  hasher_.tweak.low += 2 * count;
}

const char* Gates::padsOf(std::span<const Label> wires, size_t copies) {
  const size_t count = wires.size() * copies;
  pads_.resize(2 * count + kBlocksAtOnce);
  const auto hash = [&](Label offset, Label* out) {
    if (copies == 1) return kernel_.hash(hasher_, wires.data(), offset, count, out);
    kernel_.hashCopies(hasher_, wires.data(), offset, wires.size(), copies, out);
  };
  hash({}, pads_.data());
  if (isGarbler_) hash(offset_, &pads_[count]);
  hasher_.tweak.low += count;
  return reinterpret_cast<const char*>(pads_.data());
}

// The evaluator's share of bit·v is the hash of its label, plus the table's word if the label is
// odd. With the hashes p0 and p1 of the labels for 0 and 1, that word is ±(v + p0 − p1).
template <typename Word>
void Gates::multiply(std::span<const Label> wires, Factor factor, std::span<Word> values) {
  const size_t copies = sliceCount(factor.values * sizeof(Word), sizeof(Label));
  const size_t numbers = wires.size() / factor.bits;
  const size_t atOnce = std::max<size_t>(kPadsAtOnce / (copies * factor.bits), 1);
  std::vector<Word, UnsetAllocator<Word>> sums(std::min(numbers, atOnce) * factor.values);

  const auto multiplySome = [&](Slice slice, auto bits, auto count) {
    const auto some = wires.subspan(slice.first * factor.bits, slice.size * factor.bits);
    const Word* known = &values[slice.first * count];
    const size_t stride = copies * sizeof(Label) / sizeof(Word);
    const char* __restrict pads = padsOf(some, copies);
    const size_t at = advance(some.size() * count * sizeof(Word));
    if (isGarbler_) {
      char* __restrict table = written_ + at;
      const auto offer = [=](size_t number, size_t wire, size_t value, Word ifOdd) {
        const Word ifZero = wordAt<Word>(pads, wire * stride + value);
        const Word ifOne = wordAt<Word>(pads, (some.size() + wire) * stride + value);
        const Word gap = known[number * count + value] + ifZero - ifOne;
        const Word sent = gap - (gap & ifOdd) - (gap & ifOdd);
        std::memcpy(table + (wire * count + value) * sizeof(Word), &sent, sizeof(Word));
        return (gap & ifOdd) - ifZero;
      };
      weighBits(some, bits, factor.isSigned, count, sums.data(), offer);
    } else {
      const char* __restrict table = table_.data() + at;
      const auto take = [=](size_t /*number*/, size_t wire, size_t value, Word ifOdd) {
        return wordAt<Word>(pads, wire * stride + value) +
               (wordAt<Word>(table, wire * count + value) & ifOdd);
      };
      weighBits(some, bits, factor.isSigned, count, sums.data(), take);
    }
    std::copy_n(sums.begin(), slice.size * count, &values[slice.first * count]);
  };
  for (size_t index = 0; index < sliceCount(numbers, atOnce); ++index) {
    const Slice slice = sliceAt(index, numbers, atOnce);
    withCount(factor.bits, [&](auto bits) {
      withCount(factor.values, [&](auto count) { multiplySome(slice, bits, count); });
    });
  }
}

template void Gates::multiply(std::span<const Label>, Factor, std::span<uint32_t>);
template void Gates::multiply(std::span<const Label>, Factor, std::span<uint64_t>);
template void Gates::multiply(std::span<const Label>, Factor, std::span<__uint128_t>);
template void Gates::multiply(std::span<const Label>, Factor, std::span<Word256>);

}  // namespace secc::runtime
