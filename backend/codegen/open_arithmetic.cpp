#include "backend/codegen/open_arithmetic.h"

#include <llvm/IR/Instruction.h>

#include "backend/codegen/bit_ladder.h"
#include "support/image/port_protocol.h"

namespace secc::backend::codegen {
namespace {

using llvm::Instruction;

/// The longest product that `_multiply` makes; its ladder overshoots by a few bits.
constexpr unsigned kMaxProductBits = port::kPlaintextBits - 4;
constexpr unsigned kWidestInteger = 128;
constexpr unsigned kMaxInlineDoublings = 3;
/// Past this many excess bits, it pays to test first whether a value needs wrapping at all.
constexpr unsigned kUntestedExcessBits = 4;

void callLibrary(Assembly& out, const std::string& name) {
  out.useLibrary(name);
  out.call("_" + name);
}

void callWithFibonacci(Assembly& out, const std::string& name) {
  out.useLibrary("fibonacci");
  callLibrary(out, name);
}

Operand numberOperand(const mpz_class& number) {
  return {Sum::ofNumber(number), {number, number}};
}

std::string typeName(unsigned bits) {
  return "_i" + std::to_string(bits);
}

/// Horner's rule on the bits of `factor` > 0. `value` is one term; only for a power of two may it
/// be `to`.
void doubleAndAdd(Assembly& out, const CellName& to, const Sum& value, const mpz_class& factor) {
  Sum total = value;
  for (unsigned bit = bitLength(factor) - 1; bit-- > 0;) {
    out.assign(to, total + total + (mpz_tstbit(factor.get_mpz_t(), bit) != 0 ? value : Sum{}));
    total = Sum::of(to);
  }
}

Label scaleRoutine(const mpz_class& factor) {
  return "_times_" + spell(abs(factor));
}

/// Returns false, with nothing emitted, if a general routine should do it instead.
bool tryScaleByNumber(Assembly& out, const CellName& to, const Sum& value,
                      const mpz_class& factor) {
  const mpz_class size = abs(factor);
  Sum term = factor < 0 ? -value : value;
  if (size <= 1) {
    out.assign(to, size == 0 ? Sum{} : term);
  } else if (bitLength(size) - 1 <= kMaxInlineDoublings) {
    if (!term.isOneTerm() || (term.terms[0].name == to && mpz_popcount(size.get_mpz_t()) > 1)) {
      out.assign(kFirst, -term);
      term = -Sum::of(kFirst);
    }
    doubleAndAdd(out, to, term, size);
  } else if (out.maySpecialise(scaleRoutine(size)) || bitLength(size) > kWidestInteger) {
    out.assign(kFirst, -term);  // A negated copy takes half the instructions.
    out.callGenerated(scaleRoutine(size),
                      [&] { doubleAndAdd(out, kAnswer, Sum::of(kFirst), size); });
    out.assign(to, -Sum::of(kAnswer));
  } else {
    return false;
  }
  return true;
}

void branchIfNegative(Assembly& out, const Operand& operand, const Targets& targets) {
  const bool isKnown = !operand.range.mayBeNegative() || operand.range.high < 0;
  out.branch((isKnown ? Sum::ofNumber(operand.range.low) : operand.value) + 1, targets);
}

/// The general routine.
Division divide(Assembly& out, const Operand& a, const Operand& b, unsigned bits, bool isSigned) {
  isSigned ? out.assign(kFirst, a.value) : emitUnsigned(out, kFirst, a, bits);
  isSigned ? out.assign(kSecond, b.value) : emitUnsigned(out, kSecond, b, bits);
  callWithFibonacci(out, "divide");
  return {-Sum::of(kAnswer), Sum::of(kFirst)};
}

/// Divides by a constant other than 0, and assigns one part of the outcome.
/// Returns false, with nothing emitted, if the general routine should do it instead.
bool tryDivideByNumber(Assembly& out, const Result& result, const Operand& a, mpz_class divisor,
                       bool isSigned, Sum Division::* part) {
  if (!isSigned) divisor = unsignedValue(divisor, result.bits);
  const mpz_class largest = (isSigned ? a.range : a.range.asUnsigned(result.bits)).magnitude();
  if (!out.maySpecialise(divisionRoutine(abs(divisor), largest))) return false;

  const auto divideSize = [&](const Sum& size, bool isNegative) {
    Division division = emitLongDivision(out, size, largest, abs(divisor));
    if (divisor < 0) division.quotient = -division.quotient;
    out.assign(result.cell, isNegative ? -(division.*part) : division.*part);
  };
  if (!a.range.mayBeNegative()) {
    divideSize(a.value, false);
  } else if (isSigned) {
    out.choose([&](const Targets& targets) { branchIfNegative(out, a, targets); },
               [&] { divideSize(-a.value, true); }, [&] { divideSize(a.value, false); });
  } else {
    emitUnsigned(out, kFirst, a, result.bits);
    divideSize(Sum::of(kFirst), false);
  }
  return true;
}

void emitDivision(Assembly& out, const Result& result, const Operand& a, const Operand& b,
                  bool isSigned, Sum Division::* part) {
  const bool isByNumber = b.value.isNumber() && b.value.number != 0;
  if (!isByNumber || !tryDivideByNumber(out, result, a, b.value.number, isSigned, part)) {
    out.assign(result.cell, divide(out, a, b, result.bits, isSigned).*part);
  }
  // Of signed results, only the quotient of the least number by -1 does not fit.
  Interval exact = isSigned ? result.range : result.range.asUnsigned(result.bits);
  const mpz_class limit = powerOfTwo(result.bits - 1);
  if (isSigned && part == &Division::quotient && a.range.low == -limit &&
      b.range.contains({-1, -1}))
    exact.high = limit;
  emitWrap(out, {result.cell, result.bits, exact});
}

/// A count outside the range stands only in code that never runs.
unsigned validCount(const mpz_class& count, unsigned bits) {
  return std::clamp<mpz_class>(count, 0, bits - 1).get_ui();
}

/// 2^count, in a cell of its own.
Operand powerOperand(Assembly& out, const Operand& count, unsigned bits) {
  const CellName power = out.variable("_minus_power");
  out.assign(kFirst, count.value);
  callLibrary(out, "power_of_two");
  out.assign(power, -Sum::of(kAnswer));
  return {-Sum::of(power),
          {powerOfTwo(validCount(count.range.low, bits)),
           powerOfTwo(validCount(count.range.high, bits))}};
}

BitMap maskMap(unsigned operation, const mpz_class& mask) {
  switch (operation) {
    case Instruction::And:
      return {"_and_" + spell(mask), [=](const mpz_class& x) -> mpz_class { return x & mask; }};
    case Instruction::Or:
      return {"_or_" + spell(mask), [=](const mpz_class& x) -> mpz_class { return x | mask; }};
    default:
      return {"_xor_" + spell(mask), [=](const mpz_class& x) -> mpz_class { return x ^ mask; }};
  }
}

void emitMultiply(Assembly& out, const Result& result, const Operand& a, const Operand& b) {
  if (a.value.isNumber() && !b.value.isNumber()) return emitMultiply(out, result, b, a);
  const Interval product = a.range * b.range;
  if (product.signedWidth() > kMaxProductBits) {
    emitUnsigned(out, kFirst, a, kWidestInteger);
    emitUnsigned(out, kSecond, b, kWidestInteger);
    callLibrary(out, "multiply_wide");
    out.assign(result.cell, Sum::of(kAnswer));
    return emitWrap(out, {result.cell, result.bits, Interval::ofUnsigned(kWidestInteger)});
  }
  if (!b.value.isNumber() || !tryScaleByNumber(out, result.cell, a.value, b.value.number)) {
    out.assign(kFirst, a.value);
    out.assign(kSecond, b.value);
    callWithFibonacci(out, "multiply");
    out.assign(result.cell, -Sum::of(kAnswer));
  }
  emitWrap(out, {result.cell, result.bits, product});
}

void emitShiftLeft(Assembly& out, const Result& result, const Operand& a, const Operand& count) {
  if (!count.value.isNumber()) {
    return emitMultiply(out, result, a, powerOperand(out, count, result.bits));
  }
  // Doubling costs by the count, and the ladder by the operand's width.
  const unsigned places = validCount(count.value.number, result.bits);
  if (places <= std::max(kMaxInlineDoublings, a.range.width() / 2)) {
    return emitMultiply(out, result, a, numberOperand(powerOfTwo(places)));
  }
  const BitMap shift{"_shl_" + std::to_string(places) + typeName(result.bits),
                     [&](const mpz_class& x) { return signedValue(x << places, result.bits); }};
  out.assign(result.cell, emitBitMap(out, shift, a));
}

void emitShiftRight(Assembly& out, const Result& result, const Operand& a, const Operand& count,
                    bool isSigned) {
  const bool fillsWithSign = isSigned || !a.range.mayBeNegative();
  if (count.value.isNumber()) {
    const unsigned places = validCount(count.value.number, result.bits);
    const BitMap shift{
        "_shr_" + std::to_string(places) + (fillsWithSign ? "" : typeName(result.bits)),
        [&](const mpz_class& x) {
          return signedValue((fillsWithSign ? x : unsignedValue(x, result.bits)) >> places,
                             result.bits);
        }};
    return out.assign(result.cell, emitBitMap(out, shift, a));
  }
  const Division division =
      divide(out, a, powerOperand(out, count, result.bits), result.bits, isSigned);
  out.assign(result.cell, division.quotient);
  if (isSigned && a.range.mayBeNegative()) {
    // Division rounds towards zero, so a negative remainder means one too many.
    const Label rounded = out.newLabel();
    out.jumpUnlessPositive(-division.remainder, rounded);
    out.assign(result.cell, Sum::of(result.cell) - 1);
    out.label(rounded);
  }
  if (!isSigned) emitWrap(out, {result.cell, result.bits, result.range.asUnsigned(result.bits)});
}

void emitBitwise(Assembly& out, const Result& result, const Operand& a, const Operand& b,
                 unsigned operation) {
  if (a.value.isNumber() && !b.value.isNumber()) return emitBitwise(out, result, b, a, operation);
  if (b.value.isNumber()) {
    const BitMap mask = maskMap(operation, b.value.number);
    if (out.maySpecialise(routineFor(mask, a))) {
      return out.assign(result.cell, emitBitMap(out, mask, a));
    }
  }
  // a | b = a + b - (a & b), and a ^ b = a + b - 2 (a & b).
  const Sum common = emitCommonBits(out, a, b);
  if (operation == Instruction::And) return out.assign(result.cell, common);
  const Sum either = a.value + b.value - common;
  out.assign(result.cell, operation == Instruction::Or ? either : either - common);
}

}  // namespace

void emitWrap(Assembly& out, const Result& result) {
  const auto& [cell, bits, exact] = result;
  if (exact.fits(bits)) return;
  const Interval type = Interval::ofSigned(bits);
  const mpz_class modulus = powerOfTwo(bits);
  if (Interval{type.low - modulus, type.high + modulus}.contains(exact)) {
    if (exact.high > type.high) emitStep(out, cell, type.high, 0, -modulus);
    if (exact.low < type.low) emitStep(out, cell, type.low - 1, modulus, 0);
    return;
  }
  const Label done = out.newLabel();
  if (exact.width() > bits + kUntestedExcessBits) {
    const Label outside = out.newLabel();
    if (exact.high > type.high) out.jumpUnlessPositive(-Sum::of(cell) + modulus / 2, outside);
    out.jumpUnlessPositive(-Sum::of(cell) + type.low, done);
    out.label(outside);
  }
  const BitMap wrap{"_wrap" + typeName(bits),
                    [&](const mpz_class& x) { return signedValue(x, result.bits); }};
  out.assign(cell, emitBitMap(out, wrap, {Sum::of(cell), exact}));
  out.label(done);
}

void emitUnsigned(Assembly& out, const CellName& to, const Operand& operand, unsigned bits) {
  if (operand.range.high < 0) return out.assign(to, operand.value + powerOfTwo(bits));
  out.assign(to, operand.value);
  if (operand.range.mayBeNegative()) emitStep(out, to, -1, powerOfTwo(bits), 0);
}

void emitScale(Assembly& out, const CellName& to, const Sum& value, const Sum& factor) {
  if (factor.isNumber() && tryScaleByNumber(out, to, value, factor.number)) return;
  out.assign(kFirst, -value);
  out.assign(kSecond, factor);
  callLibrary(out, "scale");
  out.assign(to, -Sum::of(kAnswer));
}

void emitBinary(Assembly& out, unsigned opcode, const Result& result, const Operand& a,
                const Operand& b) {
  if (opcode == Instruction::Mul) return emitMultiply(out, result, a, b);
  if (opcode == Instruction::Shl) return emitShiftLeft(out, result, a, b);
  if (Instruction::isShift(opcode))
    return emitShiftRight(out, result, a, b, opcode == Instruction::AShr);
  if (Instruction::isBitwiseLogicOp(opcode)) return emitBitwise(out, result, a, b, opcode);
  const bool isQuotient = opcode == Instruction::SDiv || opcode == Instruction::UDiv;
  emitDivision(out, result, a, b, opcode == Instruction::SDiv || opcode == Instruction::SRem,
               isQuotient ? &Division::quotient : &Division::remainder);
}

void emitBranchIfEqual(Assembly& out, const Operand& a, const Operand& b, const Targets& targets) {
  const Interval range = a.range - b.range;
  const Sum difference = a.value - b.value;
  if (range.low >= 0) return out.branch(difference, targets);
  if (range.high <= 0) return out.branch(-difference, targets);

  // Either sign of the difference will do. The one that starts with a subtraction is no bare cell,
  // so the first test leaves it in the scratch cell for the second.
  const Label notAbove = out.newLabel();
  const bool startsNegative = !difference.terms.empty() && difference.terms[0].isNegative;
  out.jumpUnlessPositive(startsNegative ? difference : -difference, notAbove);
  out.jump(targets.ifFalse);
  out.label(notAbove);
  out.subtractAndJump(-1, kScratch, targets.ifFalse);
  out.jump(targets.ifTrue);
}

void emitBranchIfLess(Assembly& out, const Operand& a, const Operand& b, bool isSigned,
                      const Targets& targets) {
  // Unsigned, a negative value is the greater; between values of one sign the order is the same.
  if (!isSigned && a.range.hull(b.range).mayBeNegative()) {
    const Label sameSign = out.newLabel();
    if (!b.range.mayBeNegative()) {
      branchIfNegative(out, a, {targets.ifFalse, sameSign, sameSign});
    } else if (!a.range.mayBeNegative()) {
      branchIfNegative(out, b, {targets.ifTrue, sameSign, sameSign});
    } else {
      const Label aNegative = out.newLabel();
      const Label aNotNegative = out.newLabel();
      branchIfNegative(out, a, {aNegative, aNotNegative, aNegative});
      out.label(aNegative);
      branchIfNegative(out, b, {sameSign, targets.ifFalse, aNotNegative});
      out.label(aNotNegative);
      branchIfNegative(out, b, {targets.ifTrue, sameSign, sameSign});
    }
    out.label(sameSign);
  }
  out.branch(a.value - b.value + 1, targets);
}

}  // namespace secc::backend::codegen
