#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "middle/analysis/private_values.h"
#include "middle/lower/lower.h"

namespace secc::middle {

void keepDivisorsFromZero(llvm::Module& module) {
  const PrivateValues privateValues(module);
  llvm::IRBuilder<> builder(module.getContext());
  for (llvm::Function& function : module) {
    // One for each divisor, so that a quotient and a remainder still share their G calls.
    llvm::DenseMap<llvm::Value*, llvm::Value*> replacements;
    for (llvm::Instruction& division : llvm::instructions(function)) {
      if (!division.isIntDivRem() || !privateValues.contains(&division)) continue;
      llvm::Value* divisor = division.getOperand(1);
      if (privateValues.contains(divisor)) continue;
      llvm::Value*& replacement = replacements[divisor];
      if (replacement == nullptr) {
        auto* made = llvm::dyn_cast<llvm::Instruction>(divisor);
        builder.SetInsertPoint(made != nullptr
                                   ? *made->getInsertionPointAfterDef()
                                   : function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        builder.SetCurrentDebugLocation(division.getDebugLoc());
        replacement = builder.CreateSelect(builder.CreateIsNull(divisor),
                                           llvm::ConstantInt::get(divisor->getType(), 1), divisor);
      }
      division.setOperand(1, replacement);
    }
  }
}

}  // namespace secc::middle
