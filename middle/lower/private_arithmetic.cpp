#include "middle/lower/private_arithmetic.h"

#include <algorithm>

namespace secc::middle {

using Rule = BoundGraph::Kind;

LinearForm PrivateArithmetic::isPositive(const Number& x) {
  if (x.bounds.low > 0) return 1;
  if (x.bounds.high <= 0) return 0;
  if (Interval{0, 1}.contains(x.bounds)) return x.form;
  return circuit_.ifPositive(x.form, 1);
}

LinearForm PrivateArithmetic::isZero(const Number& x) {
  if (x.bounds.low > 0 || x.bounds.high < 0) return 0;
  if (x.bounds.low == 0) return 1 - isPositive(x);
  if (x.bounds.high == 0) return 1 - isPositive(x.times(-1));
  return circuit_.ifZero(x.form, 1);
}

LinearForm PrivateArithmetic::choose(const LinearForm& bit, const LinearForm& x,
                                     const LinearForm& y) {
  if (bit.isConstant()) return bit == 0 ? y : x;
  // Counted from a constant, the other arm is used only once, so a test there may still be fused.
  if (x.isConstant() && !y.isConstant()) return choose(1 - bit, y, x);
  const LinearForm change = circuit_.difference(x, y);
  const LinearForm gated = circuit_.gate(bit, change);
  return circuit_.bounds().related(circuit_.shortened(y + gated), Rule::OneOf, x, y,
                                   circuit_.premiseOfGate(gated, bit, change));
}

LinearForm PrivateArithmetic::update(const LinearForm& bit, const LinearForm& x,
                                     const LinearForm& y, const LinearForm& known) {
  const LinearForm change = circuit_.difference(x, known);
  const LinearForm gated = circuit_.gate(bit, change);
  const bool isGate =
      gated.isConstant() || circuit_.premiseOfGate(gated, bit, change) == Premise::Nothing;
  return circuit_.bounds().related(y + gated, Rule::OneOf, x, y,
                                   isGate ? Premise::SameNumber : Premise::InRange);
}

Number PrivateArithmetic::choose(const LinearForm& bit, const Number& x, const Number& y) {
  if (bit.isConstant()) return bit == 0 ? y : x;
  return {choose(bit, x.form, y.form), x.bounds.hull(y.bounds)};
}

Number PrivateArithmetic::negateIf(const LinearForm& bit, const Number& x) {
  if (bit.isConstant()) return bit == 0 ? x : x.times(-1);
  const LinearForm gated = circuit_.gate(bit, x.form);
  return {circuit_.bounds().related(x.form - gated.times(2), Rule::OneOf, x.form, -x.form,
                                    circuit_.premiseOfGate(gated, bit, x.form)),
          x.bounds.hull(x.times(-1).bounds)};
}

// Restoring division. With r < 2 d 2^i, the next bit is r >= d 2^i, and taking it leaves r < d 2^i.
PrivateArithmetic::Division PrivateArithmetic::divide(const Number& x, const Number& d) {
  const Interval divisors = {std::max<mpz_class>(d.bounds.low, 1),
                             std::max<mpz_class>(d.bounds.high, 1)};
  const unsigned count = bitLength(x.bounds.high / divisors.low);
  std::vector<LinearForm> multiples = {d.form};
  while (multiples.size() < count) {
    multiples.push_back(circuit_.shortened(multiples.back().times(2), 0));
  }

  MaskBounds& bounds = circuit_.bounds();
  Division result{Bits(count), x};
  Number& rest = result.remainder;
  for (unsigned place = count; place-- > 0;) {
    const Number multiple{multiples[place], {divisors.low << place, divisors.high << place}};
    rest.form = circuit_.shortened(rest.form, 1);
    const LinearForm bit = isPositive(rest - multiple + Number::constant(1));
    result.quotient[place] = bit;
    if (bit == 0) continue;
    const mpz_class least =
        bit == 1 ? mpz_class(rest.bounds.low - multiple.bounds.high) : mpz_class(0);
    const mpz_class most =
        bit == 1 ? mpz_class(rest.bounds.high - multiple.bounds.low) : rest.bounds.high;
    LinearForm left = rest.form - circuit_.gate(bit, multiple.form);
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
  // Move the lowest value into the target by whole turns, and count from the target's start.
  const mpz_class turns = (x.bounds.low - target.low) >> width;
  const Number moved = x - Number::constant((turns << width) + target.low);
  return divide(moved, Number::constant(powerOfTwo(width))).remainder +
         Number::constant(target.low);
}

Bits PrivateArithmetic::decompose(const Number& x, unsigned count) {
  const Number one = Number::constant(1);
  const unsigned signPlace = x.bounds.signedWidth() - 1;
  Bits bits;
  LinearForm fill = 0;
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

Number PrivateArithmetic::multiply(Bits bits, bool isSigned, const Number& y) {
  while (isSigned && bits.size() > 1 && bits.back() == bits[bits.size() - 2]) bits.pop_back();
  const LinearForm factor = circuit_.shortened(y.form, 1);
  const bool isOpen = circuit_.isOpen(factor);
  LinearForm total;
  Interval spelt;
  for (unsigned place = 0; place < bits.size(); ++place) {
    const bool isSign = isSigned && place + 1 == bits.size();
    const mpz_class weight = isSign ? mpz_class(-powerOfTwo(place)) : powerOfTwo(place);
    total.add(isOpen ? bits[place] : circuit_.gate(bits[place], factor), weight);
    spelt = spelt + Number::bit(bits[place]).bounds * Interval{weight, weight};
  }
  total = circuit_.shortened(total);
  return {isOpen ? circuit_.product(total, factor) : total, spelt * y.bounds};
}

LinearForm PrivateArithmetic::either(const LinearForm& first, const LinearForm& second) {
  return 1 - circuit_.gate(1 - first, 1 - second);
}

LinearForm PrivateArithmetic::differs(const LinearForm& first, const LinearForm& second) {
  return first + second - circuit_.gate(first, second).times(2);
}

LinearForm PrivateArithmetic::parity(const Bits& bits) {
  Bits hidden;
  Bits open;
  for (const LinearForm& bit : bits) {
    Bits& kind = circuit_.isOpen(bit) ? open : hidden;
    const auto twin = std::ranges::find(kind, bit);
    if (twin != kind.end()) {
      kind.erase(twin);
    } else {
      kind.push_back(bit);
    }
  }
  LinearForm result;
  if (hidden.size() == 2) {
    result = differs(hidden[0], hidden[1]);
  } else {
    Number count;
    for (const LinearForm& bit : hidden) count = count + Number::bit(bit);
    result = reduce(count, 1, false).form;
  }
  for (const LinearForm& bit : open) result = differs(circuit_.shortened(result, 1), bit);
  return result;
}

}  // namespace secc::middle
