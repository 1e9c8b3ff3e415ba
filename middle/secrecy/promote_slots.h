#pragma once

#include <vector>

#include "middle/secrecy/flow_graph.h"

namespace secc::middle {

struct SlotPhi {
  PHINode* phi;
  unsigned slot;  ///< An index into the slots.
};

/// Replaces `alloca`s that are only loaded and stored with SSA values, and gives the live `phi`s.
/// A slot holds zero each time the common dominator of its accesses starts.
///
/// LLVM's mem2reg takes time in slots times blocks, and knows only natural loops.
std::vector<SlotPhi> promoteSlots(const FlowGraph& graph, ArrayRef<AllocaInst*> slots);

/// The common dominator of the blocks that use the cells of `object`.
BlockId scopeOf(const FlowGraph& graph, const AllocaInst& object);

}  // namespace secc::middle
