#pragma once

#include <cstdint>

#include "runtime/host/run_program.h"
#include "runtime/oracle/jobs.h"

namespace secc::runtime {

/// What a rehearsal finds of a run's work, besides its counts.
struct Forecast {
  Effort effort;  ///< On shares.
  uint64_t tapeEntries = 0;
  uint64_t extensions = 0;  ///< Of the transfers, in either direction.
  uint64_t bytes = 0;       ///< To and from the oracle.
};

struct Rehearsal {
  RunCounts counts;
  Forecast forecast;
};

/// The counts of a run, with no private work and no oracle: control flow and the schedule do not
/// depend on private values, for which any may stand. G must not be embedded. Throws `RunError`
/// after `maxSteps`.
Rehearsal rehearse(const Image& image, const Manifest& manifest, InputSource& inputs, Cells cells,
                   std::optional<uint64_t> maxSteps);

}  // namespace secc::runtime
