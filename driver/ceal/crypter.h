#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "backend/assembler/parameters.h"
#include "runtime/formats/value.h"
#include "support/encoding.h"
#include "support/error.h"
#include "support/text.h"
#include "support/wording.h"

namespace secc::ceal {

using assembler::inverseModulo;
using assembler::Parameters;
using assembler::powerModulo;
using runtime::Modulus;
using runtime::Notation;

inline constexpr size_t kOrderLimit = 10'000;

/// What `-s` prints: one `name=value` a line.
inline std::string describeParameters(const Parameters& parameters) {
  std::string text;
  const auto show = [&](const char* name, const mpz_class& value) {
    text += std::string(name) + "=" + value.get_str() + '\n';
  };
  show("N", parameters.modulus().n());
  show("N2", parameters.modulus().nSquared());
  if (parameters.beta() != 0) {
    show("beta", parameters.beta());
    show("B2", mpz_class(1) << parameters.beta());
  }
  if (!parameters.hasPrimes()) return text;
  const runtime::Pragmas& pragmas = parameters.pragmas();
  show("P", pragmas.p);
  show("Q", pragmas.q);
  show("phi", parameters.phi());
  show("k", parameters.k());
  show("sneak", pragmas.sneak);
  show("e", parameters.exponent());
  if (pragmas.seed != 0) show("r", pragmas.seed);
  return text;
}

/// One operation of `-c`. Whatever is wrong with the name, the key or a word throws `InputError`.
class Crypter {
 public:
  Crypter(std::string_view operation, assembler::Parameters parameters)
      : parameters_(std::move(parameters)),
        notation_(operation.starts_with('x') ? Notation::X : Notation::Ts) {
    std::string_view verb = operation;
    if (consumePrefix(verb, "x") || consumePrefix(verb, "ts")) verb_ = verb;
    if (verb_ != "enc" && verb_ != "dec" && verb_ != "dec_r" && verb_ != "ord") {
      throw InputError("unknown operation " + quote(operation) +
                       ": expected `ts` or `x`, followed by `enc`, `dec`, `dec_r` or `ord`");
    }
    if (verb_ != "ord" && !parameters_.hasPrimes()) {
      throw InputError(quote(operation) + " needs the primes: name a source, or use `-p PQ=...`");
    }
  }

  /// The result for one word, with a line end.
  std::string applyToWord(std::string_view word) {
    const Modulus& modulus = parameters_.modulus();
    if (verb_ == "enc")
      return modulus.format(parameters_.encrypt(modulus.parse(word, Notation::Ts)), notation_) +
             '\n';
    const mpz_class x = modulus.x(modulus.parse(word, notation_));
    if (verb_ == "ord") return std::to_string(orderOf(x)) + '\n';
    const std::string plaintext = decrypt(x).get_str();
    if (verb_ == "dec") return plaintext + '\n';
    return plaintext + " (" + seedOf(x).get_str() + ")\n";
  }

  /// The results for the words of `text`, which is called `name` in messages.
  std::string applyToText(std::string_view text, const std::string& name) {
    std::string results;
    std::string_view rest = text;
    const auto place = [&] {
      return placeOf(name, 1 + std::count(text.data(), rest.data(), '\n'));
    };
    withPlace(place, [&] {
      rest = withoutByteOrderMark(rest);
      refuseLoneCarriageReturns(rest);
      for (std::string_view word; !(word = takeWordOutsideComments(rest)).empty();) {
        results += applyToWord(word);
      }
    });
    return results;
  }

 private:
  mpz_class decrypt(const mpz_class& x) const {
    const Modulus& modulus = parameters_.modulus();
    return (powerModulo(x, parameters_.exponent(), modulus.nSquared()) - 1) / modulus.n();
  }

  /// x ≡ r^N (mod N), and N is invertible modulo φ.
  mpz_class seedOf(const mpz_class& x) const {
    const mpz_class& n = parameters_.modulus().n();
    return powerModulo(x, inverseModulo(n, parameters_.phi()), n);
  }

  size_t orderOf(const mpz_class& x) const {
    mpz_class power = 1;
    for (size_t order = 1; order < kOrderLimit; ++order) {
      power = power * x % parameters_.modulus().nSquared();
      if (power == 1) return order;
    }
    throw InputError("the order is not below the limit of " + std::to_string(kOrderLimit));
  }

  assembler::Parameters parameters_;
  runtime::Notation notation_;
  std::string verb_;  ///< The operation without its notation.
};

}  // namespace secc::ceal
