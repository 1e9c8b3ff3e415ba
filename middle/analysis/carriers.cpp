#include "middle/analysis/carriers.h"

#include "middle/marks.h"

namespace secc::middle {

Carriers::Carriers(const Module& module) {
  for (const Instruction& instruction : instructionsIn(module)) {
    if (isa<LoadInst, StoreInst>(instruction)) {
      regions_.try_emplace(regionOf(instruction), &instruction);
    }
  }
}

const Value* Carriers::readBy(const Value* value) const {
  if (isa<PHINode, Argument>(value)) return value;
  if (const auto* load = dyn_cast<LoadInst>(value)) return ofRegion(regionOf(*load));
  const auto* call = dyn_cast<CallInst>(value);
  return call != nullptr ? ir::calleeOf(*call) : nullptr;
}

const Value* Carriers::writtenBy(const Use& use) const {
  const auto* user = cast<Instruction>(use.getUser());
  if (isa<PHINode>(user)) return user;
  if (isa<ReturnInst>(user)) return user->getFunction();
  if (isa<StoreInst>(user)) {
    return use.getOperandNo() == 0 ? ofRegion(regionOf(*user)) : nullptr;
  }
  const auto* call = dyn_cast<CallInst>(user);
  if (call == nullptr || call->isCallee(&use) || call->getCalledFunction()->isDeclaration()) {
    return nullptr;
  }
  return call->getCalledFunction()->getArg(use.getOperandNo());
}

}  // namespace secc::middle
