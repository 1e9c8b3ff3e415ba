#include <set>

#include "runtime/crypto/paillier.h"
#include "runtime/crypto/parallel.h"
#include "runtime/crypto/power.h"
#include "runtime/crypto/random.h"
#include "support/error.h"
#include "tests/runtime/fixtures.h"

namespace secc::runtime {
namespace {

/// Paillier's own formula, which shares nothing with the code under test.
mpz_class textbookDecrypt(const PrivateKey& key, const mpz_class& x) {
  const mpz_class& n = key.publicKey().modulus();
  const mpz_class phi = (key.p() - 1) * (key.q() - 1);
  const mpz_class m = (powerModulo(x, phi, n * n) - 1) / n * powerModulo(phi, -1, n) % n;
  return 2 * m > n ? mpz_class(m - n) : m;
}

TEST(Keys, HaveExactlyTheSizeAskedFor) {
  for (const unsigned bits : {256U, 257U, 319U, 320U, 777U}) {
    EXPECT_EQ(PrivateKey::generate(bits).publicKey().bits(), bits);
  }
  for (const unsigned bits : {0U, 255U, 8193U}) {
    EXPECT_THAT([&] { PrivateKey::generate(bits); }, throwsSaying<InputError>("256 to 8192"));
  }
}

TEST(Keys, AreRefusedWhenUnfit) {
  const mpz_class p = testKey().p();
  const mpz_class q = testKey().q();
  EXPECT_THAT([&] { PrivateKey(p, p); }, throwsSaying<InputError>("equal"));
  EXPECT_THAT([&] { PrivateKey(p, 3 * q); }, throwsSaying<InputError>("not prime"));
  EXPECT_THAT([&] { PrivateKey(-p, -q); }, throwsSaying<InputError>("not prime"));
  EXPECT_THAT([&] { PrivateKey(1, p * q); }, throwsSaying<InputError>("not prime"));
  EXPECT_THAT([&] { PublicKey(p * q + 1); }, throwsSaying<InputError>("odd"));
  EXPECT_THAT([] { PublicKey(twoTo(511) + twoTo(193) - 1); },
              throwsSaying<InputError>("too few negative"));
  EXPECT_NO_THROW(PublicKey(twoTo(511) + twoTo(193) + 1));
}

TEST(Keys, AreNamedByTheHashOfTheirModulus) {
  // sha256sum of 32 bytes 0xff.
  EXPECT_EQ(PublicKey(twoTo(256) - 1).fingerprint(),
            "af9613760f72635fbdb44a5a0a63c39f12af30f950a6ee5c971be188e89c4051");
}

TEST(Keys, GiveASignExponentForEveryPlaintext) {
  const PrivateKey roomy = PrivateKey::generate(512);
  const PrivateKey small = PrivateKey::generate(256);
  const PrivateKey cramped(nextPrime(twoTo(300)), nextPrime(twoTo(300) + twoTo(20)));
  EXPECT_EQ(roomy.signExponent(), -(roomy.p() - 1) * (roomy.q() - 1));

  for (const PrivateKey& key : {roomy, small, cramped}) {
    const mpz_class& n = key.publicKey().modulus();
    for (const mpz_class& m : Numbers{0, 1, -1, twoTo(192) - 1, 1 - twoTo(192)}) {
      const mpz_class x = powerModulo(key.encrypt({&m, 1})[0], key.signExponent(), n * n);
      ASSERT_EQ(x % n, 1);
      const mpz_class t = x / n;
      EXPECT_EQ(t == 0 ? 0 : t < twoTo(key.publicKey().bits() - 1) ? 1 : -1, sgn(m));
    }
  }
}

TEST(Encryption, AgreesWithTheTextbookByEveryPath) {
  const PrivateKey lopsided(nextPrime(twoTo(70) + twoTo(69)), nextPrime(twoTo(300)));
  for (const PrivateKey& key : {PrivateKey::generate(256), PrivateKey::generate(1025), lopsided}) {
    const mpz_class half = key.publicKey().modulus() / 2;
    const Numbers plaintexts = {0, 1, -1, twoTo(64), -twoTo(191), half, -half};
    const Numbers byHolder = key.encrypt(plaintexts);
    for (const Numbers& ciphertexts :
         {byHolder, key.publicKey().encrypt(plaintexts), key.publicKey().rerandomise(byHolder)}) {
      EXPECT_EQ(key.decrypt(ciphertexts), plaintexts);
      for (size_t index = 0; index < plaintexts.size(); ++index) {
        EXPECT_EQ(textbookDecrypt(key, ciphertexts[index]), plaintexts[index]);
      }
    }
    EXPECT_EQ(textbookDecrypt(key, key.encryptZero()), 0);
  }
}

TEST(Encryption, NeverRepeatsACiphertext) {
  const PublicKey& publicKey = testKey().publicKey();
  const Numbers sevens(500, 7);
  std::set<mpz_class> seen;
  for (const Numbers& batch : {testKey().encrypt(sevens), testKey().encrypt(sevens),
                               publicKey.encrypt(sevens), publicKey.rerandomise(sevens)}) {
    seen.insert(batch.begin(), batch.end());
  }
  EXPECT_EQ(seen.size(), 4 * sevens.size());
}

TEST(Encryption, ByTheKeyHolderCoversEveryQuadraticClass) {
  std::map<std::pair<int, int>, int> classes;
  for (const mpz_class& x : testKey().encrypt(Numbers(2000, 0))) {
    ++classes[{mpz_legendre(x.get_mpz_t(), testKey().p().get_mpz_t()),
               mpz_legendre(x.get_mpz_t(), testKey().q().get_mpz_t())}];
  }
  ASSERT_EQ(classes.size(), 4);
  for (const auto& [symbols, count] : classes) EXPECT_NEAR(count, 500, 130);  // 6.7 deviations.
}

TEST(Decryption, RefusesWhatIsNoCiphertext) {
  const PublicKey& publicKey = testKey().publicKey();
  for (const mpz_class& bad : Numbers{0, -1, testKey().p(), publicKey.modulusSquared() + 1}) {
    Numbers numbers(600, 1);
    numbers[555] = bad;
    EXPECT_THAT([&] { testKey().decrypt(numbers); }, throwsSaying<InputError>("not a ciphertext"));
  }
}

void checkPowers(decltype(makePower) make) {
  Dice dice(1);
  // Sizes on both sides of where a root needs another word or limb.
  for (const unsigned bits : {2, 48, 49, 64, 100, 101, 128, 204, 205, 512, 1036, 1037, 8192}) {
    for (const mpz_class& root :
         Numbers{twoTo(bits) - 1, twoTo(bits - 1) + 2 * dice.below(twoTo(bits - 2)) + 1}) {
      const mpz_class square = root * root;
      const mpz_class exponent = 1 + dice.below(twoTo(1 + dice.roll(130)));
      const Numbers bases = {0, 1, root, square - 1, dice.below(square), dice.below(square)};
      std::vector<Limbs> numbers;
      for (const mpz_class& base : bases) numbers.push_back(toLimbs(base, toLimbs(square).size()));
      make(root, exponent)->raise(numbers);
      for (size_t index = 0; index < bases.size(); ++index) {
        ASSERT_EQ(toNumber(numbers[index]), powerModulo(bases[index], exponent, square)) << bits;
      }
    }
  }
}

TEST(Power, PortableAgreesWithGmp) {
  checkPowers(makePortablePower);
}

TEST(Power, VectorAgreesWithGmp) {
  if (!makeVectorPower(3, 1)) GTEST_SKIP() << "this processor has no AVX-512 IFMA";
  checkPowers(makeVectorPower);
}

TEST(Random, CoversItsRangeAndNoMore) {
  std::set<mpz_class> seen;
  for (int draw = 0; draw < 500; ++draw) seen.insert(randomNonZeroBelow(6));
  EXPECT_THAT(seen, testing::ElementsAre(1, 2, 3, 4, 5));
}

TEST(ThreadLimit, KeepsAllWorkOnTheCallingThread) {
  const ThreadLimit limit(1);
  EXPECT_EQ(threadCount(), 1);
  const pthread_t caller = pthread_self();
  std::atomic<int> elsewhere = 0;
  {
    IdleWork idle([&] { return ++elsewhere < 0; });
    idle.resume();
    parallelFor(2000, [&](size_t) {
      randomBits(8192);
      elsewhere += pthread_self() == caller ? 0 : 1;
    });
  }
  EXPECT_EQ(elsewhere, 0);
}

}  // namespace
}  // namespace secc::runtime
