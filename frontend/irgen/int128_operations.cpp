#include "frontend/irgen/int128_operations.h"

#include "support/ir/overflow.h"

namespace secc::frontend {
namespace {

using llvm::Value;

constexpr unsigned kBits = 128;
constexpr unsigned kHalf = 64;

Value* negatedIf(llvm::IRBuilder<>& builder, Value* condition, Value* x) {
  return builder.CreateSelect(condition, builder.CreateNeg(x), x);
}

Value* lowHalf(llvm::IRBuilder<>& builder, Value* x) {
  return builder.CreateZExt(builder.CreateTrunc(x, builder.getInt64Ty()), x->getType());
}

/// Whether it is seen to fit 64 bits, signed or not.
bool isHalfWidth(const Value* x) {
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(x))
    return constant->getValue().isSignedIntN(kHalf) || constant->getValue().isIntN(kHalf);
  return llvm::isa<llvm::ZExtInst, llvm::SExtInst>(x);
}

Value* multiplyByHalves(Emitter& out, Value* x, Value* y, bool mustFit) {
  llvm::IRBuilder<>& builder = out.builder();
  Value* isNegative = builder.getFalse();
  if (mustFit) {
    Value* isXNegative = builder.CreateIsNeg(x);
    Value* isYNegative = builder.CreateIsNeg(y);
    isNegative = builder.CreateXor(isXNegative, isYNegative);
    x = negatedIf(builder, isXNegative, x);
    y = negatedIf(builder, isYNegative, y);
  }
  Value* xLow = lowHalf(builder, x);
  Value* yLow = lowHalf(builder, y);
  Value* xHigh = builder.CreateLShr(x, kHalf);
  Value* yHigh = builder.CreateLShr(y, kHalf);
  Value* low = builder.CreateMul(xLow, yLow);
  Value* middle = builder.CreateMul(xHigh, yLow);
  middle = builder.CreateAdd(middle, builder.CreateMul(xLow, yHigh));
  Value* size = builder.CreateAdd(low, builder.CreateShl(lowHalf(builder, middle), kHalf));
  if (!mustFit) return size;
  // `middle` is exact if one of the high halves is 0.
  Value* overflows = builder.CreateIsNotNull(xHigh);
  overflows = builder.CreateAnd(overflows, builder.CreateIsNotNull(yHigh));
  Value* top = builder.CreateAdd(middle, builder.CreateLShr(low, kHalf));
  overflows = builder.CreateOr(overflows, builder.CreateIsNotNull(builder.CreateLShr(top, kHalf)));
  Value* largest = builder.CreateAdd(builder.getInt(llvm::APInt::getSignedMaxValue(kBits)),
                                     builder.CreateZExt(isNegative, size->getType()));
  out.faultIf(builder.CreateOr(overflows, builder.CreateICmpUGT(size, largest)),
              ir::overflowMessage(llvm::Instruction::Mul));
  return negatedIf(builder, isNegative, size);
}

Value* divideByBits(Emitter& out, Operator op, const Typed& left, Value* divisor) {
  llvm::IRBuilder<>& builder = out.builder();
  const bool isSigned = left.type.format().isSigned;
  Value* isNegative = isSigned ? builder.CreateIsNeg(left.value) : builder.getFalse();
  Value* flips = isSigned ? builder.CreateIsNeg(divisor) : builder.getFalse();
  divisor = negatedIf(builder, flips, divisor);
  const Type type = Type::integer({kBits, false});
  // The dividend leaves `digits` at the top, and the quotient enters at the bottom.
  const Place digits = makeTemporary(out, type, "quotient");
  const Place rest = makeTemporary(out, type, "remainder");
  store(out, digits, {negatedIf(builder, isNegative, left.value), type});
  const auto shiftIn = [&](Value* x, Value* bit) {
    Value* doubled = builder.CreateShl(x, 1);
    return builder.CreateAdd(doubled, builder.CreateZExt(bit, x->getType()));
  };
  out.repeat(builder.getInt64(kBits), "division", [&](Value* /*step*/) {
    Value* old = load(out, digits).value;
    Value* next = builder.CreateIsNeg(old);
    Value* longer = shiftIn(load(out, rest).value, next);
    Value* fits = builder.CreateICmpUGE(longer, divisor);
    store(out, rest,
          {builder.CreateSelect(fits, builder.CreateSub(longer, divisor), longer), type});
    store(out, digits, {shiftIn(old, fits), type});
  });
  if (op == Operator::Remainder) return negatedIf(builder, isNegative, load(out, rest).value);
  Value* isOpposite = builder.CreateXor(isNegative, flips);
  Value* quotient = negatedIf(builder, isOpposite, load(out, digits).value);
  if (isSigned) {
    Value* isPositive = builder.CreateNot(isOpposite);
    out.faultIf(builder.CreateAnd(isPositive, builder.CreateIsNeg(quotient)),
                ir::overflowMessage(llvm::Instruction::SDiv));
  }
  return quotient;
}

Value* shiftByStages(Emitter& out, Operator op, const Typed& left, Value* count) {
  llvm::IRBuilder<>& builder = out.builder();
  const llvm::Instruction::BinaryOps opcode = op == Operator::ShiftLeft ? llvm::Instruction::Shl
                                              : left.type.format().isSigned
                                                  ? llvm::Instruction::AShr
                                                  : llvm::Instruction::LShr;
  count = builder.CreateTrunc(count, builder.getInt8Ty());
  Value* x = left.value;
  for (unsigned places = 1; places < kBits; places *= 2) {
    Value* moved = builder.CreateBinOp(opcode, x, builder.getIntN(kBits, places));
    x = builder.CreateSelect(builder.CreateIsNotNull(builder.CreateAnd(count, places)), moved, x);
  }
  return x;
}

}  // namespace

Value* emitInt128InSteps(Emitter& out, Operator op, const Typed& left, Value* right) {
  const bool isKnown = llvm::isa<llvm::Constant>(right);
  if (isShift(op)) return isKnown ? nullptr : shiftByStages(out, op, left, right);
  if (isKnown && llvm::isa<llvm::Constant>(left.value)) return nullptr;
  if (op == Operator::Divide || op == Operator::Remainder)
    return divideByBits(out, op, left, right);
  if (op != Operator::Multiply) return nullptr;
  const bool mustFit = left.type.format().isSigned && !out.module().wraps();
  const bool hasSignedFactor =
      llvm::isa<llvm::SExtInst>(left.value) || llvm::isa<llvm::SExtInst>(right);
  if (isHalfWidth(left.value) && isHalfWidth(right) && (hasSignedFactor || !mustFit))
    return out.builder().CreateMul(left.value, right);
  return multiplyByHalves(out, left.value, right, mustFit);
}

}  // namespace secc::frontend
