#pragma once

namespace llvm {
class Module;
}  // namespace llvm

/// Clean-ups that never reason about poison, and so are safe on the linear form.
namespace secc::middle {

/// Removes unreachable blocks and needless `phi` nodes, and joins straight runs of blocks.
void simplifyBlocks(llvm::Module& module);

/// Removes the instructions that no effect depends on, and globals that nothing uses.
void removeDeadCode(llvm::Module& module);

/// Removes stores that no load can see.
void removeDeadStores(llvm::Module& module);

/// Turns the cells of objects that are only ever addressed by constants into SSA values.
void promoteCells(llvm::Module& module);

}  // namespace secc::middle
