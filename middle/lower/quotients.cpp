// `/` and `%` on private integers.

#include <algorithm>

#include "middle/lower/newton.h"
#include "middle/lower/operators.h"
#include "support/ir/big_numbers.h"
#include "support/ir/reals.h"

namespace secc::middle {

using llvm::Instruction;
using llvm::Value;

namespace {

/// A quotient of more bits takes fewer round trips by Newton's method.
constexpr unsigned kMostBitsOfLongDivision = 17;

bool isSignedDivision(const Instruction& division) {
  return division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem;
}

/// Of a quotient's magnitude. A quotient of reals is promised to fit.
unsigned promisedBits(const Instruction& division) {
  const bool isFitted = division.getOpcode() == Instruction::SDiv && division.hasOneUse() &&
                        ir::realOperationOf(division.user_back()) == ir::RealOperation::Fit &&
                        widthOf(division.getOperand(1)) > ir::kRealTypeBits;
  return isFitted ? widthOf(division.user_back()) - 1 : ~0U;
}

}  // namespace

Operators::SignAndMagnitude Operators::splitSign(Value* value, bool isSigned) {
  const Number number = values_.exact(value, isSigned);
  const Interval& bounds = number.bounds;
  if (bounds.low >= 0) return {0, number};
  if (bounds.high < 0) return {1, number.times(-1)};

  const Interval magnitudes{0, bounds.magnitude()};
  if (analyses_.privateValues.contains(value)) {
    const AffineExpr isNegative = arithmetic_.isPositive(number.times(-1));
    AffineExpr magnitude = arithmetic_.negateIf(isNegative, number).form;
    magnitude = circuit_.bounds().related(magnitude, BoundGraph::Kind::Magnitude, number.form, 0,
                                          Premise::ExactTests);
    return {isNegative, {magnitude, magnitudes}};
  }
  auto& builder = emitter_.builder;
  const Interval always = circuit_.bounds().ofOpen(value, *builder.GetInsertBlock(), true);
  Value* wide = builder.CreateSExt(value, builder.getIntNTy(2 * widthOf(value)));
  Value* isNegative = builder.CreateIsNeg(wide);
  return {circuit_.atomOf(builder.CreateZExt(isNegative, builder.getInt8Ty()), {0, 1}),
          {circuit_.atomOf(builder.CreateSelect(isNegative, builder.CreateNeg(wide), wide),
                           {0, always.magnitude()}),
           magnitudes}};
}

/// The quotient and the remainder.
std::pair<Number, Number> Operators::divideMagnitudes(Instruction& division, const Number& x,
                                                      const Number& d) {
  Value* divisor = division.getOperand(1);
  const unsigned places = bitLength(x.bounds.high);
  const unsigned steps = bitLength(x.bounds.high / std::max<mpz_class>(d.bounds.low, 1));
  if (!analyses_.privateValues.contains(divisor) &&
      target_.split(2 * places, 1) + target_.test(places) + 2 * target_.scaling(places) <
          steps * target_.test(places)) {
    auto& builder = emitter_.builder;
    Value* wide = builder.CreateIntCast(divisor, builder.getIntNTy(2 * widthOf(divisor)),
                                        isSignedDivision(division));
    Value* magnitude =
        builder.CreateSelect(builder.CreateIsNeg(wide), builder.CreateNeg(wide), wide);
    Value* reciprocal = builder.CreateUDiv(
        builder.getInt(llvm::APInt::getOneBitSet(widthOf(wide), places)), magnitude);
    return arithmetic_.divideByReciprocal(
        x, d, circuit_.atomOf(reciprocal, Interval{0, powerOfTwo(places)}));
  }
  // Products have room for the dividend, once the divisor's leading zeros are gone.
  const unsigned bits = std::min(steps, promisedBits(division));
  if (target_.hasProductAndSplit && bits > kMostBitsOfLongDivision && d.bounds.high > 1 &&
      !d.form.isConstant() && bits + bitLength(d.bounds.high) < port::kPlaintextBits) {
    return Newton(circuit_).divide(x, d, bits);
  }
  const PrivateArithmetic::Division parts = arithmetic_.divide(x, d, promisedBits(division));
  const bool isQuotient =
      division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::UDiv;
  return {isQuotient ? arithmetic_.compose(parts.quotient, false) : Number{}, parts.remainder};
}

// C truncates: divide the magnitudes. The remainder has the dividend's sign.
Integer Operators::divide(Instruction& division) {
  const unsigned opcode = division.getOpcode();
  const unsigned width = widthOf(&division);
  const bool isSigned = isSignedDivision(division);
  const bool isRemainder = opcode == Instruction::SRem || opcode == Instruction::URem;
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(division.getOperand(1));
      constant != nullptr && !constant->isZero() && target_.hasProductAndSplit) {
    const Number x = values_.exact(division.getOperand(0), isSigned);
    const mpz_class d = ir::toNumber(constant->getValue(), isSigned);
    Number result = arithmetic_.divideByConstant(x, abs(d));
    if (!isRemainder) {
      result = result.times(sgn(d));
      circuit_.bounds().expectToFit(result.form, width, isSigned);
      return {{result.form, result.bounds.clampedTo(Interval::ofType(width, isSigned))}, width};
    }
    const Interval rests = x.bounds.hull({}).clampedTo({1 - abs(d), abs(d) - 1});
    return {{circuit_.bounds().constructed(x.form - result.form.times(abs(d)), rests), rests},
            width};
  }
  const SignAndMagnitude dividend = splitSign(division.getOperand(0), isSigned);
  const SignAndMagnitude divisor = splitSign(division.getOperand(1), isSigned);
  auto [quotient, remainder] = divideMagnitudes(division, dividend.magnitude, divisor.magnitude);
  if (isRemainder) return {arithmetic_.negateIf(dividend.isNegative, remainder), width};
  quotient =
      arithmetic_.negateIf(divisor.isNegative, arithmetic_.negateIf(dividend.isNegative, quotient));
  circuit_.bounds().expectToFit(quotient.form, width, isSigned);
  quotient.bounds = quotient.bounds.clampedTo(Interval::ofType(width, isSigned));
  return {quotient, width};
}

}  // namespace secc::middle
