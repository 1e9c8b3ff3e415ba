#pragma once

#include <cstring>
#include <utility>

#include "runtime/garbling/kernels/kernel.h"

/// The loops of a `GateKernel`, for vectors of any width. `Unit` gives the instructions:
///
///     Vector                 a vector of uint64_t that holds whole blocks
///     spread(label)          the label in every block
///     encrypt<kStep>(keys, vectors)   AES on vector i under keys[i·kStep]
///     multiply<kHalves>(a, b)         the carry-less product of a half of each block
namespace secc::runtime {

template <typename Unit>
struct Blocks {
  using Vector = typename Unit::Vector;
  static constexpr size_t kWidth = sizeof(Vector) / sizeof(Label);

  static Vector load(const void* from) {
    Vector vector;
    std::memcpy(&vector, from, sizeof(vector));
    return vector;
  }
  static void store(void* to, Vector vector) { std::memcpy(to, &vector, sizeof(vector)); }

  /// In each block, half `kHalf` of a, and then that of b.
  template <size_t kHalf>
  static Vector halves(Vector a, Vector b) {
    return [&]<size_t... kAt>(std::index_sequence<kAt...>) {
      return __builtin_shufflevector(a, b, (kAt / 2 * 2 + kHalf + kAt % 2 * 2 * kWidth)...);
    }(std::make_index_sequence<2 * kWidth>());
  }

  /// All ones in the blocks whose lowest bit is 1.
  static Vector ifOdd(Vector labels) { return -(halves<0>(labels, labels) & 1); }

  /// `first` + `offset`, and on from there.
  static Vector counting(Label first, uint64_t offset) {
    return [&]<size_t... kAt>(std::index_sequence<kAt...>) {
      return Unit::spread(first) + Vector{(kAt % 2 == 0 ? kAt / 2 : 0)...} +
             (Vector{(kAt % 2 == 0 ? UINT64_MAX : 0)...} & offset);
    }(std::make_index_sequence<2 * kWidth>());
  }

  /// Replaces each vector by its hash, under the tweaks from `tweakOf(i)` on.
  template <size_t kCount, typename TweakOf>
  [[gnu::always_inline]] static void hash(Hasher hasher, Vector (&vectors)[kCount],
                                          const TweakOf& tweakOf) {
    Unit::template encrypt<0>(hasher.key, vectors);
    Vector tweaked[kCount];
    for (size_t i = 0; i < kCount; ++i)
      tweaked[i] = vectors[i] ^ counting(hasher.tweak, tweakOf(i));
    Unit::template encrypt<0>(hasher.key, tweaked);
    for (size_t i = 0; i < kCount; ++i) vectors[i] ^= tweaked[i];
  }
};

/// `Narrow` takes the single blocks that fill no vector.
template <typename Wide, typename Narrow>
class VectorGates {
 public:
  static constexpr GateKernel kernel(AesKey (*expand)(Label)) {
    return {expand, hash, garble, evaluate, expandTree, innerProduct, transpose};
  }

 private:
  using B = Blocks<Wide>;
  using Vector = typename B::Vector;

  /// Covers `count` labels with calls of `step`, on `kMost` vectors at a time where it can. So many
  /// independent blocks hide the latency of AES.
  template <size_t kMost, typename Step>
  static void sweep(size_t count, const Step& step) {
    size_t at = 0;
    for (; at + kMost * B::kWidth <= count; at += kMost * B::kWidth) {
      step.template operator()<Wide, kMost>(at);
    }
    for (; at + B::kWidth <= count; at += B::kWidth) step.template operator()<Wide, 1>(at);
    for (; at < count; ++at) step.template operator()<Narrow, 1>(at);
  }

