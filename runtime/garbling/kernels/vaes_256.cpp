#if defined(__x86_64__)

#include "runtime/garbling/kernels/x86_units.h"

namespace secc::runtime {
namespace {

struct Vaes256 : AesRounds<Vaes256> {
  using Vector [[gnu::vector_size(32)]] = uint64_t;
  using Narrow = AesNi<Vaes256>;

  static Vector spread(const Label& label) {
    return Vector(_mm256_broadcastsi128_si256(__m128i(Narrow::spread(label))));
  }
  static Vector round(Vector x, Vector key, bool isLast) {
    return Vector(isLast ? _mm256_aesenclast_epi128(__m256i(x), __m256i(key))
                         : _mm256_aesenc_epi128(__m256i(x), __m256i(key)));
  }
  template <int kHalves>
  static Vector multiply(Vector a, Vector b) {
    return Vector(_mm256_clmulepi64_epi128(__m256i(a), __m256i(b), kHalves));
  }
};

}  // namespace

constinit const GateKernel kVaes256Kernel =
    VectorGates<Vaes256, Vaes256::Narrow>::kernel(Vaes256::Narrow::expand);

}  // namespace secc::runtime

#endif
