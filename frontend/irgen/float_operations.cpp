#include "frontend/irgen/operations.h"
#include "support/ir/reals.h"

namespace secc::frontend {
namespace {

std::string formatName(const Type& type) {
  if (type.isExtended()) return "extended";
  return type.format().bits == 32 ? "float" : "double";
}

llvm::Value* callRoutine(Emitter& out, const std::string& prefix, const Type& type,
                         llvm::ArrayRef<llvm::Value*> arguments) {
  return out.CreateCall(out.module().routine(prefix + formatName(type)), arguments);
}

/// `value`, but private if `other` is. The sum folds away once the secrecy is known.
llvm::Value* asPrivateAs(Emitter& out, llvm::Value* value, llvm::Value* other) {
  if (llvm::isa<llvm::Constant>(other)) return value;
  return out.CreateAdd(value, out.CreateZExtOrTrunc(out.CreateSub(other, other), value->getType()));
}

llvm::Value* floatToInteger(Emitter& out, const Typed& value, const Type& type) {
  llvm::Value* whole = callRoutine(out, "__real_to_integer_", value.type, {value.value});
  const auto [bits, isSigned] = type.format();
  const llvm::APInt limit = llvm::APInt::getOneBitSet(ir::kWideBits, isSigned ? bits - 1 : bits);
  llvm::Value* isBelow =
      out.CreateICmpSLT(whole, out.getInt(isSigned ? -limit : llvm::APInt::getZero(ir::kWideBits)));
  llvm::Value* isAbove = out.CreateICmpSGE(whole, out.getInt(limit));
  out.faultIf(out.CreateNUWAdd(isBelow, isAbove),
              "overflow in the conversion to " + type.unqualified().shown());
  return out.CreateTrunc(whole, out.module().typeOf(type));
}

}  // namespace

// Both operands are private if one is. So each routine has two instances, and no open operand
// steers private work.
llvm::Value* emitFloatArithmetic(Emitter& out, Operator op, const Typed& left, const Typed& right) {
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(left.value);
  if (op == Operator::Subtract && known != nullptr && known->isMinValue(true))
    return callRoutine(out, "__negate_", left.type, {right.value});
  const char* prefix = op == Operator::Add        ? "__real_add_"
                       : op == Operator::Subtract ? "__real_subtract_"
                       : op == Operator::Multiply ? "__real_multiply_"
                                                  : "__real_divide_";
  llvm::Value* first = asPrivateAs(out, left.value, right.value);
  return callRoutine(out, prefix, left.type, {first, asPrivateAs(out, right.value, left.value)});
}

llvm::Value* emitFloatComparison(Emitter& out, Operator op, const Typed& left, const Typed& right) {
  if (op == Operator::Equal || op == Operator::NotEqual) {
    llvm::Value* isEqual = callRoutine(out, "__equal_", left.type, {left.value, right.value});
    return op == Operator::Equal ? isEqual : out.CreateNot(isEqual);
  }
  const bool isStrict = op == Operator::Less || op == Operator::Greater;
  const bool rises = op == Operator::Less || op == Operator::LessOrEqual;
  return callRoutine(out, isStrict ? "__less_" : "__at_most_", left.type,
                     {(rises ? left : right).value, (rises ? right : left).value});
}

llvm::Value* emitFloatConversion(Emitter& out, const Typed& value, const Type& type) {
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
  llvm::Value* whole =
      out.CreateIntCast(value.value, out.getIntNTy(ir::kWideBits), value.type.format().isSigned);
  return callRoutine(out, "__real_from_integer_", type, {whole});
}

llvm::Value* emitPrintedFloat(Emitter& out, llvm::Value* real, const PrintArgument& argument,
                              llvm::Value* star) {
  constexpr uint64_t kDefaultPlaces = 6;
  llvm::Value* places =
      argument.precision == UINT64_MAX
          ? out.CreateSelect(out.CreateIsNeg(star), out.getInt32(kDefaultPlaces), star)
          : out.getInt32(argument.precision.value_or(kDefaultPlaces));
  if (argument.letter == 'g') {
    places = out.CreateSub(places, out.CreateZExt(out.CreateIsNotNull(places), places->getType()));
  }
  const char* name = argument.letter == 'f' ? "__real_cut_fixed" : "__real_cut_scientific";
  return out.CreateCall(out.module().routine(name), {real, places});
}

llvm::Value* emitRealBuiltin(Emitter& out, Builtin builtin, std::span<const Typed> values,
                             const Type& result) {
  llvm::Type* type = out.module().typeOf(result);
  if (builtin == Builtin::Like) return asPrivateAs(out, values[0].value, values[1].value);
  if (builtin == Builtin::Bits) return out.CreateSExtOrTrunc(values[0].value, type);
  std::vector<llvm::Value*> arguments;
  for (const Typed& value : values) arguments.push_back(value.value);
  return ir::emit(out, ir::Intrinsic::Real, type, arguments);
}

}  // namespace secc::frontend
