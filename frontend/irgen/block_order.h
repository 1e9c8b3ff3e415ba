#pragma once

namespace llvm {
class Function;
class Instruction;
}  // namespace llvm

namespace secc::frontend {

/// Puts the blocks of a function with `goto` in the order of the source form, and gives each loop
/// one back edge. It keeps the source's order where it can. Every block must be reachable.
/// If a loop has two entrances, it changes nothing, and gives a jump that goes round that loop.
const llvm::Instruction* orderBlocks(llvm::Function& function);

}  // namespace secc::frontend
