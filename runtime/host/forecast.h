#pragma once

#include <cstdint>
#include <optional>

#include "runtime/formats/image.h"
#include "runtime/host/run_program.h"

namespace secc::runtime {

/// How many G calls a program will ask of its oracle, or nothing if that takes more than `maxSteps`
/// to find out. `inputs` must give open items only. Control flow does not depend on private values,
/// so a rehearsal on zeros tells, at the speed of open instructions.
std::optional<uint64_t> forecastGCalls(const Image& image, InputSource& inputs, uint64_t maxSteps);

}  // namespace secc::runtime
