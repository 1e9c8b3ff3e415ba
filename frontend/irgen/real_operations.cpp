#include <algorithm>
#include <utility>

#include "frontend/irgen/operations.h"
#include "support/ir/reals.h"

namespace secc::frontend {
namespace {

using ir::RealOperation;

/// 2^exponent, less `units` of the last place.
llvm::Value* realPowerOfTwo(Emitter& out, unsigned exponent, unsigned units = 0) {
  return out.getInt(
      llvm::APInt::getOneBitSet(ir::kRealTypeBits, exponent + out.module().precision()) - units);
}

llvm::Value* applyToReals(Emitter& out, Operator op, llvm::Value* left, llvm::Value* right) {
  if (op == Operator::Add) return out.CreateNSWAdd(left, right);
  if (op == Operator::Subtract) return out.CreateNSWSub(left, right);
  return ir::emitReal(out,
                      op == Operator::Multiply ? RealOperation::Multiply : RealOperation::Divide,
                      left->getType(), {left, right});
}

/// Whether `left op right` is too large, found by operations that never are.
llvm::Value* overflowsReals(Emitter& out, Operator op, llvm::Value* left, llvm::Value* right) {
  const auto magnitude = [&](llvm::Value* value) {
    llvm::Value* isNegative = out.CreateIsNeg(value);
    return out.CreateSelect(isNegative, out.CreateNSWNeg(value), value);
  };
  if (op == Operator::Multiply && llvm::isa<llvm::Constant>(left)) std::swap(left, right);
  llvm::Value* size = magnitude(left);
  llvm::Value* other = magnitude(right);
  llvm::Value* largest = realPowerOfTwo(out, kRealWholeBits, 1);
  if (op == Operator::Add || op == Operator::Subtract) {
    llvm::Value* isNegative = out.CreateIsNeg(left);
    llvm::Value* signsDiffer = out.CreateXor(isNegative, out.CreateIsNeg(right));
    llvm::Value* grows = op == Operator::Add ? out.CreateNot(signsDiffer) : signsDiffer;
    return out.CreateAnd(grows, out.CreateICmpSGT(size, out.CreateNSWSub(largest, other)));
  }
  const bool multiplies = op == Operator::Multiply;
  llvm::Value* one = realPowerOfTwo(out, 0);
  llvm::Value* grows = multiplies ? out.CreateICmpSGT(other, one) : out.CreateICmpSLT(other, one);
  return out.CreateICmpSGT(
      size, applyToReals(out, multiplies ? Operator::Divide : Operator::Multiply, largest,
                         out.CreateSelect(grows, other, one)));
}

/// A private real is checked where it is rounded, unless all are to be checked at once.
void faultIfOutOfRange(Emitter& out, llvm::Value* overflows, const std::string& message) {
  llvm::Value* never = out.getFalse();
  if (overflows == never || out.module().options().ignoresRange) return;
  if (!out.checksOverflow()) overflows = out.openOr(overflows, never);
  out.faultIf(overflows, message);
}

/// Whether a signed 64-bit value lies outside [low, high).
llvm::Value* isOutside(Emitter& out, llvm::Value* value, int64_t low, int64_t high) {
  llvm::Value* isBelow = out.CreateICmpSLT(value, out.getInt64(low));
  return out.CreateOr(isBelow, out.CreateICmpSGE(value, out.getInt64(high)));
}

}  // namespace

llvm::Value* emitRealArithmetic(Emitter& out, Operator op, llvm::Value* left, llvm::Value* right) {
  if (op == Operator::Divide) out.faultIf(out.CreateIsNull(right), "division by zero");
  if (left != llvm::Constant::getNullValue(left->getType())) {
    faultIfOutOfRange(out, overflowsReals(out, op, left, right),
                      "overflow in " + code(spellingOf(op)) + ": a real must stay below 2^48");
  }
  return applyToReals(out, op, left, right);
}

llvm::Value* emitRealConversion(Emitter& out, const Typed& value, const Type& type) {
  constexpr int64_t kLimit = int64_t{1} << kRealWholeBits;
  const auto [bits, isSigned] = (type.isReal() ? value.type : type).format();
  const std::string message = "overflow in the conversion to " + type.unqualified().shown();
  if (type.isReal()) {
    llvm::Value* whole = out.CreateIntCast(value.value, out.getInt64Ty(), isSigned);
    if (bits > kRealWholeBits)
      faultIfOutOfRange(out, isOutside(out, whole, isSigned ? 1 - kLimit : 0, kLimit), message);
    return ir::emitReal(out, RealOperation::FromInteger, out.module().typeOf(type), {whole});
  }
  // C rounds towards zero.
  llvm::Value* lift = out.CreateSelect(out.CreateIsNeg(value.value), realPowerOfTwo(out, 0, 1),
                                       llvm::Constant::getNullValue(value.value->getType()));
  llvm::Value* whole = ir::emitReal(out, RealOperation::Floor, out.getInt64Ty(),
                                    {out.CreateNSWAdd(value.value, lift)});
  if (out.checksOverflow()) {
    const int64_t high = int64_t{1} << std::min(isSigned ? bits - 1 : bits, kRealWholeBits);
    out.faultIf(isOutside(out, whole, isSigned ? -high : 0, high), message);
  }
  return out.CreateTrunc(whole, out.module().typeOf(type));
}

}  // namespace secc::frontend
