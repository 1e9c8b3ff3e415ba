#pragma once

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "support/ir/intrinsics.h"

/// Questions that every stage asks of values.
namespace secc::ir {

/// The instructions that can run, each after those that dominate it.
inline std::vector<llvm::Instruction*> inFlowOrder(llvm::Function& function) {
  std::vector<llvm::Instruction*> order;
  if (function.isDeclaration()) return order;
  for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
    for (llvm::Instruction& instruction : *block) order.push_back(&instruction);
  }
  return order;
}
inline std::vector<llvm::Instruction*> inFlowOrder(llvm::Module& module) {
  std::vector<llvm::Instruction*> order;
  for (llvm::Function& function : module) llvm::append_range(order, inFlowOrder(function));
  return order;
}

/// The width of the integers that a value holds, a function returns or a store writes; or else 0.
inline unsigned widthOf(const llvm::Value* node) {
  const llvm::Type* type = node->getType();
  if (const auto* function = llvm::dyn_cast<llvm::Function>(node)) type = function->getReturnType();
  if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(node))
    type = store->getOperand(0)->getType();
  return type->isIntegerTy() ? type->getIntegerBitWidth() : 0;
}

/// Where a value is handed over: for a `phi`, at the end of the block that it comes from.
inline const llvm::Instruction& placeOf(const llvm::Use& use) {
  const auto* phi = llvm::dyn_cast<llvm::PHINode>(use.getUser());
  return phi != nullptr ? phi->getIncomingBlock(use)->back()
                        : *llvm::cast<llvm::Instruction>(use.getUser());
}

/// A `select` or an `Update`: operand 0 chooses between operands 1 and 2.
inline bool isChoice(const llvm::Value* value) {
  return llvm::isa<llvm::SelectInst>(value) ||
         (llvm::isa<llvm::CallInst>(value) && intrinsicOf(value) == Intrinsic::Update);
}

}  // namespace secc::ir
