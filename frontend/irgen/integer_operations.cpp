#include "frontend/irgen/integer_operations.h"

#include <array>
#include <map>

#include "frontend/diagnostic_kinds.h"
#include "frontend/irgen/float_operations.h"
#include "frontend/irgen/int128_operations.h"
#include "frontend/irgen/real_operations.h"
#include "frontend/irgen/views.h"
#include "support/ir/overflow.h"

namespace secc::frontend {
namespace {

using Opcode = llvm::Instruction::BinaryOps;
using Predicate = llvm::CmpInst::Predicate;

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
llvm::Value* emitOperation(Emitter& out, Opcode opcode, llvm::Value* left, llvm::Value* right) {
  llvm::Value* result = out.CreateBinOp(opcode, left, right);
  if (!llvm::isa<llvm::UndefValue>(result)) return result;
  return out.Insert(llvm::BinaryOperator::Create(opcode, left, right));
}

/// The count of a shift, in the type of what is shifted.
llvm::Value* shiftCount(Emitter& out, const Typed& shifted, llvm::Value* count) {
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
    llvm::Value* operand = out.CreateZExt(right.value, left.value->getType());
    return {emitOperation(out, opcodeOf(op, false), left.value, operand), left.type};
  }
  const bool isSigned = left.type.format().isSigned;
  const Opcode opcode = opcodeOf(op, isSigned);
  llvm::Value* operand = isShift(op) ? shiftCount(out, left, right.value) : right.value;
  const bool divides = llvm::Instruction::isIntDivRem(opcode);
  if (divides) out.faultIf(out.CreateIsNull(operand), "division by zero");
  if (left.type.isInt128()) {
    if (llvm::Value* result = emitInt128InSteps(out, op, left, operand)) return {result, left.type};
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
  llvm::Value* result = emitOperation(out, opcode, left.value, operand);
  if (auto* operation = llvm::dyn_cast<llvm::Instruction>(result)) {
    if (isPromised) operation->setHasNoSignedWrap();
    if (mayOverflow && !isChecked && opcode != Opcode::SRem)
      ir::describePurpose(*operation, {ir::Role::SignedArithmetic, ""});
    if (isSigned && opcode == Opcode::Shl)
      ir::describePurpose(*operation, {ir::Role::SignedShift, ""});
  }
  return {result, left.type};
}

llvm::Value* emitComparison(Emitter& out, Operator op, const Typed& left, const Typed& right) {
  if (left.type.isFloating()) return emitFloatComparison(out, op, left, right);
  if (left.type.isReal() || left.type.isWide())
    return out.CreateICmp(predicateOf(op, true), left.value, right.value);
  if (left.type.isInteger()) {
    llvm::Value* holds =
        out.CreateICmp(predicateOf(op, left.type.format().isSigned), left.value, right.value);
    if (auto* test = llvm::dyn_cast<llvm::Instruction>(holds)) {
      ir::describePurpose(*test, {ir::Role::Comparison, ""});
    }
    return holds;
  }
  if (countsBytes(out, left.type) && !llvm::isa<llvm::Constant>(left.value) &&
      !llvm::isa<llvm::Constant>(right.value))
    return compareViews(out, predicateOf(op, true), left, right);
  llvm::Value* leftAddress = addressOf(out, left);
  return out.CreateICmp(predicateOf(op, true), leftAddress, addressOf(out, right));
}

Typed emitConversion(Emitter& out, const Typed& value, const Type& type) {
  if (value.type.isPointer() && !type.isBool()) {
    // Every array counts as aligned to all that a program may ask.
    llvm::Value* offset = unpack(out, value.value).index;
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
    return {llvm::Constant::getNullValue(out.module().typeOf(type)), type};
  }
  if (type.isFloating() || value.type.isFloating())
    return {emitFloatConversion(out, value, type), type};
  if (type.isReal() != value.type.isReal()) return {emitRealConversion(out, value, type), type};
  return {out.CreateIntCast(value.value, out.module().typeOf(type), value.type.format().isSigned),
          type};
}

}  // namespace secc::frontend
