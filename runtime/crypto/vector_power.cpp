// Exponentiation modulo M² of one number in each lane of a vector, on 52-bit words.
//
// A number is kept as two digits, x·R = low + high·M modulo M², with R = 2^(52·words) ≥ 16·M.
// The product is that of runtime/machine/residue_ring.h, but R's spare bits keep each digit below
// 2·M with no conditional subtraction, so nothing depends on the values.

#include "runtime/crypto/power.h"

#if defined(__x86_64__)

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "runtime/crypto/parallel.h"
#include "support/numbers.h"

#define SECC_IFMA [[gnu::target("avx512f,avx512vl,avx512ifma")]]

namespace secc::runtime {
namespace {

constexpr size_t kLanes = 4;
constexpr unsigned kWordBits = 52;
constexpr uint64_t kWordMask = (uint64_t{1} << kWordBits) - 1;
constexpr unsigned kSpareBits = 4;
constexpr unsigned kWindowBits = 4;
constexpr unsigned kTableSize = 1U << kWindowBits;

using Vector = __m256i;

/// The same word of the number in each lane.
struct alignas(sizeof(Vector)) Word {
  std::array<uint64_t, kLanes> lanes{};
};

/// The words of the low digit, then those of the high digit.
using Number = std::vector<Word>;

SECC_IFMA inline Vector load(const Word& word) {
  return _mm256_load_si256(reinterpret_cast<const Vector*>(&word));
}
SECC_IFMA inline void store(Word& word, Vector value) {
  _mm256_store_si256(reinterpret_cast<Vector*>(&word), value);
}
SECC_IFMA inline Vector broadcast(uint64_t value) {
  return _mm256_set1_epi64x(static_cast<long long>(value));
}

/// `sum` plus the lower or the upper 52 bits of a·b.
SECC_IFMA inline Vector addLower(Vector sum, Vector a, Vector b) {
  return _mm256_madd52lo_epu64(sum, a, b);
}
SECC_IFMA inline Vector addUpper(Vector sum, Vector a, Vector b) {
  return _mm256_madd52hi_epu64(sum, a, b);
}

/// Signed, since the lowest column of the high digit can go below zero.
SECC_IFMA inline Vector carryOf(Vector column) {
  return _mm256_srai_epi64(column, kWordBits);
}

/// Turns column sums into words.
SECC_IFMA void propagateCarries(Word* digit, const Word* columns, size_t words) {
  Vector carry = broadcast(0);
  for (size_t index = 0; index < words; ++index) {
    const Vector column = load(columns[index]) + carry;
    store(digit[index], column & broadcast(kWordMask));
    carry = carryOf(column);
  }
}

/// Montgomery products, with their scratch space.
class Multiplier {
 public:
  Multiplier(const std::vector<Word>& root, uint64_t reducer)
      : root_(root), reducer_(reducer), columns_(2 * root.size()), doubled_(root.size()) {}

  SECC_IFMA void multiply(Number& x, const Number& y) {
    accumulate<true>(x, y.data(), y.data() + root_.size());
  }

  /// The high digit of a square is low·(2·high): one product instead of two.
  SECC_IFMA void square(Number& x) {
    const size_t words = root_.size();
    for (size_t index = 0; index < words; ++index) {
      store(doubled_[index], load(x[words + index]) + load(x[words + index]));
    }
    propagateCarries(doubled_.data(), doubled_.data(), words);
    accumulate<false>(x, x.data(), doubled_.data());
  }

