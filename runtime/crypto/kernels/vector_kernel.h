#pragma once

#include "runtime/crypto/kernels/kernel.h"

namespace secc::runtime {

/// A kernel on a vector multiplier. Products are summed in columns of 64 bits, whose carries wait
/// until the end. `Lanes` describes the multiplier:
///
/// - `Vector`, a vector of `Word`;
/// - `kFactorBits`: it reads so many low bits of each factor;
/// - `addLow(sum, a, b)` adds a·b, or if `kSplitsProducts` only its low `kFactorBits` bits;
/// - `addHigh(sum, a, b)` adds the rest, shifted down;
/// - `kRows`: how many words of a factor, and as many sums, fit into the registers.
///
/// It uses no standard library, whose functions would be compiled for the special processor too.
template <typename Lanes>
class VectorKernel {
 public:
  static constexpr Kernel named(const char* name) {
    return {name, sizeof(Vector) / sizeof(Word), wordBits, multiply, square, lookUp};
  }

 private:
  using Vector = typename Lanes::Vector;

  static constexpr size_t wordsFor(unsigned rootBits, unsigned bits) {
    return (rootBits + kSpareBits + bits - 1) / bits;
  }

  /// A column takes three products for each word of a digit, and a carry that is less than one.
  /// Halves of split products are so short that they always fit.
  static constexpr unsigned wordBits(unsigned rootBits) {
    if (Lanes::kSplitsProducts) return Lanes::kFactorBits;
    unsigned bits = Lanes::kFactorBits - 1;  // A factor may be doubled.
    while (3 * wordsFor(rootBits, bits) + 1 > Word{1} << (64 - 2 * bits)) --bits;
    return bits;
  }

  static constexpr size_t kMaxWords = wordsFor(kMaxRootBits, wordBits(kMaxRootBits));
  static_assert(!Lanes::kSplitsProducts || 6 * kMaxWords + 2 < Word{1}
                                                                   << (64 - Lanes::kFactorBits));

  static const Vector* vectors(const Word* words) { return reinterpret_cast<const Vector*>(words); }
  static Vector* vectors(Word* words) { return reinterpret_cast<Vector*>(words); }

  /// Calls `body.operator()<rows>(first)` for blocks of rows that cover those below `count`.
  template <size_t kRows = Lanes::kRows, typename Body>
  [[gnu::always_inline]] static void inBlocks(size_t count, const Body& body, size_t first = 0) {
    for (; count - first >= kRows; first += kRows) body.template operator()<kRows>(first);
    if constexpr (kRows > 1) inBlocks<kRows - 1>(count, body, first);
  }

  /// columns += x·y, or twice that, for `kRows` words of x and `count` words of y.
  template <size_t kRows, bool kTwice = false>
  [[gnu::noinline]] static void addRows(Vector* columns, const Vector* x, const Vector* y,
                                        size_t count) {
    // A multiplier that splits its products has no bit to spare for a doubled factor.
    constexpr bool kDoublesSums = kTwice && Lanes::kSplitsProducts;
    Vector rows[kRows];
    Vector pending[kRows];  // What the next columns have so far.
#pragma GCC unroll 8
    for (size_t row = 0; row < kRows; ++row) {
      rows[row] = kTwice && !kDoublesSums ? x[row] + x[row] : x[row];
      pending[row] = Vector{};
    }
#pragma GCC unroll 2
    for (size_t index = 0; index < count; ++index) {
      const Vector word = y[index];
      const Vector finished = Lanes::addLow(pending[0], rows[0], word);
      columns[index] += kDoublesSums ? finished + finished : finished;
#pragma GCC unroll 8
      for (size_t row = 1; row < kRows; ++row) {
        pending[row - 1] =
            Lanes::addHigh(Lanes::addLow(pending[row], rows[row], word), rows[row - 1], word);
      }
      pending[kRows - 1] = Lanes::addHigh(Vector{}, rows[kRows - 1], word);
    }
#pragma GCC unroll 8
    for (size_t row = 0; row < kRows; ++row) {
      columns[count + row] += kDoublesSums ? pending[row] + pending[row] : pending[row];
    }
  }

  /// columns += x², for `kRows` words.
  template <size_t kRows>
  static void addSquare(Vector* columns, const Vector* x) {
#pragma GCC unroll 16
    for (size_t column = 0; column < 2 * kRows; ++column) {
      Vector sum{};
#pragma GCC unroll 8
      for (size_t row = 0; row < kRows; ++row) {
        if (2 * row < column && column < kRows + row) {
          sum = Lanes::addLow(sum, x[row], x[column - row]);
        }
        if (2 * row + 1 < column && column <= kRows + row) {
          sum = Lanes::addHigh(sum, x[row], x[column - row - 1]);
        }
      }
      const Vector word = x[column / 2];
      columns[column] += column % 2 == 0 ? Lanes::addLow(sum + sum, word, word)
                                         : Lanes::addHigh(sum + sum, word, word);
    }
  }

