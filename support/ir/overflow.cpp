#include "support/ir/overflow.h"

#include <llvm/IR/IRBuilder.h>

namespace secc::ir {

llvm::Value* emitOverflowTest(llvm::IRBuilderBase& builder, unsigned opcode, llvm::Value* left,
                              llvm::Value* right) {
  const unsigned bits = left->getType()->getIntegerBitWidth();
  const llvm::APInt lowest = llvm::APInt::getSignedMinValue(bits);
  if (llvm::Instruction::isIntDivRem(opcode)) {
    llvm::Value* byMinusOne =
        builder.CreateICmpEQ(right, llvm::Constant::getAllOnesValue(right->getType()));
    if (byMinusOne == builder.getFalse()) return byMinusOne;
    return builder.CreateAnd(builder.CreateICmpEQ(left, builder.getInt(lowest)), byMinusOne);
  }
  // At twice the width the operation is exact.
  llvm::Type* wide = builder.getIntNTy(2 * bits);
  llvm::Value* wideLeft = builder.CreateSExt(left, wide);
  llvm::Value* exact = builder.CreateBinOp(static_cast<llvm::Instruction::BinaryOps>(opcode),
                                           wideLeft, builder.CreateSExt(right, wide));
  if (auto* operation = llvm::dyn_cast<llvm::Instruction>(exact)) operation->setHasNoSignedWrap();
  llvm::Value* isBelow = builder.CreateICmpSLT(exact, builder.getInt(lowest.sext(2 * bits)));
  llvm::Value* isAbove = builder.CreateICmpSGT(exact, builder.getInt((~lowest).sext(2 * bits)));
  return builder.CreateNUWAdd(isBelow, isAbove);
}

std::string overflowMessage(unsigned opcode) {
  const char symbol = opcode == llvm::Instruction::Add    ? '+'
                      : opcode == llvm::Instruction::Sub  ? '-'
                      : opcode == llvm::Instruction::Mul  ? '*'
                      : opcode == llvm::Instruction::SDiv ? '/'
                                                          : '%';
  return std::string("signed overflow in `") + symbol + "`";
}

}  // namespace secc::ir
