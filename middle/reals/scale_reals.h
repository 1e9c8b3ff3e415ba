#pragma once

#include "middle/bounds/overflow_checks.h"

namespace secc::middle {

/// Turns the reals of `support/ir/reals.h` into integers. Each private one gets a scale of its own,
/// and is rounded only where it would outgrow what G can test. Gives the checks of range that the
/// program lacks.
OverflowChecks scaleReals(Module& module);

}  // namespace secc::middle
