#pragma once

#include <gmpxx.h>

#include <cstddef>
#include <vector>

namespace secc::middle {

/// A linear form: a constant plus a sum of multiples of atoms, which a `Circuit` numbers.
/// Equal sums are equal forms, whatever the order in which they were built.
class LinearForm {
 public:
  struct Term {
    unsigned atom;
    mpz_class factor;

    bool operator==(const Term&) const = default;
  };

  LinearForm() = default;
  LinearForm(int constant) : constant_(constant) {}  // NOLINT(google-explicit-constructor)
  explicit LinearForm(mpz_class constant) : constant_(std::move(constant)) {}
  static LinearForm ofAtom(unsigned atom);

  const mpz_class& constant() const { return constant_; }
  const std::vector<Term>& terms() const { return terms_; }  ///< Oldest atom first.
  bool isConstant() const { return terms_.empty(); }

  /// Of a form and its negation, this tells one.
  bool leadsNegative() const { return !isConstant() && terms_.back().factor < 0; }

  /// Adds `factor` times `other`.
  LinearForm& add(const LinearForm& other, const mpz_class& factor);
  LinearForm times(const mpz_class& factor) const {
    return std::move(LinearForm().add(*this, factor));
  }

  friend LinearForm operator+(LinearForm left, const LinearForm& right) {
    return std::move(left.add(right, 1));
  }
  friend LinearForm operator-(LinearForm left, const LinearForm& right) {
    return std::move(left.add(right, -1));
  }
  LinearForm operator-() const { return times(-1); }

  bool operator==(const LinearForm&) const = default;
  size_t hash() const;

 private:
  mpz_class constant_;
  std::vector<Term> terms_;
};

}  // namespace secc::middle
