
#include <algorithm>

#include "middle/analysis/private_values.h"
#include "middle/lower/lower.h"

namespace secc::middle {

void keepDivisorsFromZero(Module& module) {
  if (std::ranges::none_of(instructionsIn(module), [](auto& step) { return step.isIntDivRem(); }))
    return;
  const PrivateValues privateValues(module);
  IRBuilder<> builder(module.getContext());
  for (Function& function : module) {
    // One for each divisor, so that a quotient and a remainder still share their G calls.
    DenseMap<Value*, Value*> replacements;
    for (Instruction& division : llvm::instructions(function)) {
      if (!division.isIntDivRem() || !privateValues.contains(&division)) continue;
      Value* divisor = division.getOperand(1);
      if (privateValues.contains(divisor)) continue;
      Value*& replacement = replacements[divisor];
      if (replacement == nullptr) {
        auto* made = dyn_cast<Instruction>(divisor);
        builder.SetInsertPoint(made != nullptr
                                   ? *made->getInsertionPointAfterDef()
                                   : function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        builder.SetCurrentDebugLocation(division.getDebugLoc());
        replacement = builder.CreateSelect(builder.CreateIsNull(divisor),
                                           ConstantInt::get(divisor->getType(), 1), divisor);
      }
      division.setOperand(1, replacement);
    }
  }
}

}  // namespace secc::middle
