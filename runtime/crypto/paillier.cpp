#include "runtime/crypto/paillier.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "runtime/crypto/checksum.h"
#include "runtime/crypto/fixed_width.h"
#include "runtime/crypto/kernels/choice.h"
#include "runtime/crypto/lane_sums.h"
#include "runtime/crypto/parallel.h"
#include "runtime/crypto/random.h"
#include "runtime/crypto/randomiser.h"
#include "runtime/crypto/trapdoor.h"
#include "support/error.h"
#include "support/image/port_protocol.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

static_assert(kMaxKeyBits <= kMaxRootBits);

/// Nine in ten damaged moduli have a factor below this.
constexpr unsigned kSmallFactorLimit = 1U << 16;

[[noreturn]] void refuseWeakModulus(const std::string& flaw) {
  throw InputError("the modulus of the key " + flaw +
                   ", so it protects nothing; the key is damaged or badly made");
}

void requireKeySize(size_t bits, bool mayBeToy) {
  const unsigned least = mayBeToy ? kMinToyKeyBits : kMinKeyBits;
  if (bits >= least && bits <= kMaxKeyBits) return;
  throw InputError("a key must have " + std::to_string(least) + " to " +
                   std::to_string(kMaxKeyBits) + " bits, not " + std::to_string(bits));
}

/// How many open values the machine takes for negative: those from the top power of two up to N.
mpz_class negativeRange(const mpz_class& modulus) {
  return modulus - powerOfTwo(bitLength(modulus) - 1);
}

/// With the top two bits set in both primes, N is at least 9/8 of a power of two.
mpz_class randomPrime(unsigned bits) {
  while (true) {
    mpz_class prime = (mpz_class(3) << (bits - 2)) + randomBits(bits - 2);
    mpz_nextprime(prime.get_mpz_t(), prime.get_mpz_t());
    if (bitLength(prime) == bits) return prime;
  }
}

/// Fermat's test, for an odd secret. It finds damage and mistakes.
bool isPrime(const mpz_class& number) {
  if (number <= 1) return false;
  mpz_class power = 2;
  mpz_powm_sec(power.get_mpz_t(), power.get_mpz_t(), mpz_class(number - 1).get_mpz_t(),
               number.get_mpz_t());
  return power == 1;
}

mpz_class totient(const mpz_class& p, const mpz_class& q) {
  return (p - 1) * (q - 1);
}

bool canDecrypt(const mpz_class& p, const mpz_class& q) {
  return p != q && gcd(p * q, totient(p, q)) == 1;
}

std::vector<mpz_class> unhiddenAll(const PublicKey& key, std::span<const mpz_class> plaintexts) {
  std::vector<mpz_class> ciphertexts;
  ciphertexts.reserve(plaintexts.size());
  for (const mpz_class& plaintext : plaintexts) ciphertexts.push_back(key.unhidden(plaintext));
  return ciphertexts;
}

/// Multiplies each ciphertext by one of `freshZeros(count)`.
template <typename Maker>
std::vector<mpz_class> hide(std::vector<mpz_class> ciphertexts, const mpz_class& modulusSquared,
                            size_t lanes, const Maker& freshZeros) {
  // Enough to share the readings of the tables, but not so many that a thread is left idle.
  constexpr size_t kMostVectors = 4;
  const size_t vectors =
      std::clamp<size_t>(ciphertexts.size() / (lanes * threadCount()), 1, kMostVectors);
  parallelForSlices(ciphertexts.size(), vectors * lanes, [&](Slice slice) {
    const std::vector<Limbs> zeros = freshZeros(slice.size);
    for (size_t index = 0; index < slice.size; ++index) {
      mpz_class& ciphertext = ciphertexts[slice.first + index];
      ciphertext = mpz_class(ciphertext * publish(zeros[index])) % modulusSquared;
    }
  });
  return ciphertexts;
}

}  // namespace

struct PublicKey::State {
  explicit State(const mpz_class& n)
      : modulus(n), square(n * n), randomiser(chosenKernel(), SquareModulus(toLimbs(n))) {}

  std::vector<mpz_class> rerandomise(std::vector<mpz_class> ciphertexts) const {
    return hide(std::move(ciphertexts), square, randomiser.rings().wide().lanes(),
                [this](size_t count) { return randomiser.draw(count); });
  }

  mpz_class modulus;
  mpz_class square;
  Randomiser randomiser;
};

