#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <limits>
#include <utility>
#include <variant>

#include "runtime/crypto/fraction.h"
#include "runtime/formats/value.h"

namespace secc::runtime {

/// An open value as a signed integer, with the sign that Leq sees.
using Word = __int128_t;

/// Words lie strictly between this and its negative, so the difference of two cannot overflow.
inline constexpr Word kWordLimit = Word{1} << 126;

/// A word as a cell holds it.
struct Halves {
  uint64_t low = 0;
  int64_t high = 0;

  static Halves of(Word word) {
    return {static_cast<uint64_t>(word), static_cast<int64_t>(word >> 64)};
  }
  Word word() const { return static_cast<Word>(high) << 64 | low; }
  /// GCC would take a `Word` through the stack.
  friend Halves operator-(Halves a, Halves b) {
    return {a.low - b.low, a.high - b.high - (a.low < b.low ? 1 : 0)};
  }
};

/// The result of arithmetic on something that was not open.
struct Ciphertext {
  Fraction value;  ///< Has no part at all while it is pending.
  /// While it is pending: the round trips that it waits for, and the longest chain of operations
  /// that it waits for after the last of them.
  uint32_t round = 0;
  uint32_t depth = 0;
  /// For a `Deferral`: its number for a further summand that it keeps aside, or 0.
  uint32_t remainder = 0;

  bool isPending() const { return !value.numerator && !value.denominator; }
};

/// What a memory cell holds. Sixteen zero bytes are open 0. A cell is a word, or is absent, or
/// names a slot of a `Tape`, or owns a box with others, which makes copying and negating a
/// ciphertext free. Copy and destroy the cells that own a box on one thread only.
class Cell {
 public:
  /// An open value too large for a word; a ciphertext; or a literal that arithmetic has not touched
  /// and that has no other form: an oversized one, or one with a tag when N is 0.
  using Content = std::variant<mpz_class, Ciphertext, Value>;

  Cell() = default;
  explicit Cell(Word word) { overwriteWord(Halves::of(word)); }

  static Cell absent() { return {0, kAbsent}; }
  static Cell boxed(Content content) {
    return {reinterpret_cast<uintptr_t>(new Box{1, std::move(content)}), kBoxed};
  }

  static Cell share(uint32_t slot, uint32_t round) {
    return {uint64_t{round} << 32 | slot, kShare};
  }

  Cell(const Cell& other) : low_(other.low_), high_(other.high_) {
    if (isBoxed()) ++box()->owners;
  }
  Cell(Cell&& other) noexcept : low_(other.low_), high_(std::exchange(other.high_, kAbsent)) {}
  Cell& operator=(Cell other) noexcept {
    std::swap(low_, other.low_);
    std::swap(high_, other.high_);
    return *this;
  }
  ~Cell() {
    if (isBoxed()) release(box());
  }

  bool isAbsent() const { return high_ == kAbsent; }
  bool isWord() const { return high_ > (kShare | 1); }
  bool isBoxed() const { return (high_ & ~1) == kBoxed; }
  bool isShare() const { return (high_ & ~1) == kShare; }

  /// For a share.
  uint32_t slot() const { return static_cast<uint32_t>(low_); }
  uint32_t round() const { return low_ >> 32; }

  /// Whether both are words in the inner half of the range, so that their difference is one too.
  static bool areInnerWords(const Cell& x, const Cell& y) {
    constexpr auto kHalf = static_cast<uint64_t>(kWordLimit >> 65);
    return ((x.high_ + kHalf) | (y.high_ + kHalf)) < 2 * kHalf;
  }

  Halves halves() const { return {low_, high_}; }
  Word word() const { return halves().word(); }
  bool is(Word value) const { return word() == value; }
  /// Whether it is a word from 0 to `limit` - 1, which `index` then gives.
  bool isIndexBelow(uint64_t limit) const { return high_ == 0 && low_ < limit; }
  uint64_t index() const { return low_; }

  /// Assignment, for a cell that is known not to be boxed.
  void overwriteWord(Halves word) {
    low_ = word.low;
    high_ = word.high;
  }

  /// The content of the box, if there is one and it is of that kind.
  template <typename Kind>
  Kind* get() const {
    return isBoxed() ? std::get_if<Kind>(&box()->content) : nullptr;
  }

  /// For a ciphertext.
  FractionView fraction() const { return FractionView(get<Ciphertext>()->value, isInverted()); }
  /// For a ciphertext or a share: its negation, which has the same box or slot.
  Cell invertedIf(bool condition) const {
    Cell result = *this;
    result.high_ ^= condition ? 1 : 0;
    return result;
  }
  Cell inverted() const { return invertedIf(true); }
  bool isInverted() const { return (high_ & 1) != 0; }
  /// How many cells share the box.
  size_t owners() const { return box()->owners; }
  bool sharesBox(const Cell& other) const {
    return isBoxed() && other.isBoxed() && low_ == other.low_;
  }

 private:
  struct Box {
    size_t owners;
    Content content;
  };

  /// Values of `high_` that no word has. Adding 1 to either of the last two negates the cell.
  static constexpr int64_t kAbsent = std::numeric_limits<int64_t>::min();
  static constexpr int64_t kBoxed = kAbsent + 2;
  static constexpr int64_t kShare = kAbsent + 4;

  Cell(uint64_t low, int64_t high) : low_(low), high_(high) {}
  Box* box() const { return reinterpret_cast<Box*>(low_); }  // NOLINT(performance-no-int-to-ptr)
  static void release(Box* box);

  uint64_t low_ = 0;
  int64_t high_ = 0;
};

}  // namespace secc::runtime