  static void hash(Hasher hasher, const Label* in, Label offset, size_t count, Label* out) {
    sweep<8>(count, [=]<typename Unit, size_t kCount>(size_t at) {
      using U = Blocks<Unit>;
      const auto place = [&](size_t i) { return at + i * U::kWidth; };
      typename U::Vector x[kCount];
      for (size_t i = 0; i < kCount; ++i) x[i] = U::load(in + place(i)) ^ Unit::spread(offset);
      U::hash(hasher, x, place);
      for (size_t i = 0; i < kCount; ++i) U::store(out + place(i), x[i]);
    });
  }

  // The table has the garbler's halves of all gates, and then the evaluator's.
  static void garble(Hasher hasher, Label offset, const Label* a, const Label* b, size_t count,
                     char* table, Label* out) {
    sweep<2>(count, [=]<typename Unit, size_t kCount>(size_t at) {
      using U = Blocks<Unit>;
      const auto delta = Unit::spread(offset);
      typename U::Vector h[4 * kCount];
      for (size_t i = 0; i < 2 * kCount; ++i) {
        h[2 * i] = U::load((i % 2 == 0 ? a : b) + at + i / 2 * U::kWidth);
        h[2 * i + 1] = h[2 * i] ^ delta;
      }
      U::hash(hasher, h, [&](size_t i) { return at + i / 4 * U::kWidth + i / 2 % 2 * count; });
      for (size_t i = 0; i < kCount; ++i) {
        const size_t gate = at + i * U::kWidth;
        const auto left = U::load(a + gate);
        const auto isRightOdd = U::ifOdd(U::load(b + gate));
        const auto garblers = h[4 * i] ^ h[4 * i + 1] ^ (delta & isRightOdd);
        const auto rights = h[4 * i + 2] ^ h[4 * i + 3];
        U::store(table + gate * sizeof(Label), garblers);
        U::store(table + (count + gate) * sizeof(Label), rights ^ left);
        U::store(out + gate,
                 h[4 * i] ^ (garblers & U::ifOdd(left)) ^ h[4 * i + 2] ^ (rights & isRightOdd));
      }
    });
  }

  static void evaluate(Hasher hasher, const Label* a, const Label* b, size_t count,
                       const char* table, Label* out) {
    sweep<4>(count, [=]<typename Unit, size_t kCount>(size_t at) {
      using U = Blocks<Unit>;
      typename U::Vector h[2 * kCount];
      for (size_t i = 0; i < 2 * kCount; ++i) {
        h[i] = U::load((i % 2 == 0 ? a : b) + at + i / 2 * U::kWidth);
      }
      U::hash(hasher, h, [&](size_t i) { return at + i / 2 * U::kWidth + i % 2 * count; });
      for (size_t i = 0; i < kCount; ++i) {
        const size_t gate = at + i * U::kWidth;
        const auto left = U::load(a + gate);
        const auto garblers = U::load(table + gate * sizeof(Label));
        const auto evaluators = U::load(table + (count + gate) * sizeof(Label));
        U::store(out + gate, h[2 * i] ^ (garblers & U::ifOdd(left)) ^ h[2 * i + 1] ^
                                 ((evaluators ^ left) & U::ifOdd(U::load(b + gate))));
      }
    });
  }

  static void expandTree(const AesKey* leaves, Label counter, size_t blocks, Label* columns,
                         Label* total) {
    constexpr size_t kHalf = kTreeLeaves / 2;
    for (size_t at = 0; at < blocks; at += B::kWidth) {
      // The two halves of the leaves take their turns, so that the vectors stay in registers.
      Vector sums[kTreeDepth - 1] = {};
      Vector totals[2];
      for (size_t half = 0; half < 2; ++half) {
        Vector x[kHalf];
        for (Vector& each : x) each = B::counting(counter, at);
        Wide::template encrypt<1>(leaves + half * kHalf, x);
#pragma GCC unroll 8
        for (size_t column = 0; column + 1 < kTreeDepth; ++column) {
#pragma GCC unroll 8
          for (size_t pair = 0; pair < kHalf >> (column + 1); ++pair) {
            sums[column] ^= x[2 * pair + 1];
            x[pair] = x[2 * pair] ^ x[2 * pair + 1];
          }
        }
        totals[half] = x[0];
      }
      for (size_t column = 0; column < kTreeDepth; ++column) {
        B::store(columns + column * blocks + at,
                 column + 1 < kTreeDepth ? sums[column] : totals[1]);
      }
      B::store(total + at, totals[0] ^ totals[1]);
    }
  }