PublicKey::PublicKey(const mpz_class& modulus) : PublicKey(modulus, /*mayBeToy=*/false) {
  if (gcd(modulus, mpz_class::primorial(kSmallFactorLimit)) != 1) {
    refuseWeakModulus("has a small factor");
  }
  if (mpz_probab_prime_p(modulus.get_mpz_t(), 1) != 0) refuseWeakModulus("is prime");
}

PublicKey::PublicKey(const mpz_class& modulus, bool mayBeToy) {
  requireKeySize(bitLength(modulus), mayBeToy);
  if (modulus < 0 || mpz_even_p(modulus.get_mpz_t())) {
    throw InputError("the modulus of a key must be positive and odd");
  }
  if (!mayBeToy && bitLength(negativeRange(modulus)) <= port::kPlaintextBits + 1) {
    throw InputError("the modulus of the key lies within 2^" +
                     std::to_string(port::kPlaintextBits + 1) +
                     " of a power of two, which leaves too few negative numbers; make a new key");
  }
  if (mpz_perfect_power_p(modulus.get_mpz_t()) != 0) refuseWeakModulus("is a perfect power");
  state_ = std::make_shared<const State>(modulus);
}

const mpz_class& PublicKey::modulus() const {
  return state_->modulus;
}

const mpz_class& PublicKey::modulusSquared() const {
  return state_->square;
}

unsigned PublicKey::bits() const {
  return bitLength(modulus());
}

std::string PublicKey::fingerprint() const {
  return fingerprintOf(modulus());
}

mpz_class PublicKey::unhidden(const mpz_class& plaintext) const {
  mpz_class reduced;
  mpz_mod(reduced.get_mpz_t(), plaintext.get_mpz_t(), modulus().get_mpz_t());
  return 1 + modulus() * reduced;
}

bool PublicKey::areCiphertexts(std::span<const mpz_class> numbers) const {
  // Slices long enough that the gcd is a small part of each.
  constexpr size_t kSliceSize = 256;
  std::vector<char> isFit(sliceCount(numbers.size(), kSliceSize));
  parallelForSlices(numbers.size(), kSliceSize, [&](Slice slice) {
    const LaneRing& ring = state_->randomiser.rings().forCount(slice.size);
    const std::span<const mpz_class> ofSlice = slice.of(numbers);
    Residues products = ring.one();
    for (size_t vector = 0; vector < sliceCount(slice.size, ring.lanes()); ++vector) {
      std::vector<Limbs> group;
      const Slice lanes = sliceAt(vector, slice.size, ring.lanes());
      for (const mpz_class& number : lanes.of(ofSlice)) {
        if (number <= 0 || number >= modulusSquared()) return;
        group.push_back(toLimbs(number));
      }
      products = ring.enterTimes(group, products);
    }
    // A product's low digit shares a factor with N if any of its numbers does.
    mpz_class all = 1;
    for (size_t lane = 0; lane < std::min(ring.lanes(), slice.size); ++lane) {
      all = all * toNumber(ring.digitsAt(products, lane).front()) % modulus();
    }
    isFit[slice.first / kSliceSize] = static_cast<char>(gcd(all, modulus()) == 1);
  });
  return std::ranges::count(isFit, 0) == 0;
}

std::vector<mpz_class> PublicKey::encrypt(std::span<const mpz_class> plaintexts) const {
  return state_->rerandomise(unhiddenAll(*this, plaintexts));
}

std::vector<mpz_class> PublicKey::rerandomise(std::span<const mpz_class> ciphertexts) const {
  return state_->rerandomise({ciphertexts.begin(), ciphertexts.end()});
}

std::vector<mpz_class> PublicKey::freshZeros(size_t count) const {
  return state_->rerandomise(std::vector<mpz_class>(count, 1));
}

size_t PublicKey::lanes() const {
  return state_->randomiser.rings().wide().lanes();
}

// For a lone product, the way into a kernel and out again costs more than the kernel saves.
std::vector<mpz_class> PublicKey::add(std::span<const mpz_class> a,
                                      std::span<const mpz_class> b) const {
  ensure(a.size() == b.size(), "added lists have one length");
  constexpr size_t kSumsAtOnce = 16;
  std::vector<mpz_class> sums(a.size());
  const auto addPair = [&](size_t index) { sums[index] = a[index] * b[index] % modulusSquared(); };
  parallelFor(sums.size(), addPair, kSumsAtOnce);
  return sums;
}

std::vector<mpz_class> PublicKey::pack(std::span<const std::vector<PackSlot>> packs) const {
  return packAll(state_->randomiser.rings(), packs, nullptr);
}