 private:
  /// x ← (a·c, a·d + b·c − m)/R for x = (a, b), leaving out b·c unless `kWithCross`.
  /// Each pass adds one word of x times (c, d), clears the lowest columns and shifts them out.
  template <bool kWithCross>
  SECC_IFMA void accumulate(Number& x, const Word* c, const Word* d) {
    const size_t words = root_.size();
    const Word* root = root_.data();
    Word* low = columns_.data();
    Word* high = low + words;
    const Vector zero = broadcast(0);
    const Vector reducer = broadcast(reducer_);
    std::ranges::fill(columns_, Word());

    for (size_t pass = 0; pass < words; ++pass) {
      const Vector a = load(x[pass]);
      const Vector b = load(x[words + pass]);
      Vector cWord = load(c[0]);
      Vector dWord = load(d[0]);
      Vector rootWord = load(root[0]);

      Vector lowColumn = addLower(load(low[0]), a, cWord);
      const Vector m = addLower(zero, lowColumn, reducer);
      Vector highColumn = addLower(load(high[0]), a, dWord);
      if constexpr (kWithCross) highColumn = addLower(highColumn, b, cWord);
      highColumn -= m;
      const Vector highM = addLower(zero, highColumn, reducer);
      lowColumn = carryOf(addLower(lowColumn, m, rootWord)) + load(low[1]);
      highColumn = carryOf(addLower(highColumn, highM, rootWord)) + load(high[1]);

      for (size_t next = 1;; ++next) {
        lowColumn = addUpper(addUpper(lowColumn, a, cWord), m, rootWord);
        highColumn = addUpper(addUpper(highColumn, a, dWord), highM, rootWord);
        if constexpr (kWithCross) highColumn = addUpper(highColumn, b, cWord);
        if (next == words) break;

        cWord = load(c[next]);
        dWord = load(d[next]);
        rootWord = load(root[next]);
        if constexpr (kWithCross) highColumn = addLower(highColumn, b, cWord);
        store(low[next - 1], addLower(addLower(lowColumn, a, cWord), m, rootWord));
        store(high[next - 1], addLower(addLower(highColumn, a, dWord), highM, rootWord));
        lowColumn = next + 1 == words ? zero : load(low[next + 1]);
        highColumn = next + 1 == words ? zero : load(high[next + 1]);
      }
      store(low[words - 1], lowColumn);
      store(high[words - 1], highColumn);
    }
    propagateCarries(x.data(), low, words);
    propagateCarries(x.data() + words, high, words);
  }

  const std::vector<Word>& root_;
  uint64_t reducer_;
  std::vector<Word> columns_;
  std::vector<Word> doubled_;
};

/// The powers that a window can stand for, with the same word of each side by side.
using Table = std::vector<std::array<Word, kTableSize>>;

/// entry ← the power at `index`, reading all of them.
SECC_IFMA void lookUp(Number& entry, const Table& table, unsigned index) {
  std::array<Word, kTableSize> masks;
  for (unsigned candidate = 0; candidate < kTableSize; ++candidate) {
    store(masks[candidate], _mm256_cmpeq_epi64(broadcast(candidate), broadcast(index)));
  }
  for (size_t word = 0; word < entry.size(); ++word) {
    Vector found = broadcast(0);
#pragma GCC unroll kTableSize
    for (unsigned candidate = 0; candidate < kTableSize; ++candidate) {
      found |= load(table[word][candidate]) & load(masks[candidate]);
    }
    store(entry[word], found);
  }
}

/// Writes `number`, which must fit, into one lane of `digit`.
void scatter(std::span<Word> digit, size_t lane, Limbs number) {
  number.resize(digit.size() + 1);
  for (size_t index = 0; index < digit.size(); ++index) {
    const size_t limb = index * kWordBits / GMP_NUMB_BITS;
    const auto pair = static_cast<__uint128_t>(number[limb + 1]) << GMP_NUMB_BITS | number[limb];
    digit[index].lanes[lane] = (pair >> index * kWordBits % GMP_NUMB_BITS) & kWordMask;
  }
}

Limbs gather(std::span<const Word> digit, size_t lane) {
  Limbs number(digit.size() * kWordBits / GMP_NUMB_BITS + 2);
  for (size_t index = 0; index < digit.size(); ++index) {
    const size_t limb = index * kWordBits / GMP_NUMB_BITS;
    const auto pair = static_cast<__uint128_t>(digit[index].lanes[lane])
                      << index * kWordBits % GMP_NUMB_BITS;
    number[limb] |= static_cast<mp_limb_t>(pair);
    number[limb + 1] |= static_cast<mp_limb_t>(pair >> GMP_NUMB_BITS);
  }
  return number;
}

class VectorPower final : public Power {
 public:
  VectorPower(const mpz_class& root, const mpz_class& exponent)
      : root_(root),
        square_(root * root),
        words_(std::max<size_t>(2, sliceCount(bitLength(root) + kSpareBits, kWordBits))),
        rootWords_(words_),
        exponent_(toLimbs(exponent)),
        windows_(std::max<size_t>(1, sliceCount(bitLength(exponent), kWindowBits))) {
    for (size_t lane = 0; lane < kLanes; ++lane) scatter(rootWords_, lane, root_.limbs());
    const mpz_class radix = mpz_class(1) << words_ * kWordBits;
    unit_ = inEveryLane(1);
    radix_ = inEveryLane(radix);
    radixSquared_ = inEveryLane(radix * radix);
  }

