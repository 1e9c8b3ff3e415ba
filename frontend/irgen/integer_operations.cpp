#include <array>
#include <map>

#include "frontend/diagnostic_kinds.h"
#include "frontend/irgen/memory.h"
#include "frontend/irgen/operations.h"
#include "frontend/irgen/views.h"
#include "support/ir/overflow.h"

namespace secc::frontend {
namespace {

// The steps of `__int128`.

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

/// A product, quotient, remainder or shift of `__int128` values, in steps that each fit the 192
/// bits of a private cell. Null if one instruction does. The divisor is not 0.
/// Checked by: tests/programs/language/int128.sc.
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

using Opcode = llvm::Instruction::BinaryOps;
using Predicate = llvm::CmpInst::Predicate;

// Integers of every width.

/// The instruction for an operator, on unsigned and on signed operands.
template <typename Code>
using Codes = std::map<Operator, std::array<Code, 2>>;

Opcode opcodeOf(Operator op, bool isSigned) {
  static const Codes<Opcode> kOpcodes = {
      {Operator::Multiply, {Opcode::Mul, Opcode::Mul}},
      {Operator::Divide, {Opcode::UDiv, Opcode::SDiv}},
      {Operator::Remainder, {Opcode::URem, Opcode::SRem}},
      {Operator::Add, {Opcode::Add, Opcode::Add}},
      {Operator::Subtract, {Opcode::Sub, Opcode::Sub}},
      {Operator::ShiftLeft, {Opcode::Shl, Opcode::Shl}},
      {Operator::ShiftRight, {Opcode::LShr, Opcode::AShr}},
      {Operator::BitAnd, {Opcode::And, Opcode::And}},
      {Operator::BitXor, {Opcode::Xor, Opcode::Xor}},
      {Operator::BitOr, {Opcode::Or, Opcode::Or}},
  };
  return kOpcodes.at(op)[isSigned];
}

Predicate predicateOf(Operator op, bool isSigned) {
  static const Codes<Predicate> kPredicates = {
      {Operator::Less, {Predicate::ICMP_ULT, Predicate::ICMP_SLT}},
      {Operator::Greater, {Predicate::ICMP_UGT, Predicate::ICMP_SGT}},
      {Operator::LessOrEqual, {Predicate::ICMP_ULE, Predicate::ICMP_SLE}},
      {Operator::GreaterOrEqual, {Predicate::ICMP_UGE, Predicate::ICMP_SGE}},
      {Operator::Equal, {Predicate::ICMP_EQ, Predicate::ICMP_EQ}},
      {Operator::NotEqual, {Predicate::ICMP_NE, Predicate::ICMP_NE}},
  };
  return kPredicates.at(op)[isSigned];
}

/// Folds constants, but never to poison: where C is undefined, the instruction stays.
Value* emitOperation(Emitter& out, Opcode opcode, Value* left, Value* right) {
  Value* result = out.CreateBinOp(opcode, left, right);
  if (!llvm::isa<llvm::UndefValue>(result)) return result;
  return out.Insert(llvm::BinaryOperator::Create(opcode, left, right));
}

/// The count of a shift, in the type of what is shifted.
Value* shiftCount(Emitter& out, const Typed& shifted, Value* count) {
  if (out.checksOverflow()) {
    out.faultIf(out.CreateICmpUGE(
                    count, llvm::ConstantInt::get(count->getType(), shifted.type.format().bits)),
                "shift count out of range");
  }
  return out.CreateZExtOrTrunc(count, shifted.value->getType());
}

}  // namespace

Typed emitArithmetic(Emitter& out, Operator op, const Typed& left, const Typed& right) {
  if (left.type.isFloating()) return {emitFloatArithmetic(out, op, left, right), left.type};
  if (left.type.isReal()) return {emitRealArithmetic(out, op, left.value, right.value), left.type};
  if (left.type.isWide()) {
    Value* operand = out.CreateZExt(right.value, left.value->getType());
    return {emitOperation(out, opcodeOf(op, false), left.value, operand), left.type};
  }
  const bool isSigned = left.type.format().isSigned;
  const Opcode opcode = opcodeOf(op, isSigned);
  Value* operand = isShift(op) ? shiftCount(out, left, right.value) : right.value;
  const bool divides = llvm::Instruction::isIntDivRem(opcode);
  if (divides) out.faultIf(out.CreateIsNull(operand), "division by zero");
  if (left.type.isInt128()) {
    if (Value* result = emitInt128InSteps(out, op, left, operand)) return {result, left.type};
  }

  // As in GCC, `<<` may reach the sign bit and pass it, and `-fwrapv` leaves divisions as they are.
  const bool isPromised = isSigned && !out.module().options().wraps &&
                          (opcode == Opcode::Add || opcode == Opcode::Sub || opcode == Opcode::Mul);
  const bool mayOverflow = isPromised || (isSigned && divides);
  const bool isChecked = out.checksOverflow() || (llvm::isa<llvm::Constant>(left.value) &&
                                                  llvm::isa<llvm::Constant>(operand));
  if (mayOverflow && isChecked) {
    out.faultIf(ir::emitOverflowTest(out, opcode, left.value, operand),
                ir::overflowMessage(opcode));
  }
  Value* result = emitOperation(out, opcode, left.value, operand);
  if (auto* operation = llvm::dyn_cast<llvm::Instruction>(result)) {
    if (isPromised) operation->setHasNoSignedWrap();
    if (mayOverflow && !isChecked && opcode != Opcode::SRem)
      ir::describePurpose(*operation, {ir::Role::SignedArithmetic, ""});
    if (isSigned && opcode == Opcode::Shl)
      ir::describePurpose(*operation, {ir::Role::SignedShift, ""});
  }
  return {result, left.type};
}

Value* emitComparison(Emitter& out, Operator op, const Typed& left, const Typed& right) {
  if (left.type.isFloating()) return emitFloatComparison(out, op, left, right);
  if (left.type.isReal() || left.type.isWide())
    return out.CreateICmp(predicateOf(op, true), left.value, right.value);
  if (left.type.isInteger()) {
    Value* holds =
        out.CreateICmp(predicateOf(op, left.type.format().isSigned), left.value, right.value);
    if (auto* test = llvm::dyn_cast<llvm::Instruction>(holds)) {
      ir::describePurpose(*test, {ir::Role::Comparison, ""});
    }
    return holds;
  }
  if (countsBytes(out, left.type) && !llvm::isa<llvm::Constant>(left.value) &&
      !llvm::isa<llvm::Constant>(right.value))
    return compareViews(out, predicateOf(op, true), left, right);
  Value* leftAddress = addressOf(out, left);
  return out.CreateICmp(predicateOf(op, true), leftAddress, addressOf(out, right));
}

Typed emitConversion(Emitter& out, const Typed& value, const Type& type) {
  if (value.type.isPointer() && !type.isBool()) {
    // Every array counts as aligned to all that a program may ask.
    Value* offset = unpack(out, value.value).index;
    if (!countsBytes(out, value.type))
      offset = out.CreateMul(offset, bytesOf(out, value.type.element()));
    return emitConversion(out, {offset, Type::longType()}, type);
  }
  if (value.type.isPointer()) return {out.CreateIsNotNull(addressOf(out, value)), type};
  if (type.isBool() && value.type.isFloating()) {
    const Typed zero{llvm::Constant::getNullValue(value.value->getType()), value.type};
    return {emitFloatComparison(out, Operator::NotEqual, value, zero), type};
  }
  if (type.isBool() && !value.type.isBool()) return {out.CreateIsNotNull(value.value), type};
  if (type.isReal() != value.type.isReal() && (type.isInt128() || value.type.isInt128())) {
    out.module().reporter().report(kUnsupported, out.location(),
                                   "convert between a real and `__int128` by way of `long`");
    return {out.zeroOf(type), type};
  }
  if (type.isFloating() || value.type.isFloating())
    return {emitFloatConversion(out, value, type), type};
  if (type.isReal() != value.type.isReal()) return {emitRealConversion(out, value, type), type};
  return {out.CreateIntCast(value.value, out.typeOf(type), value.type.format().isSigned), type};
}

}  // namespace secc::frontend
