#pragma once

namespace llvm {
class Function;
}

namespace secc::middle {

/// Brings a function in source form, still without `phi` nodes, into the shape that the analysis
/// and the linearisation rely on:
/// - Every block is reachable, and the last one returns. An endless loop has an exit that it never
///   takes; no other branch has a constant condition.
/// - A loop is entered from an empty block just before it, and its latch is an empty block that
///   stands at the loop's keyword.
/// - A loop is left through empty blocks just after it, one for each place that it goes on to.
void shapeControlFlow(llvm::Function& function);

}  // namespace secc::middle
