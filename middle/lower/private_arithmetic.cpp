#include "middle/lower/private_arithmetic.h"

#include <algorithm>

namespace secc::middle {

using Rule = BoundGraph::Kind;

Number PrivateArithmetic::within(const Number& x, const Interval& bounds) {
  if (x.form.isConstant()) return Number::constant(x.form.constant());
  return {circuit_.bounds().constructed(circuit_.shortened(x.form, 1), bounds), bounds};
}

AffineExpr PrivateArithmetic::isPositive(const Number& x) {
  if (x.bounds.low > 0) return 1;
  if (x.bounds.high <= 0) return 0;
  if (Interval{0, 1}.contains(x.bounds)) return x.form;
  return circuit_.ifPositive(x.form, 1);
}

AffineExpr PrivateArithmetic::isZero(const Number& x) {
  if (x.bounds.low > 0 || x.bounds.high < 0) return 0;
  if (x.bounds.low == 0) return 1 - isPositive(x);
  if (x.bounds.high == 0) return 1 - isPositive(x.times(-1));
  return circuit_.ifZero(x.form, 1);
}

AffineExpr PrivateArithmetic::choose(const AffineExpr& bit, const AffineExpr& x,
                                     const AffineExpr& y) {
  if (bit.isConstant()) return bit == 0 ? y : x;
  // Counted from a constant, the other arm is used only once, so a test there may still be fused.
  if (x.isConstant() && !y.isConstant()) return choose(1 - bit, y, x);
  const AffineExpr change = circuit_.difference(x, y);
  const AffineExpr gated = circuit_.gate(bit, change);
  return circuit_.bounds().related(circuit_.shortened(y + gated), Rule::OneOf, x, y,
                                   circuit_.premiseOfGate(gated, bit, change));
}

AffineExpr PrivateArithmetic::update(const AffineExpr& bit, const AffineExpr& x,
                                     const AffineExpr& y, const AffineExpr& known) {
  const AffineExpr change = circuit_.difference(x, known);
  const AffineExpr gated = circuit_.gate(bit, change);
  const bool isGate =
      gated.isConstant() || circuit_.premiseOfGate(gated, bit, change) == Premise::Nothing;
  return circuit_.bounds().related(y + gated, Rule::OneOf, x, y,
                                   isGate ? Premise::SameNumber : Premise::InRange);
}

Number PrivateArithmetic::choose(const AffineExpr& bit, const Number& x, const Number& y) {
  if (bit.isConstant()) return bit == 0 ? y : x;
  return {choose(bit, x.form, y.form), x.bounds.hull(y.bounds)};
}

Number PrivateArithmetic::negateIf(const AffineExpr& bit, const Number& x) {
  if (bit.isConstant()) return bit == 0 ? x : x.times(-1);
  const AffineExpr gated = circuit_.gate(bit, x.form);
  return {circuit_.bounds().related(x.form - gated.times(2), Rule::OneOf, x.form, -x.form,
                                    circuit_.premiseOfGate(gated, bit, x.form)),
          x.bounds.hull(x.times(-1).bounds)};
}

// Restoring division. With r < 2 d 2^i, the next bit is r >= d 2^i, and taking it leaves r < d 2^i.
PrivateArithmetic::Division PrivateArithmetic::divide(const Number& x, const Number& d,
                                                      unsigned mostBits) {
  const Interval divisors = {std::max<mpz_class>(d.bounds.low, 1),
                             std::max<mpz_class>(d.bounds.high, 1)};
  const unsigned count = std::min(mostBits, bitLength(x.bounds.high / divisors.low));
  std::vector<AffineExpr> multiples = {d.form};
  while (multiples.size() < count) {
    multiples.push_back(circuit_.shortened(multiples.back().times(2), 0));
  }

  MaskBounds& bounds = circuit_.bounds();
  Division result{Bits(count), x};
  Number& rest = result.remainder;
  for (unsigned place = count; place-- > 0;) {
    const Number multiple{multiples[place], {divisors.low << place, divisors.high << place}};
    rest.form = circuit_.shortened(rest.form, 1);
    const AffineExpr bit = isPositive(rest - multiple + Number::constant(1));
    result.quotient[place] = bit;
    if (bit == 0) continue;
    const mpz_class least =
        bit == 1 ? mpz_class(rest.bounds.low - multiple.bounds.high) : mpz_class(0);
    const mpz_class most =
        bit == 1 ? mpz_class(rest.bounds.high - multiple.bounds.low) : rest.bounds.high;
    AffineExpr left = rest.form - circuit_.gate(bit, multiple.form);
    if (!d.form.isConstant() && !bit.isConstant() && bounds.isAlwaysBit(bit)) {
      left = bounds.related(left, Rule::Remainder, rest.form, multiple.form, Premise::ExactTests);
    }
    rest.bounds = Interval{least, most}.clampedTo({0, multiple.bounds.high - 1});
    rest.form = bounds.constructed(std::move(left), rest.bounds);
  }
  return result;
}

Number PrivateArithmetic::reduce(const Number& x, unsigned width, bool isSigned) {
  const Interval target = Interval::ofType(width, isSigned);
  if (target.contains(x.bounds)) return x;
  if (splits()) {
    const Number start = Number::constant(target.low);
    return field(x - start, 0, width) + start;
  }
  // Move the lowest value into the target by whole turns, and count from the target's start.
  const mpz_class turns = (x.bounds.low - target.low) >> width;
  const Number moved = x - Number::constant((turns << width) + target.low);
  return divide(moved, Number::constant(powerOfTwo(width))).remainder +
         Number::constant(target.low);
}

Bits PrivateArithmetic::decompose(const Number& x, unsigned count) {
  Bits bits;
  if (splits()) {
    while (bits.size() < count) bits.push_back(field(x, bits.size(), 1).form);
    return bits;
  }
  const Number one = Number::constant(1);
  const unsigned signPlace = x.bounds.signedWidth() - 1;
  AffineExpr fill = 0;
  if (x.bounds.low < 0 && signPlace < count) {
    // In x + 2^s, bit s is the opposite of the sign, and the bits below it are those of x.
    bits = divide(x + Number::constant(powerOfTwo(signPlace)), one).quotient;
    bits.resize(signPlace + 1);
    fill = bits.back() = 1 - bits.back();
  } else {
    bits = divide(reduce(x, count, false), one).quotient;
  }
  bits.resize(count, fill);
  return bits;
}

/// Among the first `count`, a run of neighbouring bits of one x becomes one field and zeros.
void PrivateArithmetic::joinFields(Bits& bits, size_t count) {
  for (size_t place = 0; place < count; ++place) {
    const Circuit::FieldOf* start = circuit_.asField(bits[place]);
    if (start == nullptr || start->field.width != 1) continue;
    port::Field run = start->field;
    for (; place + run.width < count; ++run.width) {
      const Circuit::FieldOf* next = circuit_.asField(bits[place + run.width]);
      if (next == nullptr || next->field.first != run.first + run.width || next->field.width != 1 ||
          next->x != start->x) {
        break;
      }
      bits[place + run.width] = 0;
    }
    if (run.width > 1) bits[place] = circuit_.field(start->x, run);
  }
}

Number PrivateArithmetic::multiply(Bits bits, bool isSigned, const Number& y) {
  while (isSigned && bits.size() > 1 && bits.back() == bits[bits.size() - 2]) bits.pop_back();
  const AffineExpr factor = circuit_.shortened(y.form, 1);
  const bool isOpen = circuit_.isOpen(factor);
  Bits joined = bits;
  if (splits()) joinFields(joined, bits.size() - (isSigned ? 1 : 0));
  AffineExpr total;
  Interval spelt;
  for (unsigned place = 0; place < bits.size(); ++place) {
    const bool isSign = isSigned && place + 1 == bits.size();
    const mpz_class weight = isSign ? mpz_class(-powerOfTwo(place)) : powerOfTwo(place);
    total.add(isOpen ? joined[place] : circuit_.gate(bits[place], factor), weight);
    spelt = spelt + Number::bit(bits[place]).bounds * Interval{weight, weight};
  }
  total = circuit_.shortened(total);
  return {isOpen ? circuit_.product(total, factor) : total, spelt * y.bounds};
}

Number PrivateArithmetic::field(const Number& x, unsigned first, unsigned width) {
  const auto of = [&](const mpz_class& number) { return unsignedValue(number >> first, width); };
  if (x.form.isConstant()) return Number::constant(of(x.form.constant()));
  const auto& [low, high] = x.bounds;
  if (low >> first == high >> first) return Number::constant(of(low));
  const bool wraps = low >> (first + width) != high >> (first + width);
  // Through two points, or without a carry out of the low bits, the field is a straight line.
  if (high == low + 1 || (first == 0 && !wraps)) {
    const mpz_class slope = (of(high) - of(low)) / (high - low);
    return (x - Number::constant(low)).times(slope) + Number::constant(of(low));
  }
  // One spelling for each field: the bits above the last that can vary are 0, or the sign.
  if (low >= 0) width = std::min(width, bitLength(high) - first);
  const unsigned start = width == 1 ? std::min(first, x.bounds.signedWidth() - 1) : first;
  return {circuit_.field(circuit_.shortened(x.form), {start, width}),
          wraps ? Interval::ofUnsigned(width) : Interval{of(low), of(high)}};
}

// Granlund and Montgomery (PLDI 1994): x m / 2^s is a little farther from 0 than x / d, by less
// than 1 / d. Rounded down, that is the quotient, or one less for x < 0.
Number PrivateArithmetic::divideByConstant(const Number& x, const mpz_class& d) {
  if (d == 1) return x;
  unsigned shift = 0;
  const auto multiplier = [&]() -> mpz_class {
    return (powerOfTwo(shift) - (x.bounds.mayBeNegative() ? 0 : 1)) / d + 1;
  };
  while ((multiplier() * d - powerOfTwo(shift)) * x.bounds.magnitude() >= powerOfTwo(shift))
    ++shift;
  const Number scaled = x.times(multiplier());
  const Number least = Number::constant(std::min<mpz_class>(scaled.bounds.low >> shift, 0));
  const Number moved = scaled - least.times(powerOfTwo(shift));
  const Number floor = field(moved, shift, bitLength(moved.bounds.high)) + least;
  return {floor.form + isPositive(x.times(-1)), {x.bounds.low / d, x.bounds.high / d}};
}

// Barrett's reduction: the estimate is the quotient, or one less.
std::pair<Number, Number> PrivateArithmetic::divideByReciprocal(const Number& x, const Number& d,
                                                                const AffineExpr& reciprocal) {
  MaskBounds& bounds = circuit_.bounds();
  const unsigned places = bitLength(x.bounds.high);
  const Number scaled{circuit_.product(x.form, reciprocal), {0, x.bounds.high << places}};
  const AffineExpr estimate = field(scaled, places, places).form;
  const Interval divisors{1, std::max<mpz_class>(d.bounds.high, 1)};
  Number rest{x.form - circuit_.product(estimate, d.form),
              {0, std::min<mpz_class>(x.bounds.high, 2 * divisors.high - 1)}};
  rest.form = bounds.constructed(std::move(rest.form), rest.bounds);
  const AffineExpr isShort = isPositive(rest - Number{d.form, divisors} + Number::constant(1));
  rest.bounds = rest.bounds.clampedTo({0, divisors.high - 1});
  rest.form = bounds.constructed(rest.form - circuit_.gate(isShort, d.form), rest.bounds);
  return {{estimate + isShort, {0, x.bounds.high}}, rest};
}

AffineExpr PrivateArithmetic::carry(const AffineExpr& first, const AffineExpr& second, bool isOr) {
  if (circuit_.isOpen(first) || circuit_.isOpen(second) || first == second)
    return isOr ? either(first, second) : circuit_.gate(first, second);
  const Number sum = Number::bit(first) + Number::bit(second) + Number::constant(isOr ? 1 : 0);
  return field(sum, 1, 1).form;
}

AffineExpr PrivateArithmetic::either(const AffineExpr& first, const AffineExpr& second) {
  return 1 - circuit_.gate(1 - first, 1 - second);
}

AffineExpr PrivateArithmetic::differs(const AffineExpr& first, const AffineExpr& second) {
  return first + second - circuit_.gate(first, second).times(2);
}

AffineExpr PrivateArithmetic::parity(const Bits& bits) {
  Bits hidden;
  Bits open;
  for (const AffineExpr& bit : bits) {
    Bits& kind = circuit_.isOpen(bit) ? open : hidden;
    const auto twin = std::ranges::find(kind, bit);
    if (twin != kind.end()) {
      kind.erase(twin);
    } else {
      kind.push_back(bit);
    }
  }
  AffineExpr result;
  if (hidden.size() == 2) {
    result = differs(hidden[0], hidden[1]);
  } else {
    Number count;
    for (const AffineExpr& bit : hidden) count = count + Number::bit(bit);
    result = reduce(count, 1, false).form;
  }
  for (const AffineExpr& bit : open) result = differs(circuit_.shortened(result, 1), bit);
  return result;
}

/// Takes out the ands whose exclusive or is the carry of one sum, and gives the terms of that sum.
Bits PrivateArithmetic::takeCarry(Pairs& ands) const {
  const auto found = std::ranges::find_if(ands, [&](const auto& pair) {
    return !circuit_.isOpen(pair.first) && !circuit_.isOpen(pair.second);
  });
  if (found == ands.end()) return {};
  const auto [a, b] = *found;
  ands.erase(found);
  // ab + ac + bc is the majority, and so the carry of all three.
  const auto partner = [](const Pairs::value_type& pair, const AffineExpr& bit) {
    return pair.first == bit ? &pair.second : pair.second == bit ? &pair.first : nullptr;
  };
  for (size_t side = 0; ands.size() == 2 && side < 2; ++side) {
    const AffineExpr* ofA = partner(ands[side], a);
    const AffineExpr* ofB = partner(ands[1 - side], b);
    if (ofA == nullptr || ofB == nullptr || *ofA != *ofB) continue;
    const AffineExpr c = *ofA;
    ands.clear();
    return {a, b, c};
  }
  return {a, b};
}

AffineExpr PrivateArithmetic::parityOfSum(Bits bits, Pairs ands) {
  const Bits carried = takeCarry(ands);
  for (const auto& [first, second] : ands) bits.push_back(carry(first, second, false));
  const auto isHidden = [&](const AffineExpr& bit) { return !circuit_.isOpen(bit); };
  if (carried.empty() && llvm::count_if(bits, isHidden) < 2) return parity(bits);
  const unsigned place = carried.empty() ? 0 : 1;
  Number sum;
  for (const AffineExpr& bit : carried) sum = sum + Number::bit(bit);
  for (const AffineExpr& bit : bits) sum = sum + Number::bit(bit).times(powerOfTwo(place));
  return field(sum, place, 1).form;
}

}  // namespace secc::middle
