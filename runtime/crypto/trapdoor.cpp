#include "runtime/crypto/trapdoor.h"

#include <algorithm>
#include <utility>

#include "runtime/crypto/random.h"
#include "support/error.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

mpz_class inverse(const mpz_class& number, const mpz_class& modulus) {
  mpz_class result;
  ensure(mpz_invert(result.get_mpz_t(), number.get_mpz_t(), modulus.get_mpz_t()) != 0,
         "the parts of a key are coprime");
  return result;
}

}  // namespace

// x^order = 1 + m·order·N modulo M², so its quotient by M is m·order·(N/M).
Trapdoor::Decrypter::Decrypter(const mpz_class& divisor, const mpz_class& order,
                               const mpz_class& modulus)
    : divisor_(divisor),
      square_(divisor * divisor),
      power_(makePower(divisor, order)),
      scale_(toLimbs(inverse(order * (modulus / divisor), divisor), divisor_.width())) {}

std::vector<Limbs> Trapdoor::Decrypter::plaintexts(std::span<const mpz_class> ciphertexts) const {
  std::vector<Limbs> numbers;
  numbers.reserve(ciphertexts.size());
  for (const mpz_class& ciphertext : ciphertexts) {
    numbers.push_back(square_.reduce(toLimbs(ciphertext)));
  }
  power_->raise(numbers);
  for (Limbs& number : numbers) {
    number = divisor_.multiply(divisor_.divide(number).quotient, scale_);
  }
  return numbers;
}

Trapdoor::Half::Half(const mpz_class& own, const mpz_class& other)
    : prime(own),
      decrypter(own, own - 1, own * other),
      randomiser(makePower(own, own)),
      square(own * own),
      otherSquare(toLimbs(other * other)),
      otherSquareInverse(toLimbs(inverse(other * other, own * own), square.width())) {}

// Modulo p² the N-th powers are the subgroup of order p − 1, and a → a^p maps the units modulo p
// onto it one to one. A share is that power modulo p², and 0 modulo q².
std::vector<Limbs> Trapdoor::Half::zeroShares(size_t count) const {
  std::vector<Limbs> shares(count);
  for (Limbs& share : shares) share = toLimbs(randomNonZeroBelow(prime), square.width());
  randomiser->raise(shares);
  for (Limbs& share : shares) {
    share = product(square.multiply(share, otherSquareInverse), otherSquare);
  }
  return shares;
}

Trapdoor::Trapdoor(const mpz_class& p, const mpz_class& q)
    : modulus_(p * q),
      modulusSquared_(modulus_ * modulus_),
      p_(p, q),
      q_(q, p),
      qInverse_(toLimbs(inverse(q, p))) {}

std::vector<Limbs> Trapdoor::freshZeros(size_t count) const {
  std::vector<Limbs> zeros = p_.zeroShares(count);
  std::vector<Limbs> otherShares = q_.zeroShares(count);
  for (size_t index = 0; index < count; ++index) {
    zeros[index] =
        modulusSquared_.reduce(sum(std::move(zeros[index]), std::move(otherShares[index])));
  }
  return zeros;
}

std::vector<SecretSign> Trapdoor::signs(std::span<const mpz_class> ciphertexts) const {
  const Limbs divisor = toLimbs(modulus_);
  const Limbs zero(divisor.size());
  Limbs half(divisor.size());
  mpn_rshift(half.data(), divisor.data(), static_cast<mp_size_t>(divisor.size()), 1);

  std::vector<SecretSign> result;
  for (const Limbs& plaintext : plaintexts(ciphertexts)) {
    const mp_limb_t isNegative = isLess(half, plaintext);
    result.push_back({isLess(zero, plaintext) ^ isNegative, isNegative});
  }
  return result;
}

mpz_class Trapdoor::select(mp_limb_t isChosen, const mpz_class& ciphertext,
                           const Limbs& zero) const {
  const size_t width = modulusSquared_.width();
  const Limbs chosen = choose(isChosen, toLimbs(ciphertext, width), toLimbs(1, width));
  return toNumber(modulusSquared_.multiply(chosen, zero));
}

mpz_class Trapdoor::encrypt(const Limbs& plaintext, const Limbs& zero) const {
  return toNumber(modulusSquared_.multiply(sum(product(plaintext, toLimbs(modulus_)), {1}), zero));
}

// m = y + q·((x − y)/q modulo p), for the plaintexts x modulo p and y modulo q.
std::vector<Limbs> Trapdoor::plaintexts(std::span<const mpz_class> ciphertexts) const {
  const FixedModulus& p = p_.decrypter.divisor();
  const Limbs minusOne = toLimbs(p_.prime - 1);
  const std::vector<Limbs> moduloP = p_.decrypter.plaintexts(ciphertexts);
  std::vector<Limbs> result = q_.decrypter.plaintexts(ciphertexts);
  for (size_t index = 0; index < result.size(); ++index) {
    const Limbs lift = p.multiply(sum(moduloP[index], product(result[index], minusOne)), qInverse_);
    result[index] = sum(result[index], product(lift, q_.decrypter.divisor().limbs()));
    result[index].resize(mpz_size(modulus_.get_mpz_t()));
  }
  return result;
}

std::vector<mpz_class> Trapdoor::decrypt(std::span<const mpz_class> ciphertexts) const {
  std::vector<mpz_class> result;
  for (const Limbs& residue : plaintexts(ciphertexts)) {
    mpz_class& plaintext = result.emplace_back(toNumber(residue));
    if (2 * plaintext > modulus_) plaintext -= modulus_;
  }
  return result;
}

}  // namespace secc::runtime
