#pragma once

#include "middle/ir.h"
#include "support/ir/program.h"

/// The passes that keep the host's own values apart from what the key holder sees.
namespace secc::middle {

/// Whether one of the host's own values decides a branch or an address of private work.
bool isSteered(Module& module);

/// Switched-off code tests an open divisor or index by a branch to a private fault. Where only
/// such branches steer, each becomes a product of the predicate and the open test.
void flattenOpenFaults(Module& module);

/// Names the first such place in the manifest, and marks each `CipherLift` and `CipherScale` that
/// takes one of the host's own values.
void findSteering(ir::Program& program);

}  // namespace secc::middle
