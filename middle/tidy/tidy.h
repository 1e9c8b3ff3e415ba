#pragma once

#include "middle/ir.h"

/// Clean-ups that never reason about poison, and so are safe on the predicated form.
namespace secc::middle {

/// Folds constants, identities such as `x + 0`, needless `phi` nodes and branches on constants.
/// Then removes dead code, and joins straight runs of blocks.
void cleanUp(Module& module);

/// Removes the instructions that no effect depends on, and globals that nothing uses.
void removeDeadCode(Module& module);
void removeUnusedGlobals(Module& module);

/// Removes stores that no load can see.
void removeDeadStores(Module& module);

/// Turns the cells of objects that are only ever addressed by constants into SSA values.
void promoteCells(Module& module);

}  // namespace secc::middle