std::vector<mpz_class> PublicKey::freshPacks(std::span<const std::vector<PackSlot>> packs) const {
  return packAll(state_->randomiser.rings(), packs, &state_->randomiser);
}

std::vector<mpz_class> PublicKey::weightedSums(
    std::span<const std::vector<WeightedCiphertext>> sums) const {
  return sumAll(state_->randomiser.rings(), sums);
}

std::string fingerprintOf(const mpz_class& modulus) {
  std::string bytes((bitLength(modulus) + 7) / 8, '\0');
  mpz_export(bytes.data(), nullptr, 1, 1, 0, 0, modulus.get_mpz_t());
  Checksum checksum;
  checksum.add(bytes);
  return checksum.finish();
}

std::string shortFingerprint(std::string_view fingerprint) {
  constexpr size_t kShownDigits = 16;
  return std::string(fingerprint.substr(0, kShownDigits));
}

struct PrivateKey::State {
  State(PublicKey key, const mpz_class& first, const mpz_class& second)
      : publicKey(std::move(key)), p(first), q(second), trapdoor(first, second) {}

  PublicKey publicKey;
  mpz_class p;
  mpz_class q;
  Trapdoor trapdoor;
};

PrivateKey PrivateKey::generate(unsigned bits) {
  requireKeySize(bits, false);
  return generateToy(bits);
}

PrivateKey PrivateKey::generateToy(unsigned bits) {
  requireKeySize(bits, true);
  const std::array<unsigned, 2> sizes = {bits - bits / 2, bits / 2};
  std::array<mpz_class, 2> primes;
  do {
    parallelFor(primes.size(), [&](size_t index) { primes[index] = randomPrime(sizes[index]); });
  } while (!canDecrypt(primes[0], primes[1]));
  return {primes[0], primes[1], bits < kMinKeyBits};
}

PrivateKey::PrivateKey(const mpz_class& p, const mpz_class& q) : PrivateKey(p, q, false) {}

PrivateKey::PrivateKey(const mpz_class& p, const mpz_class& q, bool mayBeToy) {
  PublicKey publicKey(p * q, mayBeToy);
  if (!isPrime(p) || !isPrime(q)) throw InputError("a factor of the key is not prime");
  if (p < kSmallFactorLimit || q < kSmallFactorLimit) refuseWeakModulus("has a small factor");
  if (!canDecrypt(p, q)) {
    throw InputError("one prime of the key divides the other less 1");
  }
  state_ = std::make_shared<const State>(std::move(publicKey), p, q);
}

const PublicKey& PrivateKey::publicKey() const {
  return state_->publicKey;
}

const mpz_class& PrivateKey::p() const {
  return state_->p;
}

const mpz_class& PrivateKey::q() const {
  return state_->q;
}

const Trapdoor& PrivateKey::trapdoor() const {
  return state_->trapdoor;
}

std::vector<mpz_class> PrivateKey::encrypt(std::span<const mpz_class> plaintexts) const {
  return hide(unhiddenAll(publicKey(), plaintexts), publicKey().modulusSquared(),
              trapdoor().lanes(), [this](size_t count) { return trapdoor().freshZeros(count); });
}

std::vector<mpz_class> PrivateKey::decrypt(std::span<const mpz_class> ciphertexts) const {
  if (!publicKey().areCiphertexts(ciphertexts)) {
    throw InputError("a number is not a ciphertext under this key");
  }
  std::vector<mpz_class> plaintexts(ciphertexts.size());
  parallelForSlices(ciphertexts.size(), sliceCount(trapdoor().lanes(), 2), [&](Slice slice) {
    std::ranges::move(trapdoor().decrypt(slice.of(ciphertexts)), slice.of(plaintexts).begin());
  });
  return plaintexts;
}

mpz_class PrivateKey::signExponent() const {
  const mpz_class& modulus = publicKey().modulus();
  const mpz_class phi = totient(p(), q());
  // x^-φ = 1 + N·m·(N − φ), which keeps the sign of m while the product stays in range.
  if (((modulus - phi) << port::kPlaintextBits) <= negativeRange(modulus)) return -phi;
  mpz_class inverse;
  mpz_invert(inverse.get_mpz_t(), phi.get_mpz_t(), modulus.get_mpz_t());
  return phi * inverse;
}

mpz_class PrivateKey::encryptZero() const {
  return publish(trapdoor().freshZeros(1).front());
}

}  // namespace secc::runtime
