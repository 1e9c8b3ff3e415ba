#include "middle/lower/newton.h"

#include <algorithm>
#include <cmath>

namespace secc::middle {
namespace {

/// In bits. More would take too many pieces; a step of Newton's is then cheaper.
constexpr double kMostInterpolatedAccuracy = 11.5;

unsigned placesFor(double accuracy, unsigned spare) {
  return static_cast<unsigned>(std::ceil(accuracy)) + spare;
}

}  // namespace

Number Newton::product(const Number& x, const Number& y) {
  const bool isOpen = circuit_.isOpen(x.form) || circuit_.isOpen(y.form);
  return {isOpen ? circuit_.product(x.form, y.form) : circuit_.blindProduct(x.form, y.form),
          x.bounds * y.bounds};
}

/// x / 2^places rounded down, where that is known to lie in [0, 2^width).
Number Newton::shiftedRight(const Number& x, int places, unsigned width) {
  if (places <= 0)
    return arithmetic_.within(x.times(powerOfTwo(-places)), Interval::ofUnsigned(width));
  return arithmetic_.field(x, places, width);
}

// Bit i of the answer says whether x has more than i leading zeros. With the bits of x reversed in
// r, subtracting 1 changes the bits up to the lowest that is set. So bit i of r - 1, less bit i of
// r, is 2 u(i) - u(i - 1), which gives each u from the next by additions.
Bits Newton::leadingZeros(const Number& x, unsigned width) {
  const unsigned count = width - bitLength(x.bounds.low);
  // These must be bits even in switched-off code, where x may be anything. Between two points a
  // field would be a straight line.
  const Number loose{x.form, x.bounds.hull({0, 2})};
  Bits reversed;
  while (reversed.size() < count)
    reversed.push_back(arithmetic_.field(loose, width - 1 - reversed.size(), 1).form);
  reversed.emplace_back(1);
  Number less = arithmetic_.compose(reversed, false) - Number::constant(1);
  less.form = circuit_.shortened(less.form, 1);
  Bits result(count);
  AffineExpr above;
  for (unsigned place = count; place > 0; --place) {
    above = above.times(2) + reversed[place] - arithmetic_.field(less, place, 1).form;
    if (!above.isConstant()) above = circuit_.atomOf(circuit_.materialise(above), {0, 1});
    result[place - 1] = above;
  }
  return result;
}

Newton::Normalised Newton::normalise(const Number& x, unsigned width, unsigned step) {
  const Bits zeros = leadingZeros(x, width);
  const unsigned most = width / step - 1;
  Normalised result{{}, Number::constant(1), {}, Number::constant(powerOfTwo(most))};
  for (unsigned count = 0; count < most && (count + 1) * step <= zeros.size(); ++count) {
    const Number isShort = Number::bit(zeros[(count + 1) * step - 1]);
    result.power = result.power + isShort.times((powerOfTwo(step) - 1) << (count * step));
    result.count = result.count + isShort;
    result.back = result.back - isShort.times(powerOfTwo(most - 1 - count));
  }
  result.power.form = circuit_.shortened(result.power.form, 1);
  const mpz_class least = powerOfTwo(width - step);
  result.number = product(x, result.power);
  if (zeros.size() == width) result.number = result.number + Number::bit(zeros.back()).times(least);
  result.number = arithmetic_.within(result.number, {least, powerOfTwo(width) - 1});
  return result;
}

Newton::Fraction Newton::roundedUp(const Fraction& x, unsigned places) {
  if (places >= x.places) return x;
  return {arithmetic_.field(x.number, x.places - places, places) + Number::constant(1), places};
}

// x^(-1/degree) by chords, lowered by half their error. Over a piece from k to (1 + h) k that is
// off by f'' h^2 / 16 of f. Each bend takes one G, and all take one round trip.
Newton::Fraction Newton::interpolate(const Fraction& x, unsigned degree, double accuracy) {
  const unsigned slopePlaces = placesFor(accuracy, 5);
  const auto [top, places] = roundedUp(x, slopePlaces + degree);
  const double curvature = degree == 1 ? 2 : 0.75;
  const double error = 0.8 * std::exp2(-accuracy);
  const int pieces =
      static_cast<int>(std::ceil(degree * std::log(2.0) / std::sqrt(16 * error / curvature)));
  const double lowered = 1 - (curvature / 16 * std::pow(degree * std::log(2.0) / pieces, 2));
  const auto knot = [&](int piece) {
    return std::round(std::exp2(places + (degree * (static_cast<double>(piece) / pieces - 1))));
  };
  const auto valueAt = [&](double point) {
    return lowered * std::exp2(places + slopePlaces + ((places - std::log2(point)) / degree));
  };
  AffineExpr line{mpz_class(valueAt(knot(0)))};
  mpz_class slope;
  for (int piece = 0; piece < pieces; ++piece) {
    const double start = knot(piece);
    const double end = knot(piece + 1);
    if (start == end) continue;
    const mpz_class next(std::round((valueAt(end) - valueAt(start)) / (end - start)));
    const AffineExpr past = top.form - AffineExpr(mpz_class(start));
    line.add(piece == 0 ? past : circuit_.ifPositive(past, past), next - slope);
    slope = next;
  }
  return {arithmetic_.within({line, {}}, Interval::ofUnsigned(places + slopePlaces + 2)),
          places + slopePlaces};
}

// For 2^-degree <= x < 1, a little less than x^(-1/degree), by at most 2^-accuracy of it. A step is
// y (2 - x y), or y (3 - x y^2) / 2. It squares the error, times 1.5 for a root, and never ends
// above the truth; so x is rounded up, and y down.
Newton::Fraction Newton::inverse(const Fraction& x, unsigned degree, double accuracy) {
  const double before = (accuracy + (degree == 1 ? 1 : 1.7)) / 2;
  const auto [y, places] = before > kMostInterpolatedAccuracy ? inverse(x, degree, before)
                                                              : interpolate(x, degree, before);
  const unsigned kept = placesFor(accuracy, 3);
  const Fraction top = roundedUp(x, kept + degree);
  const unsigned unit = top.places + (degree * places);
  const Number excess = product(product(top.number, y), degree == 1 ? y : product(y, y));
  const Number next = y.times(powerOfTwo(unit) * (degree + 1)) - excess;
  return {shiftedRight(next, static_cast<int>(unit + places + degree - 1 - kept), kept + 2), kept};
}

// Long division with two large digits. With a reciprocal of b bits, a digit takes a quotient that
// is below 2^k to below 2^(k - b + 1).
std::pair<Number, Number> Newton::divide(const Number& x, const Number& d, unsigned bits) {
  const unsigned width = bitLength(d.bounds.high);
  const Number divisor{d.form, {std::max<mpz_class>(d.bounds.low, 1), d.bounds.high}};
  const Normalised scaled = normalise(divisor, width, 1);
  const unsigned accuracy = (bits + 1) / 2 + 1;
  const Fraction reciprocal = inverse({scaled.number, width}, 1, accuracy);

  Number rest = product(x, scaled.power);
  Number quotient;
  for (const unsigned left : {bits, bits - accuracy + 1}) {
    const unsigned length = width + left;
    const unsigned dropped = length - std::min(length, accuracy + 2);
    const unsigned place = left == bits ? left - std::min(left, accuracy + 1) : 0;
    rest = arithmetic_.within(rest, Interval::ofUnsigned(length));
    const Number top = arithmetic_.field(rest, dropped, length - dropped);
    const Number digit =
        shiftedRight(product(top, reciprocal.number),
                     static_cast<int>(width + reciprocal.places + place - dropped), left - place);
    quotient = quotient + digit.times(powerOfTwo(place));
    rest = rest - product(digit, scaled.number).times(powerOfTwo(place));
  }
  rest = arithmetic_.within(rest, Interval::ofUnsigned(width + 1));
  const AffineExpr isShort = arithmetic_.isPositive(rest - scaled.number + Number::constant(1));
  if (!scaled.power.form.isConstant() || scaled.power.form != 1) {
    rest = x - product(quotient, divisor);
  }
  // A field is bounded even if the divisor is 0.
  const Interval rests{0, std::min<mpz_class>(x.bounds.high, d.bounds.high - 1)};
  AffineExpr remainder = rest.form - circuit_.gate(isShort, d.form);
  if (d.bounds.low < 1) remainder = circuit_.field(remainder, {0, bitLength(rests.high)});
  return {{quotient.form + isShort,
           {0, std::min<mpz_class>(x.bounds.high / divisor.bounds.low, powerOfTwo(bits) - 1)}},
          arithmetic_.within({remainder, {}}, rests)};
}

// s = x y is right to half the bits, and s + (x - s^2) y / 2 to all but the last (Karp and
// Markstein).
Number Newton::root(const Number& x) {
  const unsigned half = std::max((bitLength(x.bounds.high) + 1) / 2, 8U);
  const Normalised scaled = normalise(x, 2 * half, 2);
  const Number& square = scaled.number;
  const unsigned accuracy = half / 2 + 3;
  const auto [y, places] = inverse({square, 2 * half}, 2, accuracy);
  const auto timesInverse = [&](const Number& number, unsigned length, unsigned halvings) {
    const unsigned dropped = length - (accuracy + 4);
    const Number top = arithmetic_.field(number, dropped, accuracy + 4);
    return shiftedRight(product(top, y), static_cast<int>(half + places + halvings - dropped),
                        length + 1 - half - halvings);
  };
  Number root = timesInverse(square, 2 * half, 0);
  const unsigned length = 2 * half + 3 - std::min(accuracy, half);
  root = root + timesInverse(
                    arithmetic_.within(square - product(root, root), Interval::ofUnsigned(length)),
                    length, 1);
  const Number rest =
      arithmetic_.within(square - product(root, root), Interval::ofUnsigned(half + 2));
  root = arithmetic_.within(root + Number::bit(arithmetic_.isPositive(rest - root.times(2))),
                            Interval::ofUnsigned(half));
  // Zero was taken as 1.
  const Number result = arithmetic_.field(product(root, scaled.back), half - 1, half);
  return x.bounds.low > 0 ? result : result - Number::bit(1 - arithmetic_.isPositive(x));
}

}  // namespace secc::middle
