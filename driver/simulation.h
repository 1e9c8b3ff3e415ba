#pragma once

#include <cstdint>
#include <optional>

#include "driver/options.h"
#include "driver/statistics.h"
#include "middle/evaluate.h"
#include "runtime/host/inputs.h"
#include "runtime/host/transcript.h"

namespace secc::driver {

/// A run of a lowered program on unencrypted integers.
struct Simulation {
  runtime::Outcome outcome;
  middle::CostByLine costs;
  middle::Cost total;
};

Simulation simulate(ir::Program& lowered, const runtime::Inputs& inputs,
                    std::optional<uint64_t> maxSteps);

/// The same, with its counts and its time in `statistics`.
Simulation simulate(ir::Program& lowered, const runtime::Inputs& inputs, const Options& options,
                    Statistics& statistics);

}  // namespace secc::driver
