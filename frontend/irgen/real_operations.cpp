#include <algorithm>
#include <utility>

#include "frontend/irgen/operations.h"
#include "support/ir/reals.h"

namespace secc::frontend {
namespace {

using ir::RealOperation;

/// 2^exponent, less `units` of the last place.
Value* realPowerOfTwo(Emitter& out, unsigned exponent, unsigned units = 0) {
  return out.getInt(
      llvm::APInt::getOneBitSet(ir::kRealTypeBits, exponent + out.module().precision()) - units);
}

Value* applyToReals(Emitter& out, Operator op, Value* left, Value* right) {
  if (op == Operator::Add) return out.CreateNSWAdd(left, right);
  if (op == Operator::Subtract) return out.CreateNSWSub(left, right);
  return ir::emitReal(out,
                      op == Operator::Multiply ? RealOperation::Multiply : RealOperation::Divide,
                      left->getType(), {left, right});
}

/// Whether `left op right` is too large, found by operations that never are.
Value* overflowsReals(Emitter& out, Operator op, Value* left, Value* right) {
  const auto magnitude = [&](Value* value) {
    Value* isNegative = out.CreateIsNeg(value);
    return out.CreateSelect(isNegative, out.CreateNSWNeg(value), value);
  };
  if (op == Operator::Multiply && llvm::isa<llvm::Constant>(left)) std::swap(left, right);
  Value* size = magnitude(left);
  Value* other = magnitude(right);
  Value* largest = realPowerOfTwo(out, kRealWholeBits, 1);
  if (op == Operator::Add || op == Operator::Subtract) {
    Value* isNegative = out.CreateIsNeg(left);
    Value* signsDiffer = out.CreateXor(isNegative, out.CreateIsNeg(right));
    Value* grows = op == Operator::Add ? out.CreateNot(signsDiffer) : signsDiffer;
    return out.CreateAnd(grows, out.CreateICmpSGT(size, out.CreateNSWSub(largest, other)));
  }
  const bool multiplies = op == Operator::Multiply;
  Value* one = realPowerOfTwo(out, 0);
  Value* grows = multiplies ? out.CreateICmpSGT(other, one) : out.CreateICmpSLT(other, one);
  return out.CreateICmpSGT(
      size, applyToReals(out, multiplies ? Operator::Divide : Operator::Multiply, largest,
                         out.CreateSelect(grows, other, one)));
}

/// A private real is checked where it is rounded, unless all are to be checked at once.
void faultIfOutOfRange(Emitter& out, Value* overflows, const std::string& message) {
  Value* never = out.getFalse();
  if (overflows == never || out.module().options().ignoresRange) return;
  if (!out.checksOverflow()) overflows = out.openOr(overflows, never);
  out.faultIf(overflows, message);
}

/// Whether a signed 64-bit value lies outside [low, high).
Value* isOutside(Emitter& out, Value* value, int64_t low, int64_t high) {
  Value* isBelow = out.CreateICmpSLT(value, out.getInt64(low));
  return out.CreateOr(isBelow, out.CreateICmpSGE(value, out.getInt64(high)));
}

std::string formatName(const Type& type) {
  if (type.isExtended()) return "extended";
  return type.format().bits == 32 ? "float" : "double";
}

Value* callRoutine(Emitter& out, const std::string& prefix, const Type& type,
                   llvm::ArrayRef<Value*> arguments) {
  return out.CreateCall(out.module().routine(prefix + formatName(type)), arguments);
}

/// `value`, but private if `other` is. The sum folds away once the secrecy is known.
Value* asPrivateAs(Emitter& out, Value* value, Value* other) {
  if (llvm::isa<llvm::Constant>(other)) return value;
  return out.CreateAdd(value, out.CreateZExtOrTrunc(out.CreateSub(other, other), value->getType()));
}

Value* floatToInteger(Emitter& out, const Typed& value, const Type& type) {
  Value* whole = callRoutine(out, "__real_to_integer_", value.type, {value.value});
  const auto [bits, isSigned] = type.format();
  const llvm::APInt limit = llvm::APInt::getOneBitSet(ir::kWideBits, isSigned ? bits - 1 : bits);
  Value* isBelow =
      out.CreateICmpSLT(whole, out.getInt(isSigned ? -limit : llvm::APInt::getZero(ir::kWideBits)));
  Value* isAbove = out.CreateICmpSGE(whole, out.getInt(limit));
  out.faultIf(out.CreateNUWAdd(isBelow, isAbove),
              "overflow in the conversion to " + type.unqualified().shown());
  return out.CreateTrunc(whole, out.typeOf(type));
}

}  // namespace

Value* emitRealArithmetic(Emitter& out, Operator op, Value* left, Value* right) {
  if (op == Operator::Divide) out.faultIf(out.CreateIsNull(right), "division by zero");
  if (left != llvm::Constant::getNullValue(left->getType())) {
    faultIfOutOfRange(out, overflowsReals(out, op, left, right),
                      "overflow in " + code(spellingOf(op)) + ": a real must stay below 2^48");
  }
  return applyToReals(out, op, left, right);
}

Value* emitRealConversion(Emitter& out, const Typed& value, const Type& type) {
  constexpr int64_t kLimit = int64_t{1} << kRealWholeBits;
  const auto [bits, isSigned] = (type.isReal() ? value.type : type).format();
  const std::string message = "overflow in the conversion to " + type.unqualified().shown();
  if (type.isReal()) {
    Value* whole = out.CreateIntCast(value.value, out.getInt64Ty(), isSigned);
    if (bits > kRealWholeBits)
      faultIfOutOfRange(out, isOutside(out, whole, isSigned ? 1 - kLimit : 0, kLimit), message);
    return ir::emitReal(out, RealOperation::FromInteger, out.typeOf(type), {whole});
  }
  // C rounds towards zero.
  Value* lift = out.CreateSelect(out.CreateIsNeg(value.value), realPowerOfTwo(out, 0, 1),
                                 llvm::Constant::getNullValue(value.value->getType()));
  Value* whole = ir::emitReal(out, RealOperation::Floor, out.getInt64Ty(),
                              {out.CreateNSWAdd(value.value, lift)});
  if (out.checksOverflow()) {
    const int64_t high = int64_t{1} << std::min(isSigned ? bits - 1 : bits, kRealWholeBits);
    out.faultIf(isOutside(out, whole, isSigned ? -high : 0, high), message);
  }
  return out.CreateTrunc(whole, out.typeOf(type));
}

// Both operands are private if one is. So each routine has two instances, and no open operand
// steers private work.
Value* emitFloatArithmetic(Emitter& out, Operator op, const Typed& left, const Typed& right) {
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(left.value);
  if (op == Operator::Subtract && known != nullptr && known->isMinValue(true))
    return callRoutine(out, "__negate_", left.type, {right.value});
  const char* prefix = op == Operator::Add        ? "__real_add_"
                       : op == Operator::Subtract ? "__real_subtract_"
                       : op == Operator::Multiply ? "__real_multiply_"
                                                  : "__real_divide_";
  Value* first = asPrivateAs(out, left.value, right.value);
  return callRoutine(out, prefix, left.type, {first, asPrivateAs(out, right.value, left.value)});
}

Value* emitFloatComparison(Emitter& out, Operator op, const Typed& left, const Typed& right) {
  if (op == Operator::Equal || op == Operator::NotEqual) {
    Value* isEqual = callRoutine(out, "__equal_", left.type, {left.value, right.value});
    return op == Operator::Equal ? isEqual : out.CreateNot(isEqual);
  }
  const bool isStrict = op == Operator::Less || op == Operator::Greater;
  const bool rises = op == Operator::Less || op == Operator::LessOrEqual;
  return callRoutine(out, isStrict ? "__less_" : "__at_most_", left.type,
                     {(rises ? left : right).value, (rises ? right : left).value});
}

Value* emitFloatConversion(Emitter& out, const Typed& value, const Type& type) {
  if (value.type.isLike(type)) return value.value;
  if (!type.isReal()) return floatToInteger(out, value, type);
  if (value.type.isReal())
    return callRoutine(out, "__real_" + formatName(value.type) + "_to_", type, {value.value});
  if (value.type.isBool()) {
    const auto constant = [&](double x) {
      return out.module().realConstant(x, type, out.location());
    };
    return out.CreateSelect(value.value, constant(1), constant(0));
  }
  Value* whole =
      out.CreateIntCast(value.value, out.getIntNTy(ir::kWideBits), value.type.format().isSigned);
  return callRoutine(out, "__real_from_integer_", type, {whole});
}

Value* emitPrintedFloat(Emitter& out, Value* real, const PrintArgument& argument, Value* star) {
  constexpr uint64_t kDefaultPlaces = 6;
  Value* places = argument.precision == UINT64_MAX
                      ? out.CreateSelect(out.CreateIsNeg(star), out.getInt32(kDefaultPlaces), star)
                      : out.getInt32(argument.precision.value_or(kDefaultPlaces));
  if (argument.letter == 'g') {
    places = out.CreateSub(places, out.CreateZExt(out.CreateIsNotNull(places), places->getType()));
  }
  const char* name = argument.letter == 'f' ? "__real_cut_fixed" : "__real_cut_scientific";
  return out.CreateCall(out.module().routine(name), {real, places});
}

Value* emitRealBuiltin(Emitter& out, Builtin builtin, std::span<const Typed> values,
                       const Type& result) {
  llvm::Type* type = out.typeOf(result);
  if (builtin == Builtin::Like) return asPrivateAs(out, values[0].value, values[1].value);
  if (builtin == Builtin::Bits) return out.CreateSExtOrTrunc(values[0].value, type);
  std::vector<Value*> arguments;
  for (const Typed& value : values) arguments.push_back(value.value);
  return ir::emit(out, ir::Intrinsic::Real, type, arguments);
}

}  // namespace secc::frontend
