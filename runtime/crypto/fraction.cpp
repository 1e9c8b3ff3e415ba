#include "runtime/crypto/fraction.h"

#include <array>
#include <cstdlib>
#include <utility>

#include "runtime/crypto/parallel.h"

namespace secc::runtime {
namespace {

Residue multiplyParts(const ResidueRing& ring, const Residue& x, const Residue& y) {
  if (x && y) {
    if (ring.isOne(x)) return ring.copy(y);
    return ring.isOne(y) ? ring.copy(x) : ring.multiply(x, y);
  }
  if (x || y) return ring.copy(x ? x : y);
  return {};
}

const Residue& orOne(const ResidueRing& ring, const Residue& part) {
  return part ? part : ring.one();
}

}  // namespace

Fraction multiply(const ResidueRing& ring, FractionView x, FractionView y) {
  return {multiplyParts(ring, *x.numerator, *y.numerator),
          multiplyParts(ring, *x.denominator, *y.denominator)};
}

Fraction addOpen(const ResidueRing& ring, FractionView x, const mpz_class& m) {
  if (!*x.numerator) return {{}, ring.addOpen(*x.denominator, -m)};
  return {ring.addOpen(*x.numerator, m), multiplyParts(ring, *x.denominator, {})};
}

Fraction power(const ResidueRing& ring, FractionView x, const mpz_class& m) {
  const Residue& base = *x.numerator ? *x.numerator : *x.denominator;
  const mpz_class magnitude = abs(m);
  Residue result = ring.copy(m == 0 ? ring.one() : base);
  for (size_t bit = mpz_sizeinbase(magnitude.get_mpz_t(), 2) - 1; bit-- > 0;) {
    result = ring.multiply(result, result);
    if (mpz_tstbit(magnitude.get_mpz_t(), bit) != 0) result = ring.multiply(result, base);
  }
  const bool isNumerator = static_cast<bool>(*x.numerator) == (m >= 0);
  return isNumerator ? Fraction{std::move(result), {}} : Fraction{{}, std::move(result)};
}

// Both parts start as x, so that neither is ever 1, which later sums would skip.
Fraction hiddenPower(const ResidueRing& ring, FractionView x, const mpz_class& m, int width) {
  const Residue& base = *x.numerator ? *x.numerator : *x.denominator;
  std::array<Residue, 2> parts = {ring.copy(base), ring.copy(base)};
  Residue square = ring.copy(base);
  for (int bit = 0; bit < std::abs(width); ++bit) {
    if (bit != 0) square = ring.multiply(square, square);
    const std::array<const Residue*, 2> factors = {&ring.one(), &square};
    Residue& part = parts[bit + 1 == -width ? 1 : 0];
    part = ring.multiply(part, *factors[mpz_tstbit(m.get_mpz_t(), bit)]);
  }
  if (!*x.numerator) std::swap(parts[0], parts[1]);
  return {std::move(parts[0]), std::move(parts[1])};
}

std::optional<mpz_class> openPart(const ResidueRing& ring, FractionView x) {
  if (!ring.differByOpen(orOne(ring, *x.numerator), orOne(ring, *x.denominator))) return {};
  if (!*x.numerator) return -ring.openPart(*x.denominator);
  return ring.openPart(divideOut(ring, x));
}

std::vector<Residue> divideOut(const ResidueRing& ring, std::span<const FractionView> fractions) {
  std::vector<const Residue*> denominators;
  for (const FractionView& fraction : fractions) {
    if (*fraction.denominator) denominators.push_back(fraction.denominator);
  }
  const std::vector<Residue> inverses = ring.invertAll(denominators);

  std::vector<Residue> quotients;
  quotients.reserve(fractions.size());
  auto inverse = inverses.begin();
  for (const FractionView& fraction : fractions) {
    quotients.push_back(*fraction.denominator ? multiplyParts(ring, *fraction.numerator, *inverse++)
                                              : ring.copy(*fraction.numerator));
  }
  return quotients;
}

Residue divideOut(const ResidueRing& ring, FractionView fraction) {
  return std::move(divideOut(ring, {&fraction, 1}).front());
}

std::vector<mpz_class> toXForms(const ResidueRing& ring, std::vector<HeldValue> values) {
  std::vector<mpz_class> numbers(values.size());
  std::vector<FractionView> fractions;
  std::vector<size_t> places;
  for (size_t index = 0; index < values.size(); ++index) {
    if (auto* number = std::get_if<mpz_class>(&values[index])) {
      numbers[index] = std::move(*number);
    } else {
      fractions.push_back(std::get<FractionView>(values[index]));
      places.push_back(index);
    }
  }
  parallelForSlices(fractions.size(), kFractionsInSlice, [&](Slice slice) {
    auto place = slice.of(places).begin();
    for (const Residue& quotient : divideOut(ring, slice.of(fractions))) {
      numbers[*place++] = ring.toX(quotient);
    }
  });
  return numbers;
}

}  // namespace secc::runtime
