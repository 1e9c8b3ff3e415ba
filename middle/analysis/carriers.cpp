#include "middle/analysis/carriers.h"

#include <llvm/IR/InstIterator.h>

#include "middle/marks.h"

namespace secc::middle {

Carriers::Carriers(const llvm::Module& module) {
  for (const llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) {
        regions_.try_emplace(regionOf(instruction), &instruction);
      }
    }
  }
}

const llvm::Value* Carriers::readBy(const llvm::Value* value) const {
  if (llvm::isa<llvm::PHINode, llvm::Argument>(value)) return value;
  if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(value)) return ofRegion(regionOf(*load));
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  return call != nullptr ? ir::calleeOf(*call) : nullptr;
}

const llvm::Value* Carriers::writtenBy(const llvm::Use& use) const {
  const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
  if (llvm::isa<llvm::PHINode>(user)) return user;
  if (llvm::isa<llvm::ReturnInst>(user)) return user->getFunction();
  if (llvm::isa<llvm::StoreInst>(user)) {
    return use.getOperandNo() == 0 ? ofRegion(regionOf(*user)) : nullptr;
  }
  const auto* call = llvm::dyn_cast<llvm::CallInst>(user);
  if (call == nullptr || call->isCallee(&use) || call->getCalledFunction()->isDeclaration()) {
    return nullptr;
  }
  return call->getCalledFunction()->getArg(use.getOperandNo());
}

}  // namespace secc::middle
