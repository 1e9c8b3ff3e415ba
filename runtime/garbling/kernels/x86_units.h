#pragma once

#include <immintrin.h>

#include "runtime/garbling/kernels/vector_gates.h"

namespace secc::runtime {

/// AES from a unit's single rounds.
template <typename Unit>
struct AesRounds {
  template <size_t kStep, typename Vector, size_t kCount>
  [[gnu::always_inline]] static void encrypt(const AesKey* keys, Vector (&x)[kCount]) {
#pragma GCC unroll 11
    for (size_t round = 0; round <= 10; ++round) {
#pragma GCC unroll 8
      for (size_t i = 0; i < kCount; ++i) {
        const Vector key = Unit::spread(keys[i * kStep].rounds[round]);
        x[i] = round == 0 ? x[i] ^ key : Unit::round(x[i], key, round == 10);
      }
    }
  }
};

/// One block at a time. `Owner` is a type of the including file, which so gets a copy of its own
/// for its own instructions.
template <typename Owner>
struct AesNi : AesRounds<AesNi<Owner>> {
  using Vector [[gnu::vector_size(16)]] = uint64_t;

  static Vector spread(const Label& label) {
    return Vector(_mm_load_si128(reinterpret_cast<const __m128i*>(&label)));
  }
  static Vector round(Vector x, Vector key, bool isLast) {
    return Vector(isLast ? _mm_aesenclast_si128(__m128i(x), __m128i(key))
                         : _mm_aesenc_si128(__m128i(x), __m128i(key)));
  }
  template <int kHalves>
  static Vector multiply(Vector a, Vector b) {
    return Vector(_mm_clmulepi64_si128(__m128i(a), __m128i(b), kHalves));
  }

  /// The key schedule of FIPS 197.
  static AesKey expand(Label key) {
    AesKey expanded;
    expanded.rounds[0] = key;
    Label* next = expanded.rounds;
    auto words = __m128i(spread(key));
    const auto addRound = [&](__m128i assist) {
      words ^= _mm_slli_si128(words, 4);
      words ^= _mm_slli_si128(words, 8) ^ _mm_shuffle_epi32(assist, 0xff);
      std::memcpy(++next, &words, sizeof(words));
    };
    [&]<int... kConstant>(std::integer_sequence<int, kConstant...>) {
      (addRound(_mm_aeskeygenassist_si128(words, kConstant)), ...);
    }(std::integer_sequence<int, 1, 2, 4, 8, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36>());
    return expanded;
  }
};

}  // namespace secc::runtime
