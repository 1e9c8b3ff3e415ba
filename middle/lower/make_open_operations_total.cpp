#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "middle/lower/lower.h"
#include "support/ir/intrinsics.h"

namespace secc::middle {
namespace {

void makeTotal(llvm::Instruction& instruction) {
  instruction.dropPoisonGeneratingFlags();
  for (llvm::Use& use : instruction.operands()) {
    if (llvm::isa<llvm::UndefValue>(use)) use.set(llvm::Constant::getNullValue(use->getType()));
  }
  llvm::IRBuilder<> builder(&instruction);
  if (instruction.isIntDivRem()) {
    llvm::Value* divisor = instruction.getOperand(1);
    llvm::Value* one = llvm::ConstantInt::get(divisor->getType(), 1);
    instruction.setOperand(1, builder.CreateSelect(builder.CreateIsNull(divisor), one, divisor));
  } else if (instruction.isShift()) {
    llvm::Value* count = instruction.getOperand(1);
    llvm::Value* width =
        llvm::ConstantInt::get(count->getType(), count->getType()->getIntegerBitWidth());
    llvm::Value* zero = llvm::Constant::getNullValue(count->getType());
    instruction.setOperand(1,
                           builder.CreateSelect(builder.CreateICmpULT(count, width), count, zero));
  } else if (ir::intrinsicOf(&instruction) == ir::Intrinsic::Update) {
    instruction.replaceAllUsesWith(builder.CreateSelect(
        instruction.getOperand(0), instruction.getOperand(1), instruction.getOperand(2)));
  }
}

}  // namespace

void makeOpenOperationsTotal(llvm::Module& module) {
  for (llvm::Function& function : module) llvm::for_each(llvm::instructions(function), makeTotal);
}

}  // namespace secc::middle
