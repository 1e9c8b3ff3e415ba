#include "middle/secrecy/facts.h"

namespace secc::middle {

// An exit whose only edge is an open test that every iteration makes is taken just once, when the
// loop stops for good. The values that leave through it are simply those of that last iteration.
bool Instance::isPrivateExit(BlockId block) const {
  const FlowGraph& graph = procedure.graph;
  const BlockList& sources = graph[block].predecessors;
  if (sources.empty()) return false;
  const BlockId source = sources.front();
  const Loop* loop = graph[source].loop;
  if (loop == nullptr || loop->contains(block) || blocks[loop->header].privateExit == nullptr) {
    return false;
  }
  return sources.size() > 1 || hasPrivateBranch(source) || !graph.dominates(source, loop->latch);
}

Traits Instance::traitsOf(const Value* pointer) const {
  if (!isa<Constant>(pointer)) return (*this)[*pointer].traits;
  if (isa<GlobalVariable>(pointer)) return trait::kOutermost;
  return trait::kMayBeNull;
}

FieldSet Secrecy::pointeesOf(const Instance& instance, const Value* pointer) const {
  if (!isa<Constant>(pointer)) return instance[*pointer].pointees;
  if (const auto* aggregate = dyn_cast<llvm::ConstantStruct>(pointer)) {
    pointer = aggregate->getOperand(0);
  }
  if (!isa<GlobalVariable>(pointer)) return {};
  return {firstFieldOfGlobal.lookup(pointer)};
}

bool isOpenRead(const LoadInst& load) {
  return ir::purposeOf(load).has_value();
}

bool mustBeOpen(const Procedure& procedure, const PHINode& phi) {
  const Local& local = procedure.localOf(phi);
  return (local.isDeclaredOpen || local.isOpenResult) && !isAddressLike(phi.getType());
}

}  // namespace secc::middle
