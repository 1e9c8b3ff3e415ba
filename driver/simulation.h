#pragma once

#include <cstdint>
#include <optional>

#include "backend/evaluate/evaluate.h"
#include "driver/options.h"
#include "driver/statistics.h"
#include "runtime/client/transcript.h"
#include "runtime/data/inputs.h"

namespace secc::driver {

/// A run of a lowered program on unencrypted integers.
struct Simulation {
  runtime::Outcome outcome;
  backend::CostByLine costs;
  backend::Cost total;
};

Simulation simulate(ir::Program& lowered, const runtime::Inputs& inputs,
                    std::optional<uint64_t> maxSteps, backend::PrivateFaults privateFaults);

/// Puts in `statistics` what an encrypted run with `options` would count.
void predictStatistics(const Simulation& simulation, ir::Program& lowered, const Options& options,
                       Statistics& statistics);

}  // namespace secc::driver
