#pragma once

#include <cstring>
#include <type_traits>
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

  /// Block i is `blockAt(i)`.
  template <typename BlockAt>
  static Vector gather(const BlockAt& blockAt) {
    Vector vector{};
    for (size_t i = 0; i < kWidth; ++i) {
      const Vector numbers = counting({}, 0);
      vector |= Unit::spread(blockAt(i)) & Vector(halves<0>(numbers, numbers) == i);
    }
    return vector;
  }
  static void scatter(Label* to, size_t stride, Vector vector) {
    for (size_t i = 0; i < kWidth; ++i) {
      std::memcpy(to + i * stride, reinterpret_cast<const char*>(&vector) + i * sizeof(Label),
                  sizeof(Label));
    }
  }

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
    finishHash(hasher, vectors, tweakOf);
  }
  /// The same, given π(x).
  template <size_t kCount, typename TweakOf>
  [[gnu::always_inline]] static void finishHash(Hasher hasher, Vector (&vectors)[kCount],
                                                const TweakOf& tweakOf) {
    Vector tweaked[kCount];
    for (size_t i = 0; i < kCount; ++i)
      tweaked[i] = vectors[i] ^ counting(hasher.tweak, tweakOf(i));
    Unit::template encrypt<0>(hasher.key, tweaked);
    for (size_t i = 0; i < kCount; ++i) vectors[i] ^= tweaked[i];
  }

  /// a = a AND b, for the gates from `at` on in a row of `count`. The row's table has the garbler's
  /// halves of all its gates, and then the evaluator's.
  template <size_t kCount>
  [[gnu::always_inline]] static void both(Hasher hasher, Vector delta, Vector (&a)[kCount],
                                          const Vector (&b)[kCount], size_t at, size_t count,
                                          char* table) {
    Vector h[4 * kCount];
    for (size_t i = 0; i < 2 * kCount; ++i) {
      h[2 * i] = i % 2 == 0 ? a[i / 2] : b[i / 2];
      h[2 * i + 1] = h[2 * i] ^ delta;
    }
    hash(hasher, h, [&](size_t i) { return at + i / 4 * kWidth + i / 2 % 2 * count; });
    for (size_t i = 0; i < kCount; ++i) {
      const size_t gate = at + i * kWidth;
      const Vector garblers = h[4 * i] ^ h[4 * i + 1] ^ (delta & ifOdd(b[i]));
      const Vector rights = h[4 * i + 2] ^ h[4 * i + 3];
      store(table + gate * sizeof(Label), garblers);
      store(table + (count + gate) * sizeof(Label), rights ^ a[i]);
      a[i] = h[4 * i] ^ (garblers & ifOdd(a[i])) ^ h[4 * i + 2] ^ (rights & ifOdd(b[i]));
    }
  }

  /// The evaluator's side of that.
  template <size_t kCount>
  [[gnu::always_inline]] static void both(Hasher hasher, Vector /*delta*/, Vector (&a)[kCount],
                                          const Vector (&b)[kCount], size_t at, size_t count,
                                          const char* table) {
    Vector h[2 * kCount];
    for (size_t i = 0; i < 2 * kCount; ++i) h[i] = i % 2 == 0 ? a[i / 2] : b[i / 2];
    hash(hasher, h, [&](size_t i) { return at + i / 2 * kWidth + i % 2 * count; });
    for (size_t i = 0; i < kCount; ++i) {
      const size_t gate = at + i * kWidth;
      const Vector garblers = load(table + gate * sizeof(Label));
      const Vector evaluators = load(table + (count + gate) * sizeof(Label));
      a[i] =
          h[2 * i] ^ (garblers & ifOdd(a[i])) ^ h[2 * i + 1] ^ ((evaluators ^ a[i]) & ifOdd(b[i]));
    }
  }
};

