// Compiled for AVX-512 IFMA: eight lanes, and products of 52-bit words in two halves.

#if defined(__x86_64__)

#include <immintrin.h>

#include "runtime/crypto/kernels/vector_kernel.h"

namespace secc::runtime {
namespace {

struct IfmaLanes {
  using Vector [[gnu::vector_size(64)]] = Word;
  using Half [[gnu::vector_size(32)]] = Word;
  static constexpr unsigned kFactorBits = 52;
  static constexpr bool kSplitsProducts = true;
  static constexpr size_t kRows = 10;

  static Vector addLow(Vector sum, Vector a, Vector b) {
    return Vector(_mm512_madd52lo_epu64(__m512i(sum), __m512i(a), __m512i(b)));
  }
  static Vector addHigh(Vector sum, Vector a, Vector b) {
    return Vector(_mm512_madd52hi_epu64(__m512i(sum), __m512i(a), __m512i(b)));
  }
  static Vector pick(Vector a, Vector b, Vector indices) {
    return Vector(_mm512_permutex2var_epi64(__m512i(a), __m512i(indices), __m512i(b)));
  }
};

}  // namespace

constinit const Kernel kIfmaKernel = VectorKernel<IfmaLanes>::named("ifma");

}  // namespace secc::runtime

#endif
