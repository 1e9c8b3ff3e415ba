#pragma once

#include <gmpxx.h>

#include <string>
#include <vector>

namespace secc::backend::codegen {

/// A CEAL expression for the address of a data cell.
using CellName = std::string;
using Label = std::string;

template <typename Name>
struct Term {
  Name name;
  bool isNegative = false;
};

/// Variables, addresses and a number, each added or subtracted: what the machine computes without
/// a routine. It is exact; nothing wraps.
template <typename Variable>
struct SumOf {
  std::vector<Term<Variable>> terms;
  std::vector<Term<Label>> addresses;
  mpz_class number;

  static SumOf of(Variable variable) { return {{{std::move(variable)}}, {}, {}}; }
  static SumOf ofAddress(Label label) { return {{}, {{std::move(label)}}, {}}; }
  static SumOf ofNumber(mpz_class number) { return {{}, {}, std::move(number)}; }

  bool isNumber() const { return terms.empty() && addresses.empty(); }
  bool hasFixedPart() const { return !addresses.empty() || number != 0; }
  /// One variable or its negation, and nothing else.
  bool isOneTerm() const { return terms.size() == 1 && !hasFixedPart(); }
  bool isVariable() const { return isOneTerm() && !terms[0].isNegative; }

  friend SumOf operator-(SumOf sum) {
    for (auto& term : sum.terms) term.isNegative = !term.isNegative;
    for (auto& address : sum.addresses) address.isNegative = !address.isNegative;
    sum.number = -sum.number;
    return sum;
  }

  friend SumOf operator+(SumOf left, const SumOf& right) {
    left.terms.insert(left.terms.end(), right.terms.begin(), right.terms.end());
    left.addresses.insert(left.addresses.end(), right.addresses.begin(), right.addresses.end());
    left.number += right.number;
    return left;
  }

  friend SumOf operator+(SumOf left, const mpz_class& right) {
    left.number += right;
    return left;
  }

  friend SumOf operator-(SumOf left, SumOf right) { return std::move(left) + -std::move(right); }
  friend SumOf operator-(SumOf left, const mpz_class& right) { return std::move(left) + -right; }
};

using Sum = SumOf<CellName>;

}  // namespace secc::backend::codegen
