#pragma once

#include "runtime/crypto/kernels/column_sums.h"
#include "runtime/crypto/kernels/folded_kernel.h"

namespace secc::runtime {

/// The kernel with a number in each lane of the multiplier.
template <typename Lanes>
class VectorKernel {
 public:
  static constexpr Kernel named(const char* name) {
    return {name,
            sizeof(Vector) / sizeof(Word),
            &FoldedKernel<Lanes>::kKernel,
            Sums::wordBits,
            multiply,
            square,
            Sums::template lookUp<Vector>};
  }

 private:
  using Sums = ColumnSums<Lanes>;
  using Vector = typename Lanes::Vector;

  static const Vector* vectors(const Word* words) { return reinterpret_cast<const Vector*>(words); }

  static void multiply(const DigitShape& shape, Word* x, const Word* y) {
    const size_t words = shape.words;
    const Vector* a = vectors(x);
    const Vector* c = vectors(y);
    reduceSums(shape, x, [&]<size_t kRows>(size_t first, Vector* low, Vector* high) {
      Sums::template addRows<kRows>(low + first, a + first, c, words);
      Sums::template addRows<kRows>(high + first, a + first, c + words, words);
      Sums::template addRows<kRows>(high + first, a + words + first, c, words);
    });
  }

  static void square(const DigitShape& shape, Word* x) {
    const size_t words = shape.words;
    const Vector* a = vectors(x);
    reduceSums(shape, x, [&]<size_t kRows>(size_t first, Vector* low, Vector* high) {
      const size_t next = first + kRows;
      Sums::template addSquare<kRows>(low + 2 * first, a + first);
      Sums::template addRows<kRows, true>(low + first + next, a + first, a + next, words - next);
      Sums::template addRows<kRows, true>(high + first, a + first, a + words, words);
    });
  }

  /// x ← the columns that `addBlock` sums for each digit, divided by R.
  template <typename AddBlock>
  static void reduceSums(const DigitShape& shape, Word* x, const AddBlock& addBlock) {
    const size_t words = shape.words;
    Vector low[4 * Sums::kMaxWords];
    Vector* high = low + 2 * words;
    for (size_t index = 0; index < 4 * words; ++index) low[index] = Vector{};

    const typename Sums::Reducer reducer{vectors(shape.root), *vectors(shape.reducer),
                                         shape.wordBits};
    Vector lowCarry{};
    Vector highCarry{};
    Sums::inBlocks(words, [&]<size_t kRows>(size_t first) {
      addBlock.template operator()<kRows>(first, low, high);
      Vector m[kRows];
      Vector highM[kRows];
      // Two chains of dependent steps, side by side, so that one fills the other's waits.
#pragma GCC unroll 10
      for (size_t row = 0; row < kRows; ++row) {
        Vector column = reducer.complete(low[first + row], row, m) + lowCarry;
        m[row] = reducer.multipleFor(column);
        lowCarry = reducer.carryOf(column, m[row]);
        column = reducer.complete(high[first + row], row, highM) - m[row] + highCarry;
        highM[row] = reducer.multipleFor(column);
        highCarry = reducer.carryOf(column, highM[row]);
      }
      Sums::template addRows<kRows>(low + first, m, reducer.root, words);
      Sums::template addRows<kRows>(high + first, highM, reducer.root, words);
    });

    Vector* result = reinterpret_cast<Vector*>(x);
    for (size_t index = 0; index < words; ++index) {
      result[index] = reducer.finish(low[words + index], lowCarry);
      result[words + index] = reducer.finish(high[words + index], highCarry);
    }
  }
};

}  // namespace secc::runtime
