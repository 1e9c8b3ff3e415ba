#pragma once

#include <cstdint>
#include <optional>

#include "driver/options.h"
#include "driver/statistics.h"
#include "middle/evaluate/evaluate.h"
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
                    std::optional<uint64_t> maxSteps, middle::PrivateFaults privateFaults);

/// Puts in `statistics` what an encrypted run with `options` would count.
void predictStatistics(const Simulation& simulation, ir::Program& lowered, const Options& options,
                       Statistics& statistics);

}  // namespace secc::driver
