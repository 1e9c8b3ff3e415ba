#pragma once

#include <gmpxx.h>

#include <cstddef>
#include <vector>

namespace secc::middle {

/// A linear form: a constant plus a sum of multiples of atoms, which a `Circuit` numbers.
/// Equal sums are equal forms, whatever the order in which they were built.
class Form {
 public:
  struct Term {
    unsigned atom;
    mpz_class factor;

    bool operator==(const Term&) const = default;
  };

  Form() = default;
  Form(int constant) : constant_(constant) {}  // NOLINT(google-explicit-constructor)
  explicit Form(mpz_class constant) : constant_(std::move(constant)) {}
  static Form ofAtom(unsigned atom);

  const mpz_class& constant() const { return constant_; }
  const std::vector<Term>& terms() const { return terms_; }  ///< Oldest atom first.
  bool isConstant() const { return terms_.empty(); }

  /// Of a form and its negation, this tells one.
  bool leadsNegative() const { return !isConstant() && terms_.back().factor < 0; }

  /// Adds `factor` times `other`.
  Form& add(const Form& other, const mpz_class& factor);
  Form times(const mpz_class& factor) const { return std::move(Form().add(*this, factor)); }

  friend Form operator+(Form left, const Form& right) { return std::move(left.add(right, 1)); }
  friend Form operator-(Form left, const Form& right) { return std::move(left.add(right, -1)); }
  Form operator-() const { return times(-1); }

  bool operator==(const Form&) const = default;
  size_t hash() const;

 private:
  mpz_class constant_;
  std::vector<Term> terms_;
};

}  // namespace secc::middle
