#include "middle/lower/operators.h"

#include <algorithm>

#include "support/error.h"
#include "support/ir/big_numbers.h"
#include "support/ir/reals.h"

namespace secc::middle {

using llvm::Instruction;
using llvm::Value;

namespace {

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
  if (operation.isShift()) return shift(operation);
  if (operation.getOpcode() == Instruction::And && maskWhole(operation)) return;
  if (operation.isBitwiseLogicOp()) return values_.define(&operation, logic(operation));
  if (operation.isIntDivRem()) return values_.define(&operation, divide(operation));
  switch (operation.getOpcode()) {
    case Instruction::Add:
    case Instruction::Sub:
      return values_.define(&operation, values_.sum(operation));
    case Instruction::Mul:
      return values_.define(&operation, multiply(operation));
    case Instruction::ICmp: {
      const LinearForm bit = compare(llvm::cast<llvm::ICmpInst>(operation));
      if (circuit_.bounds().isAlwaysBit(bit)) circuit_.bounds().doubts().noteAlwaysBit(&operation);
      return values_.define(&operation, {Number::bit(bit), 1});
    }
    case Instruction::Freeze: {
      LinearForm bit = values_.bit(operation.getOperand(0));
      if (!circuit_.bounds().isAlwaysBit(bit)) bit = circuit_.ifPositive(bit, 1);
      if (circuit_.bounds().isAlwaysBit(bit)) circuit_.bounds().doubts().noteAlwaysBit(&operation);
      return values_.define(&operation, {Number::bit(bit), 1});
    }
    default:
      throw InternalError(std::string("no lowering for a private `") + operation.getOpcodeName() +
                          "`");
  }
}

// Products.

unsigned Operators::heldBits(Value* value) {
  return values_.congruent(value).number.bounds.magnitudeBits();
}

/// Of a product that takes `factor` apart.
double Operators::costAsMultiplier(Value* factor, Value* other, unsigned count) {
  const llvm::ConstantRange range = analyses_.ranges.of(factor);
  const unsigned bits = std::min({count, range.getActiveBits(), range.getMinSignedBits()});
  const double gates = bits * target_.gate(heldBits(other));
  return values_.hasBits(factor) ? gates : gates + target_.decomposition(heldBits(factor), bits);
}

Integer Operators::multiplyBlindly(Instruction& product, Value* first, Value* second) {
  if (heldBits(second) < heldBits(first)) std::swap(first, second);
  const Integer narrow = values_.bounded(first, Representations::kMostBits / 2);
  const Integer wide =
      values_.bounded(second, Representations::kMostBits - narrow.number.bounds.magnitudeBits());
  const auto& [x, xBounds] = narrow.number;
  const auto& [y, yBounds] = wide.number;
  // A reduction may have left a constant.
  const bool isOpen = circuit_.isOpen(x) || circuit_.isOpen(y);
  const Number result{isOpen ? circuit_.product(x, y) : circuit_.blindProduct(x, y),
                      xBounds * yBounds};
  return values_.withoutOverflow(product, {result, std::min(narrow.valid, wide.valid)}, narrow,
                                 wide);
}

/// `(c ? 5 : 1) * y` is y + 4 G(c, y): a sum of tests needs no decomposition.
std::optional<Integer> Operators::multiplyByTests(Instruction& product, Value* first,
                                                  Value* second) {
  // A reduction by G may leave a sum of tests; one by a split never does.
  const Integer tests = target_.hasProductAndSplit ? values_.congruent(first)
                                                   : values_.bounded(first, widthOf(first));
  const LinearForm& form = tests.number.form;
  if (!circuit_.isSumOfTests(form) || tests.number.bounds.magnitudeBits() > widthOf(first))
    return std::nullopt;
  const auto count = static_cast<double>(form.terms().size());
  const double otherwise =
      std::min(costAsMultiplier(first, second, analyses_.bitUse.demandOf(&product)),
               count * target_.test(1) + target_.product(heldBits(first), heldBits(second)));
  if (count * target_.gate(heldBits(second)) > otherwise) return std::nullopt;
  const Integer other =
      values_.bounded(second, Representations::kMostBits - tests.number.bounds.magnitudeBits());
  const LinearForm y = circuit_.shortened(other.number.form, 1);
  Number result{y.times(form.constant()), tests.number.bounds * other.number.bounds};
  for (const LinearForm::Term& term : form.terms())
    result.form.add(circuit_.gate(circuit_.answerOf(term.atom), y), term.factor);
  return values_.withoutOverflow(product, {result, std::min(tests.valid, other.valid)}, tests,
                                 other);
}

Integer Operators::multiply(Instruction& product) {
  const unsigned width = widthOf(&product);
  const unsigned demand = analyses_.bitUse.demandOf(&product);
  Value* first = product.getOperand(0);
  Value* second = product.getOperand(1);
  const auto isOpen = [&](Value* factor) {
    return circuit_.isOpen(values_.congruent(factor).number.form);
  };
  if (isOpen(second)) std::swap(first, second);

  if (isOpen(first)) {
    const Integer open = values_.bounded(first, width);
    const Integer other =
        values_.bounded(second, Representations::kMostBits - open.number.bounds.magnitudeBits());
    const Number result{circuit_.product(other.number.form, open.number.form),
                        open.number.bounds * other.number.bounds};
    return values_.withoutOverflow(product, {result, std::min(open.valid, other.valid)}, open,
                                   other);
  }

  // On a tie, take apart what was made further out: a loop may then do so only once.
  const auto merit = [&](Value* factor) {
    const auto* made = llvm::dyn_cast<Instruction>(factor);
    return std::pair(costAsMultiplier(factor, factor == first ? second : first, demand),
                     made != nullptr && made->getParent() == product.getParent());
  };
  if (merit(second) < merit(first)) std::swap(first, second);
  if (!values_.hasBits(first)) {
    if (std::optional<Integer> result = multiplyByTests(product, first, second)) return *result;
  }
  if (target_.product(heldBits(first), heldBits(second)) < costAsMultiplier(first, second, demand))
    return multiplyBlindly(product, first, second);
  const Bits bits = values_.bits(first, demand);
  const bool extendsSign = demand > 1 && bits[demand - 1] == bits[demand - 2];
  const bool isSigned = extendsSign || (demand == width && product.hasNoSignedWrap());
  const unsigned multiplierBits = arithmetic_.compose(bits, isSigned).bounds.magnitudeBits();
  const Integer other = values_.bounded(second, Representations::kMostBits - multiplierBits);
  Integer result{arithmetic_.multiply(bits, isSigned, other.number), std::min(demand, other.valid)};
  MaskBounds& bounds = circuit_.bounds();
  if (demand < width) {
    bounds.doubts().excuseOverflow(&product);
    return result;
  }
  // The bits may spell less than their count allows.
  if (const Integer spelt = values_.congruent(first); spelt.isExact(width, isSigned)) {
    result.number.form = bounds.related(result.number.form, BoundGraph::Kind::Product,
                                        spelt.number.form, other.number.form, Premise::InRange);
  }
  return values_.withoutOverflow(product, result, other, other);
}

// Quotients.

Operators::SignAndMagnitude Operators::splitSign(Value* value, bool isSigned) {
  const Number number = values_.exact(value, isSigned);
  const Interval& bounds = number.bounds;
  if (bounds.low >= 0) return {0, number};
  if (bounds.high < 0) return {1, number.times(-1)};

  const Interval magnitudes{0, bounds.magnitude()};
  if (analyses_.privateValues.contains(value)) {
    const LinearForm isNegative = arithmetic_.isPositive(number.times(-1));
    LinearForm magnitude = arithmetic_.negateIf(isNegative, number).form;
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
  quotient.bounds = quotient.bounds.clampedTo(Interval::ofType(width, isSigned));
  return {quotient, width};
}

// Shifts by a variable count.

/// A count outside the width is undefined, so its high bits need not be taken off.
Bits Operators::shiftCount(Value* count) {
  const unsigned width = widthOf(count);
  const unsigned places =
      std::min(bitLength(width - 1), analyses_.ranges.of(count).getActiveBits());
  if (values_.hasBits(count)) return values_.bits(count, places);
  const Integer integer = values_.congruent(count);
  Number number = values_.exact(count, integer.isExact(width, true));
  number.bounds = number.bounds.clampedTo({0, width - 1});
  return places == 0 ? Bits() : arithmetic_.decompose(number, places);
}

void Operators::shift(Instruction& shift) {
  const unsigned width = widthOf(&shift);
  const unsigned demand = analyses_.bitUse.demandOf(&shift);
  const bool goesLeft = shift.getOpcode() == Instruction::Shl;
  const bool isSigned = shift.getOpcode() == Instruction::AShr;
  Value* operand = shift.getOperand(0);
  const Bits count = shiftCount(shift.getOperand(1));

  // An open count moves bits for no G.
  const bool isOpen = !analyses_.privateValues.contains(shift.getOperand(1));
  if (isOpen && (!goesLeft || values_.hasBits(operand) || analyses_.bitUse.wantsBits(&shift))) {
    Bits bits = values_.bits(operand, goesLeft ? demand : width);
    const LinearForm fill = isSigned ? bits.back() : 0;
    for (unsigned stage = 0; stage < count.size(); ++stage) {
      const Bits before = bits;
      for (size_t place = 0; place < bits.size(); ++place) {
        const size_t from = goesLeft ? place - (size_t{1} << stage) : place + (size_t{1} << stage);
        const LinearForm& moved = from < before.size() ? before[from] : fill;
        bits[place] = circuit_.shortened(arithmetic_.choose(count[stage], moved, before[place]), 1);
      }
    }
    return values_.define(&shift, std::move(bits));
  }

  // Otherwise one G for each bit of the count; x >> n is (x << (most - n)) >> most.
  const unsigned most = (1U << count.size()) - 1;
  Integer moved = goesLeft ? values_.bounded(operand, Representations::kMostBits - most)
                           : Integer{values_.exact(operand, isSigned), width};
  for (unsigned stage = 0; stage < count.size(); ++stage) {
    const Number& before = moved.number;
    const mpz_class factor = powerOfTwo(1U << stage);
    const LinearForm gated = circuit_.gate(goesLeft ? count[stage] : 1 - count[stage], before.form);
    moved.number = {circuit_.shortened(before.form + gated.times(factor - 1), 1),
                    before.bounds.hull(before.times(factor).bounds)};
  }
  if (goesLeft) return values_.define(&shift, moved);
  const Bits bits = arithmetic_.decompose(moved.number, most + width);
  values_.define(&shift, Bits(bits.begin() + most, bits.end()));
}

// Bitwise operators.

bool Operators::masksWhole(const Value* mask) const {
  return analyses_.ranges.of(mask).getMinSignedBits() == 1;
}

/// An exclusive or that only feeds another is left to it: three bits cost no more than two. With a
/// split, so is an and.
bool Operators::joinsItsUser(const Value* value) const {
  const auto is = [&](const Value* candidate, unsigned opcode) {
    const auto* operation = llvm::dyn_cast<Instruction>(candidate);
    return operation != nullptr && operation->getOpcode() == opcode &&
           analyses_.privateValues.contains(operation) &&
           analyses_.bitUse.wiringOf(operation).kind == Wiring::Kind::None;
  };
  const bool isAnd = target_.hasProductAndSplit && is(value, Instruction::And) &&
                     llvm::none_of(llvm::cast<Instruction>(value)->operand_values(),
                                   [&](const Value* operand) { return masksWhole(operand); });
  return (isAnd || is(value, Instruction::Xor)) && value->hasOneUse() &&
         is(value->user_back(), Instruction::Xor) &&
         llvm::cast<Instruction>(value)->getParent() ==
             llvm::cast<Instruction>(value->user_back())->getParent();
}

/// `x & -c`, for a bit c, is `c ? x : 0`. Gives false for any other operands.
bool Operators::maskWhole(Instruction& operation) {
  for (const unsigned side : {0U, 1U}) {
    Value* mask = operation.getOperand(side);
    Value* kept = operation.getOperand(1 - side);
    if (!masksWhole(mask) || values_.hasBits(kept)) continue;
    const Integer whole = values_.congruent(kept);
    values_.define(&operation, {arithmetic_.choose(values_.bits(mask, 1).front(), whole.number, {}),
                                whole.valid});
    return true;
  }
  return false;
}

Bits Operators::logic(Instruction& operation) {
  const unsigned count = analyses_.bitUse.demandOf(&operation);
  std::vector<Bits> columns(count);
  std::vector<PrivateArithmetic::Pairs> pairs(count);
  for (std::vector<Value*> pending = {operation.getOperand(1), operation.getOperand(0)};
       !pending.empty();) {
    Value* operand = pending.back();
    pending.pop_back();
    if (!joinsItsUser(operand)) {
      for (const auto& [column, bit] : llvm::zip(columns, values_.bits(operand, count)))
        column.push_back(bit);
      continue;
    }
    auto& inner = *llvm::cast<Instruction>(operand);
    if (inner.getOpcode() == Instruction::Xor) {
      llvm::append_range(pending, inner.operand_values());
      continue;
    }
    const Bits left = values_.bits(inner.getOperand(0), count);
    const Bits right = values_.bits(inner.getOperand(1), count);
    for (unsigned place = 0; place < count; ++place)
      pairs[place].emplace_back(left[place], right[place]);
  }

  // A field is cheaper than a gate. But on two `bool` values a gate is a product, and so may need
  // no oracle.
  const auto isFlag = [&](const Value* operand) {
    return analyses_.ranges.of(operand).getActiveBits() <= 1 && !joinsItsUser(operand);
  };
  const bool usesFields =
      target_.split(1, 1) < target_.gate(1) && !llvm::all_of(operation.operand_values(), isFlag);
  const bool isOr = operation.getOpcode() == Instruction::Or;
  Bits result;
  for (const auto& [column, ands] : llvm::zip(columns, pairs)) {
    if (operation.getOpcode() == Instruction::Xor) {
      result.push_back(usesFields ? arithmetic_.parityOfSum(column, ands)
                                  : arithmetic_.parity(column));
    } else if (usesFields) {
      result.push_back(arithmetic_.carry(column[0], column[1], isOr));
    } else {
      result.push_back(isOr ? arithmetic_.either(column[0], column[1])
                            : circuit_.gate(column[0], column[1]));
    }
  }
  return result;
}

// Comparisons.

/// `(x & 8) != 0` is a bit of x: a value with one unknown bit is compared for both cases, now.
std::optional<LinearForm> Operators::compareOneBit(llvm::ICmpInst& test) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(test.getOperand(1));
  const auto* masked = llvm::dyn_cast<llvm::BinaryOperator>(test.getOperand(0));
  if (constant == nullptr || masked == nullptr || masked->getOpcode() != Instruction::And ||
      !values_.hasBits(masked)) {
    return std::nullopt;
  }
  const Bits bits = values_.bits(test.getOperand(0), widthOf(masked));
  const auto isUnknown = [](const LinearForm& bit) { return !bit.isConstant(); };
  if (llvm::count_if(bits, isUnknown) != 1) return std::nullopt;
  const auto holdsFor = [&](bool unknown) {
    llvm::APInt value(widthOf(masked), 0);
    for (unsigned place = 0; place < bits.size(); ++place) {
      value.setBitVal(place, isUnknown(bits[place]) ? unknown : bits[place] == 1);
    }
    return llvm::ICmpInst::compare(value, constant->getValue(), test.getPredicate()) ? 1 : 0;
  };
  return arithmetic_.choose(*llvm::find_if(bits, isUnknown), LinearForm(holdsFor(true)),
                            LinearForm(holdsFor(false)));
}

LinearForm Operators::compare(llvm::ICmpInst& test) {
  if (const std::optional<LinearForm> bit = compareOneBit(test)) return *bit;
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
    const LinearForm first = values_.bits(left, 1).front();
    const LinearForm differs = arithmetic_.parity({first, values_.bits(right, 1).front()});
    return test.isTrueWhenEqual() ? 1 - differs : differs;
  }
  if (test.isEquality()) {
    // Congruent numbers do, as long as they cannot be a whole turn apart.
    Number difference = values_.congruent(left).number - values_.congruent(right).number;
    if (difference.bounds.magnitudeBits() > width) {
      const Value* hidden = analyses_.privateValues.contains(left) ? left : right;
      difference = exactDifference(analyses_.signedness.isSigned(hidden));
    }
    const LinearForm isEqual = arithmetic_.isZero(difference);
    return test.isTrueWhenEqual() ? isEqual : 1 - isEqual;
  }
  // a <= b is not a > b, and a >= b is not a < b.
  const bool isInverted = test.isTrueWhenEqual();
  const bool isGreater =
      llvm::ICmpInst::isGT(isInverted ? test.getInversePredicate() : test.getPredicate());
  const LinearForm isStrict =
      arithmetic_.isPositive(exactDifference(test.isSigned()).times(isGreater ? 1 : -1));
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
  if (!llvm::isa<llvm::SelectInst>(choice) || circuit_.isOpen(whole.condition)) return whole;
  const bool isMereTest =
      whole.condition.terms().size() == 1 && circuit_.isSumOfTests(whole.condition);
  for (const Choice& outer : {whole, Choice{1 - whole.condition, whole.ifFalse, whole.ifTrue}}) {
    auto* inner = llvm::dyn_cast<llvm::SelectInst>(outer.ifTrue);
    if (inner == nullptr || !inner->hasOneUse() ||
        !analyses_.privateValues.contains(inner->getCondition()))
      continue;
    if (isMereTest && inner->getCondition()->hasOneUse()) continue;
    const LinearForm test = values_.bit(inner->getCondition());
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
  std::optional<LinearForm> known;
  if (llvm::isa<llvm::CallInst>(choice)) {
    const Integer promised = arm(choice, choice.getOperand(3));
    const bool startsFromZero =
        choice.getOperand(3) == llvm::Constant::getNullValue(choice.getType());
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
