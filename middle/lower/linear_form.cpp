#include "middle/lower/linear_form.h"

namespace secc::middle {

LinearForm LinearForm::ofAtom(unsigned atom, unsigned node) {
  LinearForm form;
  form.sum_ = WeightedSum::of(atom);
  form.parts_ = WeightedSum::of(node);
  return form;
}

LinearForm& LinearForm::add(const LinearForm& other, const mpz_class& factor) {
  if (factor == 0) return *this;
  sum_.add(other.sum_, factor);
  if (isConstant()) {
    parts_ = sum_;
  } else {
    parts_.add(other.parts_, factor);
  }
  return *this;
}

size_t LinearForm::hash() const {
  constexpr size_t kMixer = 0x9e3779b97f4a7c15;
  constexpr unsigned long kPrime = 0xffffffffffffffc5;
  size_t hash = mpz_fdiv_ui(constant().get_mpz_t(), kPrime);
  for (const Term& term : terms()) {
    hash = (hash * kMixer + term.atom) * kMixer + mpz_fdiv_ui(term.factor.get_mpz_t(), kPrime);
  }
  return hash;
}

}  // namespace secc::middle
