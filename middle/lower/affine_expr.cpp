#include "middle/lower/affine_expr.h"

namespace secc::middle {

AffineExpr AffineExpr::ofAtom(unsigned atom, unsigned node) {
  AffineExpr form;
  form.sum_ = WeightedSum::of(atom);
  form.parts_ = WeightedSum::of(node);
  return form;
}

AffineExpr& AffineExpr::add(const AffineExpr& other, const mpz_class& factor) {
  if (factor == 0) return *this;
  sum_.add(other.sum_, factor);
  if (isConstant()) {
    parts_ = sum_;
  } else {
    parts_.add(other.parts_, factor);
  }
  return *this;
}

size_t AffineExpr::hash() const {
  constexpr size_t kMixer = 0x9e3779b97f4a7c15;
  constexpr unsigned long kPrime = 0xffffffffffffffc5;
  size_t hash = mpz_fdiv_ui(constant().get_mpz_t(), kPrime);
  for (const Term& term : terms()) {
    hash = (hash * kMixer + term.atom) * kMixer + mpz_fdiv_ui(term.factor.get_mpz_t(), kPrime);
  }
  return hash;
}

}  // namespace secc::middle
