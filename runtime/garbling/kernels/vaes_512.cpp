#if defined(__x86_64__)

#include "runtime/garbling/kernels/x86_units.h"

namespace secc::runtime {
namespace {

struct Vaes512 : AesRounds<Vaes512> {
  using Vector [[gnu::vector_size(64)]] = uint64_t;
  using Narrow = AesNi<Vaes512>;

  static Vector spread(const Label& label) {
    return Vector(_mm512_maskz_broadcast_i32x4(UINT16_MAX, __m128i(Narrow::spread(label))));
  }
  static Vector round(Vector x, Vector key, bool isLast) {
    return Vector(isLast ? _mm512_aesenclast_epi128(__m512i(x), __m512i(key))
                         : _mm512_aesenc_epi128(__m512i(x), __m512i(key)));
  }
  template <int kHalves>
  static Vector multiply(Vector a, Vector b) {
    return Vector(_mm512_clmulepi64_epi128(__m512i(a), __m512i(b), kHalves));
  }
};

}  // namespace

constinit const GateKernel kVaes512Kernel =
    VectorGates<Vaes512, Vaes512::Narrow>::kernel(Vaes512::Narrow::expand);

}  // namespace secc::runtime

#endif
