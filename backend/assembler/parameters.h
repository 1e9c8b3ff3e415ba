#pragma once

#include <gmpxx.h>

#include <optional>

#include "runtime/formats/image.h"
#include "runtime/formats/pragmas.h"

namespace secc::assembler {

/// What follows from a program's pragmas: the modulus, beta, the key and the generator.
/// Asking for what the pragmas leave undefined throws `InputError`, and so do unsound pragmas.
class Parameters {
 public:
  explicit Parameters(runtime::Pragmas pragmas);

  const runtime::Pragmas& pragmas() const { return pragmas_; }
  const runtime::ImageHeader& header() const { return header_; }
  const runtime::Modulus& modulus() const { return header_.modulus; }

  /// 0 if it is undefined.
  unsigned long beta() const { return beta_; }

  bool hasPrimes() const { return pragmas_.p != 0; }
  mpz_class phi() const;
  const mpz_class& k() const;
  /// e = φ·((φ·k)⁻¹ mod N)·sneak mod N·φ.
  mpz_class exponent() const;

  /// The generator's state, r^N mod N² at first.
  const mpz_class& peek();
  /// Squares the state and returns it. The sequence is reproducible, and no source of secrecy.
  const mpz_class& draw();

  /// ρ·(1 + N·k·m) mod N² for the open value m and one draw ρ.
  runtime::Value encrypt(const runtime::Value& plaintext);

  /// Whether a function has put φ or the exponent into the program.
  bool hasSpeltKey() const { return hasSpeltKey_; }
  void noteSpeltKey() { hasSpeltKey_ = true; }

 private:
  void checkKey() const;
  void chooseBeta();
  void chooseSeed();
  void requirePrimes() const;

  runtime::Pragmas pragmas_;
  runtime::ImageHeader header_;
  unsigned long beta_ = 0;
  bool hasSpeltKey_ = false;
  std::optional<mpz_class> state_;  ///< Made on first use, since that takes an exponentiation.
};

/// a⁻¹ mod n. Throws `InputError` if there is none.
mpz_class inverseModulo(const mpz_class& a, const mpz_class& n);

/// base^exponent mod n, for exponent ≥ 0.
mpz_class powerModulo(const mpz_class& base, const mpz_class& exponent, const mpz_class& n);

}  // namespace secc::assembler
