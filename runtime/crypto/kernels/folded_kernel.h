#pragma once

#include <utility>

#include "runtime/crypto/kernels/column_sums.h"

namespace secc::runtime {

/// The kernel for half as many numbers as the multiplier has lanes. The lower lanes work on their
/// low digits and the upper lanes on their high digits, so a product takes the time of 3 products
/// of digits and not 5, and a square 2 and not 3.5.
template <typename Lanes>
class FoldedKernel {
  using Sums = ColumnSums<Lanes>;
  using Vector = typename Lanes::Vector;
  using Half = typename Lanes::Half;
  static constexpr size_t kLanes = sizeof(Half) / sizeof(Word);

  static const Half* halves(const Word* words) { return reinterpret_cast<const Half*>(words); }

  static Vector join(Half lower, Half upper) {
    return [&]<size_t... kIndices>(std::index_sequence<kIndices...>) {
      return __builtin_shufflevector(lower, upper, kIndices...);
    }(std::make_index_sequence<2 * kLanes>());
  }

  template <size_t kWhich>
  static Half half(Vector both) {
    return [&]<size_t... kIndices>(std::index_sequence<kIndices...>) {
      return __builtin_shufflevector(both, both, (kWhich * kLanes + kIndices)...);
    }(std::make_index_sequence<kLanes>());
  }

  /// The columns are (a, a)·(c, d) + (0, b)·(c, c), or for a square (a, a)·(a, 2·b).
  template <bool kIsSquare>
  static void multiply(const DigitShape& shape, Word* x, const Word* y) {
    const size_t words = shape.words;
    Vector columns[7 * Sums::kMaxWords];
    Vector* const aa = columns + 2 * words;
    Vector* const cd = aa + words;
    Vector* const root = cd + words;
    Vector* const b = root + words;
    Vector* const cc = b + words;
    const Half factor = *halves(shape.reducer);
    const typename Sums::Reducer reducer{root, join(factor, factor), shape.wordBits};

    Half topBit{};
    for (size_t index = 0; index < words; ++index) {
      const Half c = halves(y)[index];
      Half d = halves(y)[words + index];
      if constexpr (kIsSquare) {
        const Half doubled = d + d + topBit;
        topBit = d >> (reducer.bits - 1);
        d = doubled & half<0>(reducer.mask);
      } else {
        b[index] = join(Half{}, halves(x)[words + index]);
        cc[index] = join(c, c);
      }
      columns[index] = columns[words + index] = Vector{};
      aa[index] = join(halves(x)[index], halves(x)[index]);
      cd[index] = join(c, d);
      root[index] = join(halves(shape.root)[index], halves(shape.root)[index]);
    }

    Vector carry{};
    Sums::inBlocks(words, [&]<size_t kRows>(size_t first) {
      Sums::template addRows<kRows>(columns + first, aa + first, cd, words);
      if (!kIsSquare) Sums::template addRows<kRows>(columns + first, b + first, cc, words);
      Vector multiple[kRows];
#pragma GCC unroll 10
      for (size_t row = 0; row < kRows; ++row) {
        Vector column = reducer.complete(columns[first + row], row, multiple) + carry;
        column -= join(Half{}, half<0>(reducer.multipleFor(column)));
        multiple[row] = reducer.multipleFor(column);
        carry = reducer.carryOf(column, multiple[row]);
      }
      Sums::template addRows<kRows>(columns + first, multiple, root, words);
    });

    Half* result = reinterpret_cast<Half*>(x);
    for (size_t index = 0; index < words; ++index) {
      const Vector word = reducer.finish(columns[words + index], carry);
      result[index] = half<0>(word);
      result[words + index] = half<1>(word);
    }
  }

  static void square(const DigitShape& shape, Word* x) { multiply<true>(shape, x, x); }

 public:
  static constexpr Kernel kKernel = {"folded",
                                     kLanes,
                                     nullptr,
                                     Sums::wordBits,
                                     multiply<false>,
                                     square,
                                     Sums::template lookUp<Half>};
};

}  // namespace secc::runtime
