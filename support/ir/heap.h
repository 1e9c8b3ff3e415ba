#pragma once

namespace llvm {
class Module;
}

namespace secc::ir {

/// Replaces the heap's intrinsics by calls of a small allocator, which it adds to a module in
/// source or lowered form. So all back ends run the same one.
void expandHeap(llvm::Module& module);

}  // namespace secc::ir
