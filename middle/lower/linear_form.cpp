#include "middle/lower/linear_form.h"

#include <algorithm>

namespace secc::middle {

LinearForm LinearForm::ofAtom(unsigned atom) {
  LinearForm form;
  form.terms_.push_back({atom, 1});
  return form;
}

LinearForm& LinearForm::add(const LinearForm& other, const mpz_class& factor) {
  if (factor == 0) return *this;
  constant_ += other.constant_ * factor;
  for (const Term& term : other.terms_) {
    const auto place = std::ranges::lower_bound(terms_, term.atom, {}, &Term::atom);
    if (place == terms_.end() || place->atom != term.atom) {
      terms_.insert(place, {term.atom, term.factor * factor});
    } else if ((place->factor += term.factor * factor) == 0) {
      terms_.erase(place);
    }
  }
  return *this;
}

size_t LinearForm::hash() const {
  constexpr size_t kMixer = 0x9e3779b97f4a7c15;
  constexpr unsigned long kPrime = 0xffffffffffffffc5;
  size_t hash = mpz_fdiv_ui(constant_.get_mpz_t(), kPrime);
  for (const Term& term : terms_) {
    hash = (hash * kMixer + term.atom) * kMixer + mpz_fdiv_ui(term.factor.get_mpz_t(), kPrime);
  }
  return hash;
}

}  // namespace secc::middle
