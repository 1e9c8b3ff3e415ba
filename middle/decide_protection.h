#pragma once

#include "support/ir/program.h"

namespace secc::middle {

/// Finds whether a program with single requests, and no dead ones, needs an oracle while it runs.
/// Products need none if they reach printed values alone, and only through sums and open factors:
/// `decrypt` finishes them. Writes that verdict into the manifest, and the lines to blame into the
/// program. If products alone will do, each gate becomes one.
void decideProtection(ir::Program& program);

}  // namespace secc::middle
