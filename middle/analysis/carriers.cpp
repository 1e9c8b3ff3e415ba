#include "middle/analysis/carriers.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "middle/marks.h"
#include "support/ir/intrinsics.h"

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

unsigned widthOf(const llvm::Value* node) {
  const llvm::Type* type = node->getType();
  if (const auto* function = llvm::dyn_cast<llvm::Function>(node)) type = function->getReturnType();
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(node))
    type = store->getOperand(0)->getType();
  return type->isIntegerTy() ? type->getIntegerBitWidth() : 0;
}

const llvm::BasicBlock& placeOf(const llvm::Use& use) {
  const auto* phi = llvm::dyn_cast<llvm::PHINode>(use.getUser());
  return phi != nullptr ? *phi->getIncomingBlock(use)
                        : *llvm::cast<llvm::Instruction>(use.getUser())->getParent();
}

bool isChoice(const llvm::Value* value) {
  return llvm::isa<llvm::SelectInst>(value) ||
         (llvm::isa<llvm::CallInst>(value) && ir::intrinsicOf(value) == ir::Intrinsic::Update);
}

}  // namespace secc::middle
