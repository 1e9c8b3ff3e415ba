// The operations on wide integers from which our headers make floating point.

#include <algorithm>
#include <bit>

#include "middle/lower/newton.h"
#include "middle/lower/operators.h"
#include "middle/lower/rounding.h"
#include "support/ir/lowered.h"
#include "support/ir/reals.h"

namespace secc::middle {

// With G alone, the bits come from the top. So those below `first` cost nothing, and the low ones
// are what is left.
Number Operators::bitsIn(const Number& x, unsigned first, unsigned width) {
  if (width == 0) return {};
  if (first == 0) return arithmetic_.reduce(x, width, false);
  if (target_.hasProductAndSplit) return arithmetic_.field(x, first, width);
  const Bits bits = arithmetic_.decompose(x, first + width);
  return arithmetic_.compose(Bits(bits.begin() + first, bits.end()), false);
}

// Each stage takes one digit of the count, by testing all its values at once. A count outside the
// range passes all tests or none.
Number Operators::shiftedLeft(Number x, Number count, unsigned most) {
  const unsigned radix = target_.hasProductAndSplit ? 8 : 2;
  for (unsigned span = most + 1; span > 1;) {
    const unsigned step = std::max(span / radix, 1U);
    x.form = circuit_.shortened(x.form, 1);
    count.form = circuit_.shortened(count.form, 1);
    AffineExpr moved;
    AffineExpr reached = x.form;
    Number taken;
    for (unsigned places = step; places < span; places += step) {
      const AffineExpr reaches = arithmetic_.isPositive(count - Number::constant(places - 1));
      const AffineExpr gated = circuit_.gate(reaches, x.form);
      moved.add(circuit_.shortened(reached - gated, 1), powerOfTwo(places - step));
      reached = gated;
      taken = taken + Number::bit(reaches).times(step);
    }
    const mpz_class factor = powerOfTwo(span - step);
    moved.add(reached, factor);
    x = {circuit_.shortened(moved, 1), x.bounds.hull(x.times(factor).bounds)};
    count = count - taken;
    span = step;
  }
  return x;
}

/// The leading zeros, and x without them.
std::pair<Number, Number> Operators::normalised(Number x, unsigned width) {
  const unsigned length = std::max(bitLength(x.bounds.high), 1U);
  Number zeros = Number::constant(width - length);
  if (target_.hasProductAndSplit) {
    const Newton::Normalised found = Newton(circuit_).normalise(x, length, 1);
    zeros = zeros + found.count;
    x = found.number;
  } else {
    x = x + Number::bit(1 - arithmetic_.isPositive(x));
    for (unsigned step = std::bit_floor(length - 1); step != 0; step /= 2) {
      const AffineExpr isShort =
          arithmetic_.isPositive(Number::constant(powerOfTwo(length - step)) - x);
      x.form = circuit_.shortened(x.form, 1);
      x.form.add(circuit_.gate(isShort, x.form), powerOfTwo(step) - 1);
      x.bounds = Interval::ofUnsigned(length);
      x.form = circuit_.bounds().constructed(std::move(x.form), x.bounds);
      zeros = zeros + Number::bit(isShort).times(step);
    }
  }
  return {zeros, x.times(powerOfTwo(width - length))};
}

// Digit by digit: with the root r so far, bit b takes (2r + b) b off the rest.
Number Operators::rootByBits(const Number& x) {
  const unsigned places = (bitLength(x.bounds.high) + 1) / 2;
  Number rest = x;
  Number root;
  for (unsigned place = places; place-- > 0;) {
    const mpz_class bit = powerOfTwo(place);
    root.form = circuit_.shortened(root.form, 1);
    const Number step = (root.times(2) + Number::constant(bit)).times(bit);
    const AffineExpr fits = arithmetic_.isPositive(rest - step + Number::constant(1));
    rest.bounds = Interval::ofUnsigned(std::min(2 * places, places + place + 1));
    rest.form = circuit_.bounds().constructed(
        circuit_.shortened(rest.form - circuit_.gate(fits, step.form), 1), rest.bounds);
    root = root + Number::bit(fits).times(bit);
  }
  return root;
}

Integer Operators::wide(llvm::CallInst& call) {
  using enum ir::RealOperation;
  const std::optional<ir::RealOperation> operation = ir::realOperationOf(&call);
  const auto size = static_cast<unsigned>(ir::constantArgument(call, call.arg_size() - 2));
  const auto result = [](Number number) { return Integer{std::move(number), ir::kWideBits}; };
  llvm::Value* operand = call.getArgOperand(0);
  if (operation == Shift) {
    const Number x = values_.bounded(operand, Representations::kMostBits - size).number;
    return result(shiftedLeft(x, values_.exact(call.getArgOperand(1), true), size));
  }
  if (operation == Rounded) {
    return result(roundToFormat(circuit_, values_.congruent(operand).number,
                                values_.exact(call.getArgOperand(1), true), ir::Rounding(call)));
  }
  const Number x = bitsIn(values_.congruent(operand).number,
                          operation == Field ? ir::constantArgument(call, 1) : 0, size);
  if (operation == Field) return result(x);
  if (operation == Root)
    return result(target_.hasProductAndSplit ? Newton(circuit_).root(x) : rootByBits(x));
  const auto [zeros, number] = normalised(x, size);
  return result(operation == Zeros ? zeros : number);
}

}  // namespace secc::middle
