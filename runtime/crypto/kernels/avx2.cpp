// Compiled for AVX2: four lanes, and whole products of words of up to 31 bits.

#if defined(__x86_64__)

#include <immintrin.h>

#include "runtime/crypto/kernels/vector_kernel.h"

namespace secc::runtime {
namespace {

struct Avx2Lanes {
  using Vector [[gnu::vector_size(32)]] = Word;
  using Half [[gnu::vector_size(16)]] = Word;
  static constexpr unsigned kFactorBits = 32;
  static constexpr bool kSplitsProducts = false;
  static constexpr size_t kRows = 5;

  static Vector addLow(Vector sum, Vector a, Vector b) {
    return sum + Vector(_mm256_mul_epu32(__m256i(a), __m256i(b)));
  }
  static Vector addHigh(Vector sum, Vector /*a*/, Vector /*b*/) { return sum; }
};

}  // namespace

constinit const Kernel kAvx2Kernel = VectorKernel<Avx2Lanes>::named("avx2");

}  // namespace secc::runtime

#endif
