
#include "middle/lower/lower.h"

namespace secc::middle {
namespace {

void makeTotal(Instruction& instruction) {
  instruction.dropPoisonGeneratingFlags();
  for (Use& use : instruction.operands()) {
    if (isa<llvm::UndefValue>(use)) use.set(Constant::getNullValue(use->getType()));
  }
  IRBuilder<> builder(&instruction);
  if (instruction.isIntDivRem()) {
    Value* divisor = instruction.getOperand(1);
    Value* one = ConstantInt::get(divisor->getType(), 1);
    instruction.setOperand(1, builder.CreateSelect(builder.CreateIsNull(divisor), one, divisor));
  } else if (instruction.isShift()) {
    Value* count = instruction.getOperand(1);
    Value* width = ConstantInt::get(count->getType(), count->getType()->getIntegerBitWidth());
    Value* zero = Constant::getNullValue(count->getType());
    instruction.setOperand(1,
                           builder.CreateSelect(builder.CreateICmpULT(count, width), count, zero));
  } else if (ir::intrinsicOf(&instruction) == Intrinsic::Update) {
    instruction.replaceAllUsesWith(builder.CreateSelect(
        instruction.getOperand(0), instruction.getOperand(1), instruction.getOperand(2)));
  }
}

}  // namespace

void makeOpenOperationsTotal(Module& module) {
  for (Instruction& instruction : instructionsIn(module)) makeTotal(instruction);
}

}  // namespace secc::middle
