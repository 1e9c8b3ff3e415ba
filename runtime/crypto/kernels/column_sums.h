#pragma once

#include "runtime/crypto/kernels/kernel.h"

namespace secc::runtime {

/// The pieces of a kernel on a vector multiplier. Products are summed in columns of 64 bits, whose
/// carries wait until the end. `Lanes` describes the multiplier:
///
/// - `Vector`, a vector of `Word`, and `Half`, one of half that length;
/// - `kFactorBits`: it reads so many low bits of each factor;
/// - `addLow(sum, a, b)` adds a·b, or if `kSplitsProducts` only its low `kFactorBits` bits;
/// - `addHigh(sum, a, b)` adds the rest, shifted down;
/// - `kRows`: how many words of a factor, and as many sums, fit into the registers;
/// - if it can, `pick(a, b, indices)`: for each lane, the word of a and b at its index's low bits.
///
/// Kernels call no function of the standard library: it would be compiled for the special processor
/// too.
template <typename Lanes>
struct ColumnSums {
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
#pragma GCC unroll 10
    for (size_t row = 0; row < kRows; ++row) {
      rows[row] = kTwice && !kDoublesSums ? x[row] + x[row] : x[row];
      pending[row] = Vector{};
    }
#pragma GCC unroll 2
    for (size_t index = 0; index < count; ++index) {
      const Vector word = y[index];
      const Vector finished = Lanes::addLow(pending[0], rows[0], word);
      columns[index] += kDoublesSums ? finished + finished : finished;
#pragma GCC unroll 10
      for (size_t row = 1; row < kRows; ++row) {
        pending[row - 1] =
            Lanes::addHigh(Lanes::addLow(pending[row], rows[row], word), rows[row - 1], word);
      }
      pending[kRows - 1] = Lanes::addHigh(Vector{}, rows[kRows - 1], word);
    }
#pragma GCC unroll 10
    for (size_t row = 0; row < kRows; ++row) {
      columns[count + row] += kDoublesSums ? pending[row] + pending[row] : pending[row];
    }
  }

  /// columns += x², for `kRows` words.
  template <size_t kRows>
  static void addSquare(Vector* columns, const Vector* x) {
#pragma GCC unroll 20
    for (size_t column = 0; column < 2 * kRows; ++column) {
      Vector sum{};
#pragma GCC unroll 10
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

  /// Montgomery's reduction, a word at a time.
  struct Reducer {
    const Vector* root;
    Vector factor;
    unsigned bits;
    Vector mask = Vector{} + ((Word{1} << bits) - 1);

    /// A column of a block, with what the block's earlier words of the multiple add to it.
    [[gnu::always_inline]] Vector complete(Vector column, size_t row,
                                           const Vector* multiple) const {
#pragma GCC unroll 10
      for (size_t earlier = 0; earlier < row; ++earlier) {
        column = Lanes::addLow(column, multiple[earlier], root[row - earlier]);
        column = Lanes::addHigh(column, multiple[earlier], root[row - earlier - 1]);
      }
      return column;
    }

    /// The word of the multiple of M that clears a column.
    Vector multipleFor(Vector column) const {
      return Lanes::addLow(Vector{}, column, factor) & mask;
    }

    /// What is left of the column then. Taking m off a column of the high digit may have wrapped
    /// it, but by less than a word, so clearing it wraps it back.
    Vector carryOf(Vector column, Vector multiple) const {
      return Lanes::addLow(column, multiple, root[0]) >> bits;
    }

    /// The next word of the result.
    Vector finish(Vector column, Vector& carry) const {
      column += carry;
      carry = column >> bits;
      return column & mask;
    }
  };

  /// `Kernel::lookUp`, for lanes of the type `Item`.
  template <typename Item>
  static void lookUp(const DigitShape& shape, Word* x, const TableShape& table,
                     const Word* indices) {
    Item* items = reinterpret_cast<Item*>(x);
    const Item wanted = *reinterpret_cast<const Item*>(indices);
    const Item* rows = reinterpret_cast<const Item*>(table.words);
    if (!table.isShared) {
      scan(shape.words, items, rows, table.entries, wanted);
    } else if constexpr (requires { Lanes::pick(wanted, wanted, wanted); }) {
      pickAll(shape.words, items, rows, table.entries, wanted);
    } else {
      scan(shape.words, items, table.words, table.entries, wanted);
    }
  }

  /// Reads a shared table two vectors at a time, and chooses among their words in the registers.
  static void pickAll(size_t words, Vector* x, const Vector* table, size_t entries,
                      Vector indices) {
    static_assert(Lanes::kFactorBits > kPairedWordBits);
    constexpr size_t kAtOnce = 2 * sizeof(Vector) / sizeof(Word);
    const Vector wanted = indices / kAtOnce;
    for (size_t word = 0; word < 2 * words; ++word) {
      Vector found{};
      Vector candidate{};
      for (size_t first = 0; first < entries; first += kAtOnce, candidate += 1, table += 2) {
        const auto isWanted = reinterpret_cast<Vector>(candidate == wanted);
        found |= Lanes::pick(table[0], table[1], indices) & isWanted;
      }
      x[word] = found;
    }
  }

  /// `Stored` is an `Item`, or a word that stands for all lanes.
  template <typename Item, typename Stored>
  static void scan(size_t words, Item* x, const Stored* table, size_t entries, Item indices) {
    constexpr bool kIsPaired = Lanes::kFactorBits <= kPairedWordBits;
    const size_t stored = kIsPaired ? words : 2 * words;
    constexpr bool kIsShared = sizeof(Stored) == sizeof(Word);
    const size_t wordStep = kIsShared ? entries : 1;
    for (size_t first = 0; first < stored; first += kTableBlock) {
      const Stored* next = table + first * entries;
      Item found[kTableBlock] = {};
      Item candidate{};
      for (size_t entry = 0; entry < entries; ++entry, candidate += 1) {
        const auto isWanted = reinterpret_cast<Item>(candidate == indices);
#pragma GCC unroll 10
        for (size_t word = 0; word < kTableBlock; ++word) {
          found[word] |= next[word * wordStep] & isWanted;
        }
        next += kIsShared ? 1 : kTableBlock;
      }
#pragma GCC unroll 10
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
};

}  // namespace secc::runtime
