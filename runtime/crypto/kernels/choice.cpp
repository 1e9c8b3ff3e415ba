#include "runtime/crypto/kernels/choice.h"

#include <cstdlib>
#include <string>
#include <string_view>

#include "support/error.h"
#include "support/wording.h"

namespace secc::runtime {

std::vector<const Kernel*> availableKernels() {
  std::vector<const Kernel*> kernels;
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512ifma")) kernels.push_back(&kIfmaKernel);
  if (__builtin_cpu_supports("avx2")) kernels.push_back(&kAvx2Kernel);
#endif
  kernels.push_back(&kPortableKernel);
  return kernels;
}

const Kernel& chosenKernel() {
  const char* setting = std::getenv("SECC_KERNEL");
  const std::string_view wanted = setting == nullptr ? "" : setting;
  std::string names;
  for (const Kernel* kernel : availableKernels()) {
    if (wanted.empty() || wanted == kernel->name) return *kernel;
    names += (names.empty() ? "" : ", ") + quote(kernel->name);
  }
  throw InputError("SECC_KERNEL is " + quote(wanted) + ", but this processor has only " + names);
}

}  // namespace secc::runtime
