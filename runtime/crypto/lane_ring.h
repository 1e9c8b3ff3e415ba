#pragma once

#include <array>
#include <new>
#include <span>
#include <vector>

#include "runtime/crypto/fixed_width.h"
#include "runtime/crypto/kernels/kernel.h"
#include "runtime/crypto/parallel.h"

namespace secc::runtime {

/// Aligns memory for the widest vector.
template <typename Item>
struct VectorAllocator {
  using value_type = Item;
  static constexpr std::align_val_t kAlignment{kMaxLanes * sizeof(Word)};

  Item* allocate(size_t count) {
    return static_cast<Item*>(::operator new(count * sizeof(Item), kAlignment));
  }
  void deallocate(Item* items, size_t /*count*/) { ::operator delete(items, kAlignment); }
  bool operator==(const VectorAllocator&) const = default;
};

using Words = std::vector<Word, VectorAllocator<Word>>;

/// One number in each lane, in the form of the `LaneRing` that made them.
using Residues = Words;

/// Arithmetic modulo M² in each lane of a kernel, in constant time. Safe to share among threads.
class LaneRing {
 public:
  /// The lanes take the moduli in turn.
  LaneRing(const Kernel& kernel, std::vector<SquareModulus> moduli);

  size_t lanes() const { return kernel_->lanes; }
  const SquareModulus& modulusOf(size_t lane) const { return moduli_[lane % moduli_.size()]; }
  /// In a digit.
  size_t words() const { return words_; }

  /// A number of any width for each of the first lanes. The other lanes get 1.
  Residues enter(std::span<const Limbs> numbers) const { return enterTimes(numbers, radix_); }
  /// For the same work: the digits of each number times those of `factor`, over R.
  Residues enterTimes(std::span<const Limbs> numbers, const Residues& factor) const;
  /// The `factor` with which that gives the digits of each number times 2^bits.
  Residues shiftBy(size_t bits) const;
  /// The low and the high digit of a lane, each below 2·M and a limb wider than M.
  std::array<Limbs, 2> digitsAt(const Residues& x, size_t lane) const;
  /// The numbers of the first `count` lanes, each below its M² and of that width.
  std::vector<Limbs> leave(Residues x, size_t count) const;

  void copyLane(Residues& to, size_t toLane, const Residues& from, size_t fromLane) const {
    const size_t stride = lanes();
    for (size_t at = 0; at < to.size(); at += stride) to[at + toLane] = from[at + fromLane];
  }

  const Residues& one() const { return one_; }
  void multiply(Residues& x, const Residues& y) const {
    kernel_->multiply(shape(), x.data(), y.data());
  }
  void square(Residues& x) const { kernel_->square(shape(), x.data()); }

 private:
  friend class PowerTable;

  DigitShape shape() const { return {words_, wordBits_, root_.data(), reducer_.data()}; }

  /// So many bits can be added to a low digit, and a product's digits still stay below 2·M.
  size_t pieceBits() const { return words_ * wordBits_ - kSpareBits + 1; }

  /// Adds a run of a number's bits to one lane of a digit.
  void scatter(Word* digit, size_t lane, const Limbs& number, Slice bits) const;
  Limbs gather(const Word* digit, size_t lane) const;
  /// The digits of 2^exponent itself, which stand for that divided by R.
  Residues digitsOfPower(size_t exponent) const;

  const Kernel* kernel_;
  std::vector<SquareModulus> moduli_;
  unsigned wordBits_;
  size_t words_;
  Words root_;
  Words reducer_;
  Residues radixInverse_;
  Residues one_;
  Residues radix_;
  Residues pieceShift_;
};

/// A ring on a kernel, and one on its narrow kernel, for numbers that fit that.
class Rings {
 public:
  Rings(const Kernel& kernel, const std::vector<SquareModulus>& moduli)
      : wide_(kernel, moduli),
        narrow_(kernel.narrow != nullptr ? *kernel.narrow : kernel, moduli) {}

  /// That of the first lane.
  const SquareModulus& modulus() const { return wide_.modulusOf(0); }
  const LaneRing& wide() const { return wide_; }
  const LaneRing& forCount(size_t count) const {
    return count <= narrow_.lanes() ? narrow_ : wide_;
  }

 private:
  LaneRing wide_;
  LaneRing narrow_;
};

/// The first 2^windowBits powers of a base, which are looked up in constant time.
class PowerTable {
 public:
  /// For each lane, which power it wants.
  struct alignas(kMaxLanes * sizeof(Word)) Indices : std::array<Word, kMaxLanes> {};

  /// The ring must outlive the table.
  PowerTable(const LaneRing& ring, const Residues& base, unsigned windowBits);

  /// A table in which all lanes find the powers of this lane's base. They must have one modulus.
  PowerTable sharing(size_t lane) const;

  /// `power` must have the size of the ring's residues.
  void lookUp(Residues& power, const Indices& indices) const;

 private:
  PowerTable(const LaneRing& ring, size_t entries) : ring_(&ring), entries_(entries) {}

  const LaneRing* ring_;
  size_t entries_;
  bool isShared_ = false;
  Words words_;
};

}  // namespace secc::runtime
