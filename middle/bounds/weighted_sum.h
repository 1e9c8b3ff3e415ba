#pragma once

#include <gmpxx.h>

#include <algorithm>
#include <vector>

namespace secc::middle {

/// A constant plus multiples of numbered unknowns. Equal sums are equal objects.
struct WeightedSum {
  struct Term {
    unsigned atom;
    mpz_class factor;

    bool operator==(const Term&) const = default;
  };

  mpz_class constant;
  std::vector<Term> terms;  ///< By rising atom.

  static WeightedSum of(unsigned atom) { return {{}, {{atom, 1}}}; }

  bool isOneAtom() const { return terms.size() == 1 && constant == 0 && terms[0].factor == 1; }

  /// Adds `factor` times `other`, for a factor that is not 0.
  void add(const WeightedSum& other, const mpz_class& factor) {
    if (other.constant != 0)
      mpz_addmul(constant.get_mpz_t(), other.constant.get_mpz_t(), factor.get_mpz_t());
    for (const Term& term : other.terms) {
      const auto place = std::ranges::lower_bound(terms, term.atom, {}, &Term::atom);
      if (place == terms.end() || place->atom != term.atom) {
        terms.insert(place, {term.atom, term.factor * factor});
        continue;
      }
      mpz_addmul(place->factor.get_mpz_t(), term.factor.get_mpz_t(), factor.get_mpz_t());
      if (place->factor == 0) terms.erase(place);
    }
  }

  bool operator==(const WeightedSum&) const = default;
};

}  // namespace secc::middle