  size_t lanes() const override { return kLanes; }

  void raise(std::span<Limbs> numbers) const override {
    for (size_t index = 0; index < sliceCount(numbers.size(), kLanes); ++index) {
      const std::span<Limbs> group = sliceAt(index, numbers.size(), kLanes).of(numbers);
      const Number power = raiseDigits(toDigits(group));
      for (size_t lane = 0; lane < group.size(); ++lane) group[lane] = fromDigits(power, lane);
    }
  }

 private:
  Number toDigits(std::span<const Limbs> numbers) const {
    Number digits(2 * words_);
    for (size_t lane = 0; lane < numbers.size(); ++lane) {
      auto [high, low] = root_.divide(numbers[lane]);
      scatter(std::span(digits).first(words_), lane, std::move(low));
      scatter(std::span(digits).last(words_), lane, std::move(high));
    }
    return digits;
  }

  Limbs fromDigits(std::span<const Word> digits, size_t lane) const {
    return square_.reduce(sum(gather(digits.first(words_), lane),
                              product(gather(digits.last(words_), lane), root_.limbs())));
  }

  Number inEveryLane(const mpz_class& number) const {
    return toDigits(std::vector(kLanes, square_.reduce(toLimbs(number))));
  }

  unsigned window(size_t index) const {
    const size_t bit = index * kWindowBits;
    return (exponent_[bit / GMP_NUMB_BITS] >> bit % GMP_NUMB_BITS) % kTableSize;
  }

  /// Fixed windows, from plain digits to plain digits.
  SECC_IFMA Number raiseDigits(Number base) const {
    Multiplier multiplier(rootWords_, negatedInverse(root_.limbs().front()));
    multiplier.multiply(base, radixSquared_);
    Table table(base.size());
    Number entry = radix_;
    for (unsigned index = 0; index < kTableSize; ++index) {
      if (index != 0) multiplier.multiply(entry, base);
      for (size_t word = 0; word < entry.size(); ++word) table[word][index] = entry[word];
    }

    Number power(base.size());
    lookUp(power, table, window(windows_ - 1));
    for (size_t index = windows_ - 1; index-- > 0;) {
      for (unsigned bit = 0; bit < kWindowBits; ++bit) multiplier.square(power);
      lookUp(entry, table, window(index));
      multiplier.multiply(power, entry);
    }
    multiplier.multiply(power, unit_);
    return power;
  }

  FixedModulus root_;
  FixedModulus square_;
  size_t words_;
  std::vector<Word> rootWords_;
  Limbs exponent_;
  size_t windows_;
  Number unit_;
  Number radix_;
  Number radixSquared_;
};

}  // namespace

std::unique_ptr<Power> makeVectorPower(const mpz_class& root, const mpz_class& exponent) {
  if (!__builtin_cpu_supports("avx512ifma") || !__builtin_cpu_supports("avx512vl")) return nullptr;
  return std::make_unique<VectorPower>(root, exponent);
}

}  // namespace secc::runtime

#else

std::unique_ptr<secc::runtime::Power> secc::runtime::makeVectorPower(
    const mpz_class& /*root*/, const mpz_class& /*exponent*/) {
  return nullptr;
}

#endif