  static Label innerProduct(const Label* x, const Label* y, size_t blocks) {
    Vector low{};
    Vector middle{};
    Vector high{};
    for (size_t at = 0; at < blocks; at += B::kWidth) {
      const Vector a = B::load(x + at);
      const Vector b = B::load(y + at);
      low ^= Wide::template multiply<0x00>(a, b);
      middle ^= Wide::template multiply<0x01>(a, b);
      middle ^= Wide::template multiply<0x10>(a, b);
      high ^= Wide::template multiply<0x11>(a, b);
    }
    // t^128 = t^7 + t^2 + t + 1 folds the top half of `high` into `middle`, and so on down.
    const Vector tail = Wide::spread({0x87, 0});
    middle ^= Wide::template multiply<0x01>(high, tail);
    low ^= Wide::template multiply<0x00>(high, tail) ^ Wide::template multiply<0x01>(middle, tail) ^
           B::template halves<0>(Vector{}, middle);
    Label sum{};
    for (size_t block = 0; block < B::kWidth; ++block) {
      sum = {sum.low ^ low[2 * block], sum.high ^ low[2 * block + 1]};
    }
    return sum;
  }

  /// Three steps of Eklundh's transposition on rows that lie `kStep` apart: it swaps squares of
  /// 4·`kStep`, 2·`kStep` and `kStep` bits across the diagonal.
  template <size_t kStep>
  [[gnu::always_inline]] static void swapSquares(Vector (&rows)[8]) {
#pragma GCC unroll 3
    for (size_t gap = 4; gap != 0; gap /= 2) {
      const size_t bits = gap * kStep;
      const uint64_t mask = UINT64_MAX / ((uint64_t{1} << bits) + 1);
#pragma GCC unroll 8
      for (size_t row = 0; row < 8; ++row) {
        if ((row & gap) != 0) continue;
        const Vector swapped = ((rows[row] >> bits) ^ rows[row + gap]) & mask;
        rows[row] ^= swapped << bits;
        rows[row + gap] ^= swapped;
      }
    }
  }

  static void transpose(const Label* columns, size_t blocks, Label* rows) {
    for (size_t at = 0; at < blocks; at += B::kWidth) {
      Vector square[kColumns];
      Vector x[8];
      for (size_t group = 0; group < kColumns / 8; ++group) {
        const size_t first = group / 8 * 64 + group % 8;
        for (size_t i = 0; i < 8; ++i) x[i] = B::load(columns + (first + 8 * i) * blocks + at);
        swapSquares<8>(x);
        for (size_t i = 0; i < 8; ++i) square[first + 8 * i] = x[i];
      }
      for (size_t first = 0; first < kColumns; first += 8) {
        for (size_t i = 0; i < 8; ++i) x[i] = square[first + i];
        swapSquares<1>(x);
        for (size_t i = 0; i < 8; ++i) square[first + i] = x[i];
      }
      for (size_t row = 0; row < 64; ++row) {
        const Vector both[] = {B::template halves<0>(square[row], square[64 + row]),
                               B::template halves<1>(square[row], square[64 + row])};
        for (size_t i = 0; i < 2 * B::kWidth; ++i) {
          std::memcpy(rows + (at + i % B::kWidth) * kColumns + i / B::kWidth * 64 + row,
                      reinterpret_cast<const char*>(both) + i * sizeof(Label), sizeof(Label));
        }
      }
    }
  }
};

}  // namespace secc::runtime
