#pragma once

#include <gmpxx.h>

#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "runtime/crypto/residue_ring.h"

namespace secc::runtime {

/// A unit modulo N² as a quotient, so that subtracting on the machine needs no inversion.
/// An empty part stands for 1. Most values have one part, and then cost one multiplication a step.
struct Fraction {
  Residue numerator;
  Residue denominator;

  bool hasBothParts() const { return numerator && denominator; }
};

/// A fraction or its reciprocal, not owned.
struct FractionView {
  const Residue* numerator;
  const Residue* denominator;

  explicit FractionView(const Fraction& fraction, bool isInverted = false)
      : numerator(isInverted ? &fraction.denominator : &fraction.numerator),
        denominator(isInverted ? &fraction.numerator : &fraction.denominator) {}
};

Fraction multiply(const ResidueRing& ring, FractionView x, FractionView y);

/// x·(1 + N·m)
Fraction addOpen(const ResidueRing& ring, FractionView x, const mpz_class& m);

/// x^m, for an x with one part.
Fraction power(const ResidueRing& ring, FractionView x, const mpz_class& m);
/// The same, with the same multiplications for every m of that width. If the width is negative, m
/// is a two's complement of -width bits.
Fraction hiddenPower(const ResidueRing& ring, FractionView x, const mpz_class& m, int width);

/// Some t with x = 1 + N·t, if x is open. Finding that it is not takes a word or two.
std::optional<mpz_class> openPart(const ResidueRing& ring, FractionView x);

/// How many go to a thread at a time, and share an inversion.
inline constexpr size_t kFractionsInSlice = 64;

/// The quotients as single residues, for one inversion in all.
std::vector<Residue> divideOut(const ResidueRing& ring, std::span<const FractionView> fractions);
Residue divideOut(const ResidueRing& ring, FractionView fraction);

/// A value in X form, or one that is still to be brought into it.
using HeldValue = std::variant<mpz_class, FractionView>;

/// On all threads.
std::vector<mpz_class> toXForms(const ResidueRing& ring, std::vector<HeldValue> values);

}  // namespace secc::runtime
