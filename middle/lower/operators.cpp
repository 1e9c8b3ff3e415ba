#include "middle/lower/operators.h"

#include <algorithm>

#include "support/error.h"
#include "support/ir/reals.h"

namespace secc::middle {

void Operators::lower(Instruction& operation) {
  if (analyses_.bitUse.wiringOf(&operation).kind != Wiring::Kind::None || joinsItsUser(&operation))
    return;
  const auto scope = circuit_.bounds().about(&operation);
  if (isChoice(&operation)) return choose(operation);
  if (ir::realOperationOf(&operation) == ir::RealOperation::Fit) {
    const unsigned width = widthOf(&operation);
    Number number = values_.exact(operation.getOperand(0), true);
    circuit_.bounds().expectToFit(number.form, width, true);
    number.bounds = number.bounds.clampedTo(Interval::ofSigned(width));
    return values_.define(&operation, {number, width});
  }
  if (ir::isWide(ir::realOperationOf(&operation)))
    return values_.define(&operation, wide(cast<CallInst>(operation)));
  if (ir::intrinsicOf(&operation) == Intrinsic::InRange)
    return values_.define(&operation, values_.congruent(operation.getOperand(0)));
  if (ir::intrinsicOf(&operation) == Intrinsic::OutOfRange)
    return values_.define(&operation, {Number::bit(isOutOfRange(operation)), 1});
  if (operation.isShift()) return shift(operation);
  if (operation.getOpcode() == Instruction::And && maskWhole(operation)) return;
  if (operation.isBitwiseLogicOp()) return values_.define(&operation, logic(operation));
  if (operation.isIntDivRem()) return values_.define(&operation, divide(operation));
  const auto defineBit = [&](const AffineExpr& bit) {
    if (circuit_.bounds().isAlwaysBit(bit))
      circuit_.bounds().assumptions().noteAlwaysBit(&operation);
    values_.define(&operation, {Number::bit(bit), 1});
  };
  switch (operation.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
      return values_.define(&operation, values_.sum(operation));
    case Instruction::Mul:
      return values_.define(&operation, multiply(operation));
    case Instruction::ICmp:
      return defineBit(compare(cast<ICmpInst>(operation)));
    case Instruction::Freeze: {
      const AffineExpr bit = values_.bit(operation.getOperand(0));
      return defineBit(circuit_.bounds().isAlwaysBit(bit) ? bit : circuit_.ifPositive(bit, 1));
    }
    default:
      throw InternalError(std::string("no lowering for a private `") + operation.getOpcodeName() +
                          "`");
  }
}

// Comparisons.

AffineExpr Operators::isOutOfRange(Instruction& check) {
  MaskBounds& bounds = circuit_.bounds();
  if (!bounds.overflows().mayHaveOverflowed(check.getOperand(0))) return 0;
  const auto [x, range] = values_.congruent(check.getOperand(0)).number;
  bounds.overflows().noteTest(check, bounds.nodeOf(x));
  return circuit_.ifPositive(x - AffineExpr(range.high), 1) +
         circuit_.ifPositive(AffineExpr(range.low) - x, 1);
}

/// A sign test is right after an overflow too, unless the range of the difference makes it shorter.
void Operators::noteComparison(ICmpInst& test, const Number& difference, bool isShort) {
  Overflows& overflows = circuit_.bounds().overflows();
  for (const Value* operand : test.operand_values()) {
    if (!overflows.mayHaveOverflowed(operand)) continue;
    overflows.noteTest(test, circuit_.bounds().nodeOf(difference.form));
    if (isShort) overflows.noteReliance(&test, operand);
  }
}

/// `(x & 8) != 0` is a bit of x: a value with one unknown bit is compared for both cases, now.
std::optional<AffineExpr> Operators::compareOneBit(ICmpInst& test) {
  const auto* constant = dyn_cast<ConstantInt>(test.getOperand(1));
  const auto* masked = dyn_cast<llvm::BinaryOperator>(test.getOperand(0));
  if (constant == nullptr || masked == nullptr || masked->getOpcode() != Instruction::And ||
      !values_.hasBits(masked)) {
    return std::nullopt;
  }
  const Bits bits = values_.bits(test.getOperand(0), widthOf(masked));
  const auto isUnknown = [](const AffineExpr& bit) { return !bit.isConstant(); };
  if (llvm::count_if(bits, isUnknown) != 1) return std::nullopt;
  const auto holdsFor = [&](bool unknown) {
    APInt value(widthOf(masked), 0);
    for (unsigned place = 0; place < bits.size(); ++place) {
      value.setBitVal(place, isUnknown(bits[place]) ? unknown : bits[place] == 1);
    }
    return ICmpInst::compare(value, constant->getValue(), test.getPredicate()) ? 1 : 0;
  };
  return arithmetic_.choose(*llvm::find_if(bits, isUnknown), AffineExpr(holdsFor(true)),
                            AffineExpr(holdsFor(false)));
}

AffineExpr Operators::compare(ICmpInst& test) {
  if (const std::optional<AffineExpr> bit = compareOneBit(test)) return *bit;
  Value* left = test.getOperand(0);
  Value* right = test.getOperand(1);
  const unsigned width = widthOf(left);
  const auto exactDifference = [&](bool isSigned) {
    const Number first = values_.exact(left, isSigned);
    const Number second = values_.exact(right, isSigned);
    return Number{circuit_.difference(first.form, second.form), first.bounds - second.bounds};
  };

  // On two `bool` values that is a product, and so may need no oracle.
  const auto isFlag = [&](const Value* operand) {
    return analyses_.privateValues.contains(operand) &&
           analyses_.ranges.of(operand).getActiveBits() <= 1;
  };
  if (test.isEquality() && target_.hasProductAndSplit && isFlag(left) && isFlag(right)) {
    const AffineExpr first = values_.bits(left, 1).front();
    const AffineExpr differs = arithmetic_.parity({first, values_.bits(right, 1).front()});
    return test.isTrueWhenEqual() ? 1 - differs : differs;
  }
  if (test.isEquality()) {
    // Congruent numbers do, as long as they cannot be a whole turn apart.
    Number difference = values_.congruent(left).number - values_.congruent(right).number;
    if (difference.bounds.magnitudeBits() > width) {
      const Value* hidden = analyses_.privateValues.contains(left) ? left : right;
      difference = exactDifference(analyses_.signedness.isSigned(hidden));
    }
    noteComparison(test, difference, difference.bounds.low >= 0 || difference.bounds.high <= 0);
    const AffineExpr isEqual = arithmetic_.isZero(difference);
    return test.isTrueWhenEqual() ? isEqual : 1 - isEqual;
  }
  // a <= b is not a > b, and a >= b is not a < b.
  const bool isInverted = test.isTrueWhenEqual();
  const bool isGreater =
      ICmpInst::isGT(isInverted ? test.getInversePredicate() : test.getPredicate());
  const Number excess = exactDifference(test.isSigned()).times(isGreater ? 1 : -1);
  const auto& [low, high] = excess.bounds;
  noteComparison(test, excess, low > 0 || high <= 0 || (low == 0 && high == 1));
  const AffineExpr isStrict = arithmetic_.isPositive(excess);
  return isInverted ? 1 - isStrict : isStrict;
}

// Choices.

Integer Operators::arm(Instruction& choice, Value* value) {
  if (analyses_.privateValues.contains(value)) return values_.entering(value, &choice);
  // Read it as the other arms will be, so that the result is exact if they are.
  const bool isSigned = analyses_.signedness.isSigned(&choice);
  return {values_.exact(value, isSigned), widthOf(value)};
}

// `p ? (c ? x : y) : y` is `p && c ? x : y`. That is no dearer if p is at hand as a bit, or if
// several variables share the "and".
Operators::Choice Operators::flatten(Instruction& choice) {
  Choice whole{values_.bit(choice.getOperand(0)), choice.getOperand(1), choice.getOperand(2)};
  if (!isa<SelectInst>(choice) || circuit_.isOpen(whole.condition)) return whole;
  const bool isMereTest =
      whole.condition.terms().size() == 1 && circuit_.isSumOfTests(whole.condition);
  for (const Choice& outer : {whole, Choice{1 - whole.condition, whole.ifFalse, whole.ifTrue}}) {
    auto* inner = dyn_cast<SelectInst>(outer.ifTrue);
    if (inner == nullptr || !inner->hasOneUse() ||
        !analyses_.privateValues.contains(inner->getCondition()))
      continue;
    if (isMereTest && inner->getCondition()->hasOneUse()) continue;
    const AffineExpr test = values_.bit(inner->getCondition());
    if (inner->getFalseValue() == outer.ifFalse)
      return {circuit_.gate(test, outer.condition), inner->getTrueValue(), outer.ifFalse};
    if (inner->getTrueValue() == outer.ifFalse)
      return {circuit_.gate(1 - test, outer.condition), inner->getFalseValue(), outer.ifFalse};
  }
  return whole;
}

void Operators::choose(Instruction& choice) {
  const auto [condition, ifTrue, ifFalse] = flatten(choice);
  const Integer chosen = arm(choice, ifTrue);
  const Integer other = arm(choice, ifFalse);
  Integer result{{{}, chosen.number.bounds.hull(other.number.bounds)},
                 std::min(chosen.valid, other.valid)};

  // An update adds G(c, new - known), which does not wait for the old value. That needs old and
  // known to be one number, not just congruent; a chain that starts from 0 stays exactly 0 until it
  // is hit.
  std::optional<AffineExpr> known;
  if (isa<CallInst>(choice)) {
    const Integer promised = arm(choice, choice.getOperand(3));
    const bool startsFromZero = choice.getOperand(3) == Constant::getNullValue(choice.getType());
    if (startsFromZero || promised.number.bounds.hull(other.number.bounds)
                              .isNarrowerThan(std::min(promised.valid, other.valid))) {
      known = promised.number.form;
    }
  }
  if (known) {
    result.number.form =
        arithmetic_.update(condition, chosen.number.form, other.number.form, *known);
  } else {
    result.number = arithmetic_.choose(condition, chosen.number, other.number);
  }

  // Bit by bit it may be cheaper than a decomposition afterwards, and bits that agree are free.
  if (widthOf(&choice) > 1 && analyses_.bitUse.staysBits(&choice) && !known &&
      values_.hasBits(ifTrue) && values_.hasBits(ifFalse)) {
    const unsigned count = analyses_.bitUse.demandOf(&choice);
    Bits bits = values_.bits(ifTrue, count);
    const Bits otherBits = values_.bits(ifFalse, count);
    const auto gates = llvm::count_if(llvm::zip(bits, otherBits), [&](const auto& pair) {
      return !circuit_.isOpen(condition) && !circuit_.isOpen(std::get<0>(pair) - std::get<1>(pair));
    });
    if (static_cast<double>(gates) * (target_.gate(1) - target_.masking(1)) <=
        target_.gate(count) + target_.decomposition(count, count)) {
      for (const auto& [bit, otherBit] : llvm::zip(bits, otherBits))
        bit = arithmetic_.choose(condition, bit, otherBit);
      return values_.define(&choice, std::move(bits));
    }
  }
  values_.define(&choice, result);
}

}  // namespace secc::middle
