#pragma once

#include <gmpxx.h>

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/crypto/paillier.h"
#include "runtime/formats/image.h"
#include "runtime/formats/pragmas.h"
#include "runtime/formats/value.h"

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

  /// ρ·(1 + N·k·m) mod N² for the open value m and one draw ρ. If the pragmas give only N, and
  /// that is long enough for a public key, k is 1 and ρ is fresh and secret.
  runtime::Value encrypt(const runtime::Value& plaintext);

  /// Makes `encrypt` give cells that only look like ciphertexts, for any odd N.
  void useStandIns() { usesStandIns_ = true; }

  /// Whether a function has put φ or the exponent into the program.
  bool hasSpeltKey() const { return hasSpeltKey_; }
  void noteSpeltKey() { hasSpeltKey_ = true; }

 private:
  void checkKey() const;
  void chooseBeta();
  void chooseSeed();
  void requirePrimes() const;
  mpz_class freshZero();

  runtime::Pragmas pragmas_;
  runtime::ImageHeader header_;
  unsigned long beta_ = 0;
  bool hasSpeltKey_ = false;
  bool usesStandIns_ = false;
  std::optional<mpz_class> state_;  ///< Made on first use, since that takes an exponentiation.
  std::optional<runtime::PublicKey> publicKey_;
  std::vector<mpz_class> zeros_;  ///< Encrypted, and not yet used.
};

/// a⁻¹ mod n. Throws `InputError` if there is none.
mpz_class inverseModulo(const mpz_class& a, const mpz_class& n);

/// base^exponent mod n, for exponent ≥ 0.
mpz_class powerModulo(const mpz_class& base, const mpz_class& exponent, const mpz_class& n);

/// A `$` function. `apply` throws `InputError` for arguments or pragmas that do not suit it.
struct Function {
  std::string_view name;
  size_t arity;
  runtime::Value (*apply)(Parameters& parameters, std::span<const runtime::Value> arguments);
};

std::span<const Function> functions();

/// The t part of `value`, which must be open.
mpz_class openInteger(const runtime::Modulus& modulus, const runtime::Value& value);

}  // namespace secc::assembler
