#include "runtime/crypto/kernels/choice.h"

#include "runtime/garbling/kernels/kernel.h"

namespace secc::runtime {

std::vector<const GateKernel*> availableGateKernels() {
  std::vector<const GateKernel*> kernels;
#if defined(__x86_64__)
  const Kernel* allowed = &chosenKernel();
  if (allowed != &kPortableKernel && __builtin_cpu_supports("vaes") &&
      __builtin_cpu_supports("vpclmulqdq")) {
    if (allowed == &kIfmaKernel) kernels.push_back(&kVaes512Kernel);
    kernels.push_back(&kVaes256Kernel);
  }
  if (__builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul")) {
    kernels.push_back(&kAesNiKernel);
  }
#endif
  kernels.push_back(&kPortableGateKernel);
  return kernels;
}

const GateKernel& chosenGateKernel() {
  static const GateKernel& kernel = *availableGateKernels().front();
  return kernel;
}

}  // namespace secc::runtime
