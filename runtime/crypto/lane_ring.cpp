#include "runtime/crypto/lane_ring.h"

#include <algorithm>
#include <utility>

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
    scatter(root_.data(), lane, root, {0, pieceBits()});
    reducer_.push_back(bitsAt(std::array{negatedInverse(root.front())}, 0, wordBits_));
  }
  radixInverse_ = digitsOfPower(0);
  one_ = shiftBy(0);
  radix_ = shiftBy(words_ * wordBits_);
  pieceShift_ = shiftBy(pieceBits());
}

Residues LaneRing::shiftBy(size_t bits) const {
  return digitsOfPower(words_ * wordBits_ + bits);
}

// The bits fall short of the digit's by less than a word.
void LaneRing::scatter(Word* digit, size_t lane, const Limbs& number, Slice bits) const {
  const Word mask = GMP_NUMB_MAX >> (GMP_NUMB_BITS - wordBits_);
  const size_t stride = lanes();
  __uint128_t sum = 0;
  for (size_t done = 0, at = lane; at < words_ * stride; done += wordBits_, at += stride) {
    sum += digit[at];
    sum += bitsAt(number, bits.first + done, std::min<size_t>(wordBits_, bits.size - done));
    digit[at] = static_cast<Word>(sum) & mask;
    sum >>= wordBits_;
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

std::array<Limbs, 2> LaneRing::digitsAt(const Residues& x, size_t lane) const {
  return {gather(x.data(), lane), gather(x.data() + words_ * lanes(), lane)};
}

Residues LaneRing::digitsOfPower(size_t exponent) const {
  const Limbs power = toLimbs(powerOfTwo(exponent));
  Residues digits(2 * words_ * lanes());
  for (size_t first = 0; first < moduli_.size(); ++first) {
    const SquareModulus& modulus = moduli_[first];
    const auto [high, low] = modulus.root.divide(modulus.square.reduce(power));
    for (size_t lane = first; lane < lanes(); lane += moduli_.size()) {
      scatter(digits.data(), lane, low, {0, pieceBits()});
      scatter(digits.data() + words_ * lanes(), lane, high, {0, pieceBits()});
    }
  }
  return digits;
}

// Horner's rule on pieces that fit a low digit, so that nothing is divided.
Residues LaneRing::enterTimes(std::span<const Limbs> numbers, const Residues& factor) const {
  ensure(numbers.size() <= lanes(), "each number has a lane");
  size_t width = 1;
  for (const Limbs& number : numbers) width = std::max(width, number.size());
  const Limbs unit = {1};
  Residues x(2 * words_ * lanes());
  for (size_t piece = sliceCount(width * GMP_NUMB_BITS, pieceBits()); piece-- > 0;) {
    for (size_t lane = 0; lane < lanes(); ++lane) {
      const Limbs& number = lane < numbers.size() ? numbers[lane] : unit;
      scatter(x.data(), lane, number, {piece * pieceBits(), pieceBits()});
    }
    multiply(x, piece == 0 ? factor : pieceShift_);
  }
  return x;
}

std::vector<Limbs> LaneRing::leave(Residues x, size_t count) const {
  multiply(x, radixInverse_);
  std::vector<Limbs> numbers;
  for (size_t lane = 0; lane < count; ++lane) {
    const SquareModulus& modulus = modulusOf(lane);
    const auto [low, high] = digitsAt(x, lane);
    numbers.push_back(modulus.square.reduce(sum(low, product(high, modulus.root.limbs()))));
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
