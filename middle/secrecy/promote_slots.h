#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <vector>

#include "middle/secrecy/flow_graph.h"

namespace llvm {
class AllocaInst;
class PHINode;
}  // namespace llvm

namespace secc::middle {

struct SlotPhi {
  llvm::PHINode* phi;
  unsigned slot;  ///< An index into the slots.
};

/// Replaces `alloca`s that are only loaded and stored with SSA values, and gives the live `phi`s.
/// A slot holds zero each time the common dominator of its accesses starts.
///
/// LLVM's mem2reg takes time in slots times blocks, and knows only natural loops.
std::vector<SlotPhi> promoteSlots(const FlowGraph& graph, llvm::ArrayRef<llvm::AllocaInst*> slots);

/// The common dominator of the blocks that use the cells of `object`.
BlockId scopeOf(const FlowGraph& graph, const llvm::AllocaInst& object);

}  // namespace secc::middle
