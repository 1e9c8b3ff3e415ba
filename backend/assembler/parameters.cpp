#include "backend/assembler/parameters.h"

#include <algorithm>
#include <ctime>
#include <string>
#include <utility>

#include "runtime/crypto/random.h"
#include "support/error.h"
#include "support/numbers.h"
#include "support/wording.h"

namespace secc::assembler {
namespace {

constexpr unsigned long kMaxBetaWithoutModulus = 2047;

unsigned long defaultBeta(const mpz_class& n) {
  const unsigned long top = bitLength(n) - 1;
  const mpz_class excess = n - (mpz_class(1) << top);
  if (excess == 0) return std::max(top, 2UL) - 2;
  const unsigned long beta = std::max(bitLength(excess) - 1, 1U);
  return beta + 1 >= top ? beta - 1 : beta;
}

void requirePrime(const mpz_class& number, const std::string& key) {
  constexpr int kRounds = 25;  // GMP then runs Baillie-PSW and one Miller-Rabin round.
  if (mpz_probab_prime_p(number.get_mpz_t(), kRounds) == 0) {
    throw InputError("`" + key + "` is not prime");
  }
}

}  // namespace

mpz_class inverseModulo(const mpz_class& a, const mpz_class& n) {
  mpz_class inverse;
  if (mpz_invert(inverse.get_mpz_t(), a.get_mpz_t(), n.get_mpz_t()) == 0) {
    throw InputError(quote(a.get_str()) + " is not invertible modulo N");
  }
  return inverse;
}

mpz_class powerModulo(const mpz_class& base, const mpz_class& exponent, const mpz_class& n) {
  mpz_class power;
  mpz_powm(power.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), n.get_mpz_t());
  return power;
}

Parameters::Parameters(runtime::Pragmas pragmas)
    : pragmas_(std::move(pragmas)), header_(pragmas_.header()) {
  if (hasPrimes()) {
    checkKey();
    pragmas_.k %= modulus().n();
  }
  chooseBeta();
  chooseSeed();
}

void Parameters::checkKey() const {
  requirePrime(pragmas_.p, "P");
  requirePrime(pragmas_.q, "Q");
  if (gcd(phi(), modulus().n()) != 1) {
    throw InputError("(P - 1)(Q - 1) is not invertible modulo N; choose other primes");
  }
  if (gcd(pragmas_.k, modulus().n()) != 1) throw InputError("`k` is not invertible modulo N");
}

void Parameters::chooseBeta() {
  const bool hasModulus = !modulus().isZero();
  const unsigned long most = hasModulus ? defaultBeta(modulus().n()) : kMaxBetaWithoutModulus;
  if (hasPrimes() && most < pragmas_.leastDefaultBeta) {
    throw InputError("this N allows a beta of only " + std::to_string(most) +
                     ", which is below `u`; choose other primes, or lower `u`");
  }
  if (pragmas_.beta > most) {
    throw InputError("`beta` can be at most " + std::to_string(most) + " with this N");
  }
  beta_ = pragmas_.beta == 0 && hasModulus ? most : pragmas_.beta.get_ui();
}

void Parameters::chooseSeed() {
  mpz_class& seed = pragmas_.seed;
  if (seed == 0 && !pragmas_.seedFromClock) return;
  if (!hasPrimes()) throw InputError("the seed `r` needs the primes: set `PQ`");
  const mpz_class& n = modulus().n();
  if (pragmas_.seedFromClock) {
    seed = std::time(nullptr);
    while (gcd(seed, n) != 1) ++seed;
  }
  seed %= n;
  if (gcd(seed, n) != 1) throw InputError("the seed `r` is not invertible modulo N");
}

void Parameters::requirePrimes() const {
  if (!hasPrimes()) throw InputError("this needs the primes: set the pragma `PQ`");
}

mpz_class Parameters::phi() const {
  requirePrimes();
  return (pragmas_.p - 1) * (pragmas_.q - 1);
}

const mpz_class& Parameters::k() const {
  requirePrimes();
  return pragmas_.k;
}

mpz_class Parameters::exponent() const {
  const mpz_class& n = modulus().n();
  const mpz_class totient = phi();
  return totient * inverseModulo(totient * k(), n) * pragmas_.sneak % (n * totient);
}

const mpz_class& Parameters::peek() {
  if (pragmas_.seed == 0) {
    throw InputError("this needs the generator: set the pragmas `PQ` and `r`");
  }
  if (!state_) state_ = powerModulo(pragmas_.seed, modulus().n(), modulus().nSquared());
  return *state_;
}

const mpz_class& Parameters::draw() {
  const mpz_class& state = peek();
  return state_.emplace(mpz_class(state * state % modulus().nSquared()));
}

mpz_class Parameters::freshZero() {
  constexpr size_t kBatch = 32;
  if (usesStandIns_) return 2;
  const mpz_class& n = modulus().n();
  if (bitLength(n) < runtime::kMinKeyBits)  // No `PublicKey` is so short.
    return powerModulo(runtime::randomNonZeroBelow(n), n, modulus().nSquared());
  if (!publicKey_) publicKey_.emplace(n);
  if (zeros_.empty()) zeros_ = publicKey_->freshZeros(kBatch);
  mpz_class zero = std::move(zeros_.back());
  zeros_.pop_back();
  return zero;
}

runtime::Value Parameters::encrypt(const runtime::Value& plaintext) {
  if (!plaintext.isOpen()) {
    throw InputError("only an open value can be encrypted, not " +
                     quote(modulus().format(plaintext)));
  }
  const bool isPublic = !hasPrimes() && bitLength(modulus().n()) >= runtime::kMinToyKeyBits;
  const mpz_class mask = isPublic ? freshZero() : draw();
  const mpz_class encoded =
      1 + modulus().n() * (isPublic ? mpz_class(1) : k()) * modulus().t(plaintext);
  return modulus().fromX(mask * encoded % modulus().nSquared());
}

}  // namespace secc::assembler
