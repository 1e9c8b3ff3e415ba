#if defined(__x86_64__)

#include "runtime/garbling/kernels/x86_units.h"

namespace secc::runtime {
namespace {

using Unit = AesNi<struct Sse>;

}  // namespace

constinit const GateKernel kAesNiKernel = VectorGates<Unit, Unit>::kernel(Unit::expand);

}  // namespace secc::runtime

#endif