  /// The columns of both digits of a product, before the division by R.
  class Columns {
   public:
    explicit Columns(const DigitShape& shape)
        : words_(shape.words),
          wordBits_(shape.wordBits),
          root_(vectors(shape.root)),
          reducer_(*vectors(shape.reducer)),
          mask_(Vector{} + ((Word{1} << shape.wordBits) - 1)) {
      for (size_t index = 0; index < 4 * words_; ++index) sums_[index] = Vector{};
    }

    Vector* low() { return sums_; }
    Vector* high() { return sums_ + 2 * words_; }

    /// Adds the multiples of M that clear the lower halves, and writes the upper halves to x.
    void reduceInto(Vector* x) {
      Vector lowCarry{};
      Vector highCarry{};
      inBlocks(words_, [&]<size_t kRows>(size_t first) {
        Vector lowMultiple[kRows];
        Vector highMultiple[kRows];
        // The two chains of dependent steps are side by side, so that one fills the other's waits.
        // Taking m off may wrap a column, but by less than a word, so clearing it wraps it back.
#pragma GCC unroll 8
        for (size_t row = 0; row < kRows; ++row) {
          clear(low()[first + row], row, lowMultiple, lowCarry);
          clear(high()[first + row] - lowMultiple[row], row, highMultiple, highCarry);
        }
        addRows<kRows>(low() + first, lowMultiple, root_, words_);
        addRows<kRows>(high() + first, highMultiple, root_, words_);
      });
      for (size_t index = 0; index < words_; ++index) {
        lowCarry += low()[words_ + index];
        highCarry += high()[words_ + index];
        x[index] = lowCarry & mask_;
        x[words_ + index] = highCarry & mask_;
        lowCarry >>= wordBits_;
        highCarry >>= wordBits_;
      }
    }

   private:
    /// Finds the word `row` of a block's multiple, given those before it, and the carry it leaves.
    [[gnu::always_inline]] void clear(Vector column, size_t row, Vector* multiple,
                                      Vector& carry) const {
#pragma GCC unroll 8
      for (size_t earlier = 0; earlier < row; ++earlier) {
        column = Lanes::addLow(column, multiple[earlier], root_[row - earlier]);
        column = Lanes::addHigh(column, multiple[earlier], root_[row - earlier - 1]);
      }
      column += carry;
      multiple[row] = Lanes::addLow(Vector{}, column, reducer_) & mask_;
      carry = Lanes::addLow(column, multiple[row], root_[0]) >> wordBits_;
    }

    const size_t words_;
    const unsigned wordBits_;
    const Vector* const root_;
    const Vector reducer_;
    const Vector mask_;
    Vector sums_[4 * kMaxWords];
  };

  static void multiply(const DigitShape& shape, Word* x, const Word* y) {
    const size_t words = shape.words;
    const Vector* a = vectors(x);
    const Vector* c = vectors(y);
    Columns columns(shape);
    inBlocks(words, [&]<size_t kRows>(size_t first) {
      addRows<kRows>(columns.low() + first, a + first, c, words);
      addRows<kRows>(columns.high() + first, a + first, c + words, words);
      addRows<kRows>(columns.high() + first, a + words + first, c, words);
    });
    columns.reduceInto(vectors(x));
  }

  static void square(const DigitShape& shape, Word* x) {
    const size_t words = shape.words;
    const Vector* a = vectors(x);
    Columns columns(shape);
    inBlocks(words, [&]<size_t kRows>(size_t first) {
      const size_t next = first + kRows;
      addSquare<kRows>(columns.low() + 2 * first, a + first);
      addRows<kRows, true>(columns.low() + first + next, a + first, a + next, words - next);
      addRows<kRows, true>(columns.high() + first, a + first, a + words, words);
    });
    columns.reduceInto(vectors(x));
  }

  /// `Stored` is a vector, or a word that stands for all lanes.
  template <typename Stored>
  static void scan(size_t words, Vector* x, const Stored* table, size_t entries, Vector indices) {
    constexpr bool kIsPaired = Lanes::kFactorBits <= kPairedWordBits;
    const size_t stored = kIsPaired ? words : 2 * words;
    for (size_t first = 0; first < stored; first += kTableBlock) {
      Vector found[kTableBlock] = {};
      Vector candidate{};
      for (size_t entry = 0; entry < entries; ++entry, candidate += 1, table += kTableBlock) {
        const auto isWanted = reinterpret_cast<Vector>(candidate == indices);
#pragma GCC unroll 8
        for (size_t word = 0; word < kTableBlock; ++word) found[word] |= table[word] & isWanted;
      }
#pragma GCC unroll 8
      for (size_t word = 0; word < kTableBlock; ++word) {
        if (first + word >= stored) break;
        if constexpr (kIsPaired) {
          x[first + word] = found[word] & ((Word{1} << kPairedWordBits) - 1);
          x[words + first + word] = found[word] >> kPairedWordBits;
        } else {
          x[first + word] = found[word];
        }
      }
    }
  }

  static void lookUp(const DigitShape& shape, Word* x, const TableShape& table,
                     const Word* indices) {
    if (table.isShared) {
      scan(shape.words, vectors(x), table.words, table.entries, *vectors(indices));
    } else {
      scan(shape.words, vectors(x), vectors(table.words), table.entries, *vectors(indices));
    }
  }
};

}  // namespace secc::runtime
