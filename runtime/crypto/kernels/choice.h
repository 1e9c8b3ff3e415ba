#pragma once

#include <vector>

#include "runtime/crypto/kernels/kernel.h"

namespace secc::runtime {

/// The kernels that this processor can run, fastest first.
std::vector<const Kernel*> availableKernels();

/// The one that the environment variable SECC_KERNEL names, else the fastest. Throws `InputError`
/// if it names none of them.
const Kernel& chosenKernel();

}  // namespace secc::runtime
