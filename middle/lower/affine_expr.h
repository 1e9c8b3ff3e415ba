#pragma once

#include <cstddef>

#include "middle/bounds/weighted_sum.h"

namespace secc::middle {

/// An affine expression: a constant plus a sum of multiples of atoms, which a `Circuit` numbers.
/// Equal sums are equal forms, whatever the order in which they were built.
class AffineExpr {
 public:
  using Term = WeightedSum::Term;

  AffineExpr() = default;
  AffineExpr(int constant)  // NOLINT(google-explicit-constructor)
      : AffineExpr(mpz_class(constant)) {}
  explicit AffineExpr(mpz_class constant) : sum_{std::move(constant), {}}, parts_(sum_) {}

  /// One atom, for which `node` stands among the parts.
  static AffineExpr ofAtom(unsigned atom, unsigned node) {
    AffineExpr form;
    form.sum_ = WeightedSum::of(atom);
    form.parts_ = WeightedSum::of(node);
    return form;
  }

  const mpz_class& constant() const { return sum_.constant; }
  const std::vector<Term>& terms() const { return sum_.terms; }  ///< Oldest atom first.
  bool isConstant() const { return terms().empty(); }

  /// The same number as a sum of nodes of the `BoundGraph`. A choice, say, is one part, which its
  /// arms bound, though its terms are an arm and an answer. Equality ignores the parts.
  const WeightedSum& parts() const { return parts_; }
  void setParts(WeightedSum parts) {
    if (!isConstant()) parts_ = std::move(parts);
  }

  /// Of a form and its negation, this tells one.
  bool leadsNegative() const { return !isConstant() && terms().back().factor < 0; }

  /// Adds `factor` times `other`.
  AffineExpr& add(const AffineExpr& other, const mpz_class& factor) {
    if (factor == 0) return *this;
    sum_.add(other.sum_, factor);
    if (isConstant()) {
      parts_ = sum_;
    } else {
      parts_.add(other.parts_, factor);
    }
    return *this;
  }

  AffineExpr times(const mpz_class& factor) const {
    return std::move(AffineExpr().add(*this, factor));
  }

  friend AffineExpr operator+(AffineExpr left, const AffineExpr& right) {
    return std::move(left.add(right, 1));
  }
  friend AffineExpr operator-(AffineExpr left, const AffineExpr& right) {
    return std::move(left.add(right, -1));
  }
  AffineExpr operator-() const { return times(-1); }

  bool operator==(const AffineExpr& other) const { return sum_ == other.sum_; }

  size_t hash() const {
    constexpr size_t kMixer = 0x9e3779b97f4a7c15;
    constexpr unsigned long kPrime = 0xffffffffffffffc5;
    size_t hash = mpz_fdiv_ui(constant().get_mpz_t(), kPrime);
    for (const Term& term : terms()) {
      hash = (hash * kMixer + term.atom) * kMixer + mpz_fdiv_ui(term.factor.get_mpz_t(), kPrime);
    }
    return hash;
  }

 private:
  WeightedSum sum_;
  WeightedSum parts_;
};

}  // namespace secc::middle