/// `Narrow` takes the single blocks that fill no vector.
template <typename Wide, typename Narrow>
class VectorGates {
 public:
  static constexpr GateKernel kernel(AesKey (*expand)(Label)) {
    return {expand,           hash,         hashCopies,         both<char>,
            both<const char>, ripple<char>, ripple<const char>, expandTree,
            innerProduct,     transpose};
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

  static void hashCopies(Hasher hasher, const Label* in, Label offset, size_t count, size_t copies,
                         Label* out) {
    const size_t padded = (copies + B::kWidth - 1) / B::kWidth * B::kWidth;
    for (size_t first = 0; first < count * copies; first += copies) {
      typename Narrow::Vector single[1] = {Narrow::spread(*in++) ^ Narrow::spread(offset)};
      Narrow::template encrypt<0>(hasher.key, single);
      const Label permuted{single[0][0], single[0][1]};
      sweep<4>(padded, [=]<typename Unit, size_t kCount>(size_t at) {
        using U = Blocks<Unit>;
        const auto place = [&](size_t i) { return first + at + i * U::kWidth; };
        typename U::Vector x[kCount];
        for (auto& each : x) each = Unit::spread(permuted);
        U::finishHash(hasher, x, place);
        for (size_t i = 0; i < kCount; ++i) U::store(out + place(i), x[i]);
      });
    }
  }

  /// The evaluator, whose table is constant, has half the hashes for each gate.
  template <typename Byte>
  static constexpr size_t kGatesAtOnce = std::is_const_v<Byte> ? 4 : 2;

  template <typename Byte>
  static void both(Hasher hasher, Label offset, const Label* a, const Label* b, size_t count,
                   Byte* table, Label* out) {
    sweep<kGatesAtOnce<Byte>>(count, [=]<typename Unit, size_t kCount>(size_t at) {
      using U = Blocks<Unit>;
      typename U::Vector x[kCount];
      typename U::Vector y[kCount];
      for (size_t i = 0; i < kCount; ++i) {
        x[i] = U::load(a + at + i * U::kWidth);
        y[i] = U::load(b + at + i * U::kWidth);
      }
      U::both(hasher, Unit::spread(offset), x, y, at, count, table);
      for (size_t i = 0; i < kCount; ++i) U::store(out + at + i * U::kWidth, x[i]);
    });
  }

  // The next borrow is this one where z and r agree, and else r. A test carries whether all agree.
  template <typename Unit, size_t kCount, typename Byte>
  static void rippleLanes(Hasher hasher, Label offset, const Ripple job, Byte* table, size_t at) {
    using U = Blocks<Unit>;
    using Wires = typename U::Vector[kCount];
    const auto one = Unit::spread(offset);
    const size_t outputs = job.bits - job.lowest;
    Wires carry;
    Wires z{};
    for (auto& wire : carry) wire = Unit::spread(job.borrow);
    for (size_t bit = 0; bit < job.bits; ++bit) {
      Wires r;
      Wires agrees;
      Wires output;
      for (size_t i = 0; i < kCount; ++i) {
        const size_t lane = at + i * U::kWidth;
        // For the next step's lanes: each of their labels, and their part of this row of the table.
        const size_t later = lane + kCount * U::kWidth;
        __builtin_prefetch(job.r + later * job.bits + bit * U::kWidth);
        __builtin_prefetch(table + later * sizeof(Label));
        __builtin_prefetch(table + (job.lanes + later) * sizeof(Label));
        r[i] = U::gather([&](size_t j) -> auto& { return job.r[(lane + j) * job.bits + bit]; });
        if (!std::is_const_v<Byte> && bit % 64 == 0) {
          const uint64_t* words = job.z + bit / 64 * job.lanes + lane;
          z[i] = U::gather([&](size_t j) { return Label{words[j], words[j]}; });
        }
        agrees[i] = std::is_const_v<Byte> ? r[i] : r[i] ^ (one & ((z[i] & 1) - 1));
        z[i] >>= 1;
        output[i] = agrees[i] ^ carry[i];
        if (job.isTest) r[i] = typename U::Vector{};
        carry[i] = job.isTest && bit == 0 ? agrees[i] : carry[i] ^ r[i];
      }
      if (bit != (job.isTest ? 0 : job.bits - 1)) {
        U::both(hasher, one, carry, agrees, at, job.lanes, table);
        hasher.tweak.low += 2 * job.lanes;
        table += 2 * job.lanes * sizeof(Label);
        for (size_t i = 0; i < kCount; ++i) carry[i] ^= r[i];
      }
      for (size_t i = 0; bit >= job.lowest && i < kCount; ++i) {
        U::scatter(job.out + (at + i * U::kWidth) * outputs + bit - job.lowest, outputs,
                   (job.isTest ? carry[i] : output[i]) ^ one);
      }
    }
  }

  // Few lanes would wait for AES at every bit, so the last step reaches back and does some again.
  template <typename Byte>
  static void ripple(Hasher hasher, Label offset, const Ripple& job, Byte* table) {
    const auto cover = [&]<typename Unit, size_t kCount>() {
      constexpr size_t kLanes = kCount * Blocks<Unit>::kWidth;
      for (size_t at = 0; job.lanes >= kLanes && at < job.lanes; at += kLanes) {
        rippleLanes<Unit, kCount>(hasher, offset, job, table,
                                  at + kLanes > job.lanes ? job.lanes - kLanes : at);
      }
      return job.lanes >= kLanes;
    };
    if (cover.template operator()<Wide, kGatesAtOnce<Byte>>()) return;
    if (!cover.template operator()<Wide, 1>()) cover.template operator()<Narrow, 1>();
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
        Label* to = rows + at * kColumns + row;
        B::scatter(to, kColumns, B::template halves<0>(square[row], square[64 + row]));
        B::scatter(to + 64, kColumns, B::template halves<1>(square[row], square[64 + row]));
      }
    }
  }
};

}  // namespace secc::runtime
