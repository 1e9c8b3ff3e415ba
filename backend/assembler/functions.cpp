#include <array>
#include <utility>

#include "backend/assembler/parameters.h"
#include "support/error.h"
#include "support/wording.h"

namespace secc::assembler {
namespace {

using runtime::Modulus;
using runtime::Value;
using Arguments = std::span<const Value>;

const Modulus& nonZeroModulus(const Parameters& parameters) {
  if (parameters.modulus().isZero()) throw InputError("this needs a modulus: set the pragma `N`");
  return parameters.modulus();
}

/// An open value that, like a literal, is not reduced.
Value literal(const Parameters& parameters, mpz_class t) {
  return parameters.modulus().fromParts(std::move(t), 0);
}

Value withXForm(const Parameters& parameters, const mpz_class& x) {
  Value value = nonZeroModulus(parameters).fromX(x);
  parameters.modulus().requireUnit(value);
  return value;
}

unsigned long definedBeta(const Parameters& parameters) {
  if (parameters.beta() == 0) throw InputError("beta is undefined: set the pragma `beta` or `N`");
  return parameters.beta();
}

Value fromParts(Parameters& parameters, Arguments arguments) {
  const Modulus& modulus = parameters.modulus();
  const mpz_class s = openInteger(modulus, arguments[1]);
  if (s < 0) throw InputError("the s part of a value cannot be negative");
  Value value = modulus.fromParts(openInteger(modulus, arguments[0]), s);
  modulus.requireUnit(value);
  return value;
}

/// What must be added to a value to give its successor.
Value unit(Parameters& parameters, Arguments arguments) {
  const Modulus& modulus = parameters.modulus();
  const mpz_class s = modulus.s(arguments[0]);
  return modulus.isZero() ? modulus.fromParts(1, s)
                          : modulus.open(inverseModulo(s + 1, modulus.n()));
}

Value inverse(Parameters& parameters, Arguments arguments) {
  const Modulus& modulus = nonZeroModulus(parameters);
  return modulus.open(inverseModulo(openInteger(modulus, arguments[0]), modulus.n()));
}

Value power(Parameters& parameters, Arguments arguments) {
  const Modulus& modulus = nonZeroModulus(parameters);
  return modulus.open(powerModulo(openInteger(modulus, arguments[0]),
                                  openInteger(modulus, arguments[1]), modulus.n()));
}

Value totient(Parameters& parameters, Arguments /*arguments*/) {
  parameters.noteSpeltKey();
  return literal(parameters, parameters.phi());
}

Value exponent(Parameters& parameters, Arguments /*arguments*/) {
  parameters.noteSpeltKey();
  return withXForm(parameters, parameters.exponent());
}

constexpr auto kFunctions = std::to_array<Function>({
    {"T", 1, [](Parameters& p, Arguments a) { return literal(p, p.modulus().t(a[0])); }},
    {"S", 1, [](Parameters& p, Arguments a) { return literal(p, p.modulus().s(a[0])); }},
    {"TS", 2, fromParts},
    {"X", 1, [](Parameters& p, Arguments a) { return withXForm(p, p.modulus().t(a[0])); }},
    {"unit", 1, unit},
    {"invN", 1, inverse},
    {"powN", 2, power},
    {"beta", 0, [](Parameters& p, Arguments) { return literal(p, definedBeta(p)); }},
    {"B2", 0, [](Parameters& p, Arguments) { return literal(p, mpz_class(1) << definedBeta(p)); }},
    {"phi", 0, totient},
    {"k", 0, [](Parameters& p, Arguments) { return literal(p, p.k()); }},
    {"fkf", 0, exponent},
    {"halfN", 0, [](Parameters& p, Arguments) { return withXForm(p, p.modulus().n() / 2); }},
    {"enc", 1, [](Parameters& p, Arguments a) { return p.encrypt(a[0]); }},
    {"random", 0, [](Parameters& p, Arguments) { return p.modulus().fromX(p.draw()); }},
    {"peekrnd", 0, [](Parameters& p, Arguments) { return p.modulus().fromX(p.peek()); }},
});

}  // namespace

std::span<const Function> functions() {
  return kFunctions;
}

mpz_class openInteger(const Modulus& modulus, const Value& value) {
  if (!value.isOpen()) {
    throw InputError("expected an open value, found " + quote(modulus.format(value)));
  }
  return modulus.t(value);
}

}  // namespace secc::assembler
