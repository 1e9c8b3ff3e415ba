#pragma once

#include "driver/api/secc.h"

namespace secc::api {

/// Runs a fixed-point program in floating point too, with no encryption, and warns of each printed
/// value that differs. `outcome` is that of its own plain run.
void compareWithFloatingPoint(const std::vector<Source>& sources, CompileOptions options,
                              const FillInputs& fill, uint64_t seed, runtime::Outcome outcome,
                              Observer& observer);

}  // namespace secc::api
