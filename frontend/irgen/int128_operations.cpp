#include "frontend/irgen/int128_operations.h"

#include "support/ir/overflow.h"

namespace secc::frontend {
namespace {

using llvm::Value;

constexpr unsigned kBits = 128;
constexpr unsigned kHalf = 64;

Value* negatedIf(Emitter& out, Value* condition, Value* x) {
  return out.CreateSelect(condition, out.CreateNeg(x), x);
}

Value* lowHalf(Emitter& out, Value* x) {
  return out.CreateZExt(out.CreateTrunc(x, out.getInt64Ty()), x->getType());
}

/// Whether it is seen to fit 64 bits, signed or not.
bool isHalfWidth(const Value* x) {
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(x))
    return constant->getValue().isSignedIntN(kHalf) || constant->getValue().isIntN(kHalf);
  return llvm::isa<llvm::ZExtInst, llvm::SExtInst>(x);
}

Value* multiplyByHalves(Emitter& out, Value* x, Value* y, bool mustFit) {
  Value* isNegative = out.getFalse();
  if (mustFit) {
    Value* isXNegative = out.CreateIsNeg(x);
    Value* isYNegative = out.CreateIsNeg(y);
    isNegative = out.CreateXor(isXNegative, isYNegative);
    x = negatedIf(out, isXNegative, x);
    y = negatedIf(out, isYNegative, y);
  }
  Value* xLow = lowHalf(out, x);
  Value* yLow = lowHalf(out, y);
  Value* xHigh = out.CreateLShr(x, kHalf);
  Value* yHigh = out.CreateLShr(y, kHalf);
  Value* low = out.CreateMul(xLow, yLow);
  Value* middle = out.CreateMul(xHigh, yLow);
  middle = out.CreateAdd(middle, out.CreateMul(xLow, yHigh));
  Value* size = out.CreateAdd(low, out.CreateShl(lowHalf(out, middle), kHalf));
  if (!mustFit) return size;
  // `middle` is exact if one of the high halves is 0.
  Value* overflows = out.CreateIsNotNull(xHigh);
  overflows = out.CreateAnd(overflows, out.CreateIsNotNull(yHigh));
  Value* top = out.CreateAdd(middle, out.CreateLShr(low, kHalf));
  overflows = out.CreateOr(overflows, out.CreateIsNotNull(out.CreateLShr(top, kHalf)));
  Value* largest = out.CreateAdd(out.getInt(llvm::APInt::getSignedMaxValue(kBits)),
                                 out.CreateZExt(isNegative, size->getType()));
  out.faultIf(out.CreateOr(overflows, out.CreateICmpUGT(size, largest)),
              ir::overflowMessage(llvm::Instruction::Mul));
  return negatedIf(out, isNegative, size);
}

Value* divideByBits(Emitter& out, Operator op, const Typed& left, Value* divisor) {
  const bool isSigned = left.type.format().isSigned;
  Value* isNegative = isSigned ? out.CreateIsNeg(left.value) : out.getFalse();
  Value* flips = isSigned ? out.CreateIsNeg(divisor) : out.getFalse();
  divisor = negatedIf(out, flips, divisor);
  const Type type = Type::integer({kBits, false});
  // The dividend leaves `digits` at the top, and the quotient enters at the bottom.
  const Place digits = makeTemporary(out, type, "quotient");
  const Place rest = makeTemporary(out, type, "remainder");
  store(out, digits, negatedIf(out, isNegative, left.value));
  const auto shiftIn = [&](Value* x, Value* bit) {
    Value* doubled = out.CreateShl(x, 1);
    return out.CreateAdd(doubled, out.CreateZExt(bit, x->getType()));
  };
  out.repeat(out.getInt64(kBits), "division", [&](Value* /*step*/) {
    Value* old = load(out, digits).value;
    Value* next = out.CreateIsNeg(old);
    Value* longer = shiftIn(load(out, rest).value, next);
    Value* fits = out.CreateICmpUGE(longer, divisor);
    store(out, rest, out.CreateSelect(fits, out.CreateSub(longer, divisor), longer));
    store(out, digits, shiftIn(old, fits));
  });
  if (op == Operator::Remainder) return negatedIf(out, isNegative, load(out, rest).value);
  Value* isOpposite = out.CreateXor(isNegative, flips);
  Value* quotient = negatedIf(out, isOpposite, load(out, digits).value);
  if (isSigned) {
    Value* isPositive = out.CreateNot(isOpposite);
    out.faultIf(out.CreateAnd(isPositive, out.CreateIsNeg(quotient)),
                ir::overflowMessage(llvm::Instruction::SDiv));
  }
  return quotient;
}

Value* shiftByStages(Emitter& out, Operator op, const Typed& left, Value* count) {
  const llvm::Instruction::BinaryOps opcode = op == Operator::ShiftLeft ? llvm::Instruction::Shl
                                              : left.type.format().isSigned
                                                  ? llvm::Instruction::AShr
                                                  : llvm::Instruction::LShr;
  count = out.CreateTrunc(count, out.getInt8Ty());
  Value* x = left.value;
  for (unsigned places = 1; places < kBits; places *= 2) {
    Value* moved = out.CreateBinOp(opcode, x, out.getIntN(kBits, places));
    x = out.CreateSelect(out.CreateIsNotNull(out.CreateAnd(count, places)), moved, x);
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
  const bool mustFit = left.type.format().isSigned && !out.module().options().wraps;
  const bool hasSignedFactor =
      llvm::isa<llvm::SExtInst>(left.value) || llvm::isa<llvm::SExtInst>(right);
  if (isHalfWidth(left.value) && isHalfWidth(right) && (hasSignedFactor || !mustFit))
    return out.CreateMul(left.value, right);
  return multiplyByHalves(out, left.value, right, mustFit);
}

}  // namespace secc::frontend
