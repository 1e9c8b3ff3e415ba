#include "runtime/crypto/lane_ring.h"

#include <algorithm>
#include <utility>

#include "runtime/crypto/parallel.h"
#include "support/error.h"
#include "support/numbers.h"

namespace secc::runtime {

LaneRing::LaneRing(const Kernel& kernel, std::vector<SquareModulus> moduli)
    : kernel_(&kernel), moduli_(std::move(moduli)) {
  unsigned rootBits = 0;
  for (const SquareModulus& modulus : moduli_) rootBits = std::max(rootBits, modulus.rootBits);
  ensure(rootBits >= 2 && rootBits <= kMaxRootBits, "a ring's modulus is in range");
  wordBits_ = kernel.wordBits(rootBits);
  words_ = sliceCount(rootBits + kSpareBits, wordBits_);

  root_.resize(words_ * lanes());
  for (size_t lane = 0; lane < lanes(); ++lane) {
    const Limbs& root = modulusOf(lane).root.limbs();
    scatter(root_.data(), lane, root);
    reducer_.push_back(bitsAt(std::array{negatedInverse(root.front())}, 0, wordBits_));
  }
  const mpz_class radix = powerOfTwo(words_ * wordBits_);
  radixInverse_ = digitsOf({});
  one_ = digitsOf(std::vector(lanes(), toLimbs(radix)));
  radix_ = digitsOf(std::vector(lanes(), toLimbs(radix * radix)));
}

void LaneRing::scatter(Word* digit, size_t lane, const Limbs& number) const {
  for (size_t index = 0; index < words_; ++index) {
    digit[index * lanes() + lane] = bitsAt(number, index * wordBits_, wordBits_);
  }
}

Limbs LaneRing::gather(const Word* digit, size_t lane) const {
  Limbs number(words_ * wordBits_ / GMP_NUMB_BITS + 2);
  for (size_t index = 0; index < words_; ++index) {
    const size_t bit = index * wordBits_;
    const auto pair = static_cast<__uint128_t>(digit[index * lanes() + lane])
                      << bit % GMP_NUMB_BITS;
    number[bit / GMP_NUMB_BITS] |= static_cast<mp_limb_t>(pair);
    number[bit / GMP_NUMB_BITS + 1] |= static_cast<mp_limb_t>(pair >> GMP_NUMB_BITS);
  }
  number.resize(modulusOf(lane).root.width() + 1);
  return number;
}

Residues LaneRing::digitsOf(std::span<const Limbs> numbers) const {
  ensure(numbers.size() <= lanes(), "each number has a lane");
  Residues digits(2 * words_ * lanes());
  std::fill_n(digits.begin(), lanes(), 1);
  for (size_t lane = 0; lane < numbers.size(); ++lane) {
    const SquareModulus& modulus = modulusOf(lane);
    const auto [high, low] = modulus.root.divide(modulus.square.reduce(numbers[lane]));
    scatter(digits.data(), lane, low);
    scatter(digits.data() + words_ * lanes(), lane, high);
  }
  return digits;
}

Residues LaneRing::enter(std::span<const Limbs> numbers) const {
  Residues x = digitsOf(numbers);
  multiply(x, radix_);
  return x;
}

std::vector<Limbs> LaneRing::leave(Residues x, size_t count) const {
  multiply(x, radixInverse_);
  std::vector<Limbs> numbers;
  for (size_t lane = 0; lane < count; ++lane) {
    const SquareModulus& modulus = modulusOf(lane);
    const Limbs high = gather(x.data() + words_ * lanes(), lane);
    numbers.push_back(
        modulus.square.reduce(sum(gather(x.data(), lane), product(high, modulus.root.limbs()))));
  }
  return numbers;
}

PowerTable::PowerTable(const LaneRing& ring, const Residues& base, unsigned windowBits)
    : PowerTable(ring, size_t{1} << windowBits) {
  std::vector<Residues> powers = {ring.one(), base};
  for (size_t exponent = 2; exponent < entries_; ++exponent) {
    const bool isEven = exponent % 2 == 0;
    Residues power = powers[isEven ? exponent / 2 : exponent - 1];
    isEven ? ring.square(power) : ring.multiply(power, base);
    powers.push_back(std::move(power));
  }

  const bool isPaired = ring.wordBits_ <= kPairedWordBits;
  const size_t stored = base.size() / (isPaired ? 2 : 1);
  const size_t block = kTableBlock * ring.lanes();
  words_.resize(sliceCount(stored, block) * block * entries_);
  for (size_t entry = 0; entry < entries_; ++entry) {
    for (size_t first = 0; first < stored; first += block) {
      const Word* from = &powers[entry][first];
      Word* to = &words_[first * entries_ + entry * block];
      for (size_t index = 0; index < std::min(block, stored - first); ++index) {
        to[index] = isPaired ? from[index] | from[stored + index] << kPairedWordBits : from[index];
      }
    }
  }
}

PowerTable PowerTable::sharing(size_t lane) const {
  ensure(entries_ % (2 * kMaxLanes) == 0, "a shared table fills whole vectors");
  if (ring_->lanes() == 1) return *this;
  PowerTable shared(*ring_, entries_);
  shared.isShared_ = true;
  shared.words_.resize(words_.size() / ring_->lanes());
  const Word* from = &words_[lane];
  for (size_t first = 0; first < shared.words_.size(); first += kTableBlock * entries_) {
    for (size_t entry = 0; entry < entries_; ++entry) {
      for (size_t word = 0; word < kTableBlock; ++word, from += ring_->lanes()) {
        shared.words_[first + word * entries_ + entry] = *from;
      }
    }
  }
  return shared;
}

void PowerTable::lookUp(Residues& power, const Indices& indices) const {
  ring_->kernel_->lookUp(ring_->shape(), power.data(), {words_.data(), entries_, isShared_},
                         indices.data());
}

}  // namespace secc::runtime
