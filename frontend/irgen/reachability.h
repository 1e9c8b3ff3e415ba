#pragma once

namespace llvm {
class BasicBlock;
}

namespace secc::frontend {

/// Whether some path from the start of its function runs to the end of `target`. A path stops at
/// `exit`, at a fault that is certain, and at an exhausted `bound`.
bool mayRunThrough(const llvm::BasicBlock& target);

}  // namespace secc::frontend
