#include "runtime/crypto/trapdoor.h"

#include <algorithm>
#include <utility>

#include "runtime/crypto/parallel.h"

namespace secc::runtime {
namespace {

// Hensel's lifting: an inverse u modulo p gives u·(2 − x·u) modulo p², in a quarter of the time.
Limbs invertModuloSquare(const Limbs& x, const SquareModulus& p) {
  const Limbs u = p.root.invert(x);
  const Limbs negated = p.square.multiply(p.square.multiply(x, u), lessOne(p.square.limbs()));
  return p.square.multiply(u, sum(negated, {2}));
}

}  // namespace

// Modulo p² the N-th powers are the subgroup of order p − 1, and so are the p-th powers.
Trapdoor::Half::Half(const Limbs& own, const Limbs& other, const Kernel& kernel)
    : randomiser(kernel, SquareModulus(own)),
      otherPrime(other),
      otherSquare(product(other, other)),
      zeroScale(invertModuloSquare(otherSquare, prime())),
      plaintextScale(prime().root.multiply(zeroScale, lessOne(own))) {}

Limbs Trapdoor::Half::zeroShare(const Limbs& power) const {
  return product(prime().square.multiply(power, zeroScale), otherSquare);
}

// The power is 1 + m·(p − 1)·N, so its quotient by p is -m·q modulo p.
Limbs Trapdoor::Half::plaintextShare(Limbs power) const {
  const FixedModulus& p = prime().root;
  return product(p.multiply(p.divide(std::move(power)).quotient, plaintextScale), otherPrime);
}

Trapdoor::Trapdoor(const mpz_class& p, const mpz_class& q, const Kernel& kernel)
    : modulus_(toLimbs(publish(product(toLimbs(p), toLimbs(q))))),
      halves_{Half(toLimbs(p), toLimbs(q), kernel), Half(toLimbs(q), toLimbs(p), kernel)} {
  if (kernel.lanes == 1) {
    for (const Half& half : halves_) decrypters_.emplace_back(kernel, std::vector{half.prime()});
  } else {
    decrypters_.emplace_back(kernel, std::vector{halves_[0].prime(), halves_[1].prime()});
  }
}

std::vector<Limbs> Trapdoor::freshZeros(size_t count) const {
  std::vector<Limbs> zeros = halves_[0].randomiser.draw(count);
  const std::vector<Limbs> others = halves_[1].randomiser.draw(count);
  for (size_t index = 0; index < count; ++index) {
    zeros[index] = modulus_.square.reduce(
        sum(halves_[0].zeroShare(zeros[index]), halves_[1].zeroShare(others[index])));
  }
  return zeros;
}

// zero·(1 + N·m) = zero + N·(zero·m modulo N)
mpz_class Trapdoor::encrypt(const Limbs& plaintext, const Limbs& zero) const {
  const FixedModulus& n = modulus_.root;
  return publish(
      modulus_.square.reduce(sum(zero, product(n.multiply(zero, plaintext), n.limbs()))));
}

std::vector<Limbs> Trapdoor::plaintexts(std::span<const mpz_class> ciphertexts) const {
  std::vector<Limbs> shares;
  for (const mpz_class& ciphertext : ciphertexts)
    shares.resize(shares.size() + 2, toLimbs(ciphertext));

  for (size_t group = 0; group < sliceCount(shares.size(), lanes()); ++group) {
    const Slice slice = sliceAt(group, shares.size(), lanes());
    const auto halfOf = [&](size_t lane) -> const Half& {
      return halves_[(slice.first + lane) % 2];
    };
    const LaneRing& ring = decrypters_[group % decrypters_.size()].forCount(slice.size);
    Power power{ring.enter(slice.of(shares)), {}, 0};
    for (size_t lane = 0; lane < ring.lanes(); ++lane) {
      power.exponents.push_back(lessOne(halfOf(lane).prime().root.limbs()));
      power.bits = std::max<size_t>(power.bits, halfOf(lane).prime().rootBits);
    }
    std::vector<Limbs> powers = ring.leave(raise(ring, power), slice.size);
    for (size_t lane = 0; lane < slice.size; ++lane) {
      shares[slice.first + lane] = halfOf(lane).plaintextShare(std::move(powers[lane]));
    }
  }

  std::vector<Limbs> result;
  for (size_t index = 0; index < shares.size(); index += 2) {
    result.push_back(modulus_.root.reduce(sum(shares[index], shares[index + 1])));
  }
  return result;
}

std::vector<mpz_class> Trapdoor::decrypt(std::span<const mpz_class> ciphertexts) const {
  const mpz_class modulus = toNumber(modulus_.root.limbs());
  std::vector<mpz_class> result;
  for (const Limbs& residue : plaintexts(ciphertexts)) {
    mpz_class& plaintext = result.emplace_back(toNumber(residue));
    if (2 * plaintext > modulus) plaintext -= modulus;
  }
  return result;
}

}  // namespace secc::runtime
