#include "runtime/machine/fraction.h"

#include <utility>

#include "runtime/crypto/parallel.h"

namespace secc::runtime {
namespace {

Residue multiplyParts(const ResidueRing& ring, const Residue& x, const Residue& y) {
  if (x && y) return ring.multiply(x, y);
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

std::vector<mpz_class> toXForms(const ResidueRing& ring, std::span<const FractionView> fractions) {
  std::vector<mpz_class> numbers(fractions.size());
  parallelForSlices(fractions.size(), kFractionsInSlice, [&](Slice slice) {
    std::ranges::transform(divideOut(ring, slice.of(fractions)), slice.of(numbers).begin(),
                           [&](const Residue& quotient) { return ring.toX(quotient); });
  });
  return numbers;
}

}  // namespace secc::runtime
