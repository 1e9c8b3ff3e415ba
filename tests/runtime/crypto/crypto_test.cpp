#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <set>
#include <tuple>

#include "runtime/crypto/packing.h"
#include "runtime/crypto/paillier.h"
#include "runtime/crypto/parallel.h"
#include "runtime/crypto/random.h"
#include "runtime/crypto/trapdoor.h"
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
  EXPECT_THAT([&] { PrivateKey(p, p); }, throwsSaying<InputError>("perfect power"));
  EXPECT_THAT([&] { PrivateKey(p, q * q); }, throwsSaying<InputError>("not prime"));
  EXPECT_THAT([&] { PrivateKey(-p, -q); }, throwsSaying<InputError>("not prime"));
  EXPECT_THAT([&] { PrivateKey(1, p * q); }, throwsSaying<InputError>("not prime"));
  EXPECT_THAT([&] { PublicKey(p * q + 1); }, throwsSaying<InputError>("odd"));
  EXPECT_THAT([] { PublicKey(twoTo(511) + twoTo(193) - 1); },
              throwsSaying<InputError>("too few negative"));
  EXPECT_NO_THROW(PublicKey(p * nextPrime((twoTo(511) + twoTo(205)) / p)));
}

TEST(Keys, AreRefusedWhenAnyoneCouldFactorThem) {
  const mpz_class n = testKey().publicKey().modulus();
  const mpz_class p = testKey().p();
  EXPECT_THAT([&] { PublicKey(nextPrime(n)).bits(); }, throwsSaying<InputError>("is prime"));
  for (const mpz_class& power : Numbers{p * p, p * p * p, n * n}) {
    EXPECT_THAT([&] { PublicKey(power).bits(); }, throwsSaying<InputError>("perfect power"));
  }
  for (const int factor : {3, 257, 65521}) {
    EXPECT_THAT([&] { PublicKey(n * factor); }, throwsSaying<InputError>("small factor"));
  }
  EXPECT_THAT([&] { PrivateKey(65521, nextPrime(n)); }, throwsSaying<InputError>("small factor"));
}

TEST(Keys, AreNamedByTheHashOfTheirModulus) {
  // sha256sum of 32 bytes 0xff.
  EXPECT_EQ(fingerprintOf(twoTo(256) - 1),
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

TEST(Encryption, CoversEveryQuadraticClass) {
  const PrivateKey& key = testKey();
  for (const Numbers& zeros : {key.encrypt(Numbers(2000, 0)), key.publicKey().freshZeros(2000)}) {
    std::map<std::pair<int, int>, int> classes;
    for (const mpz_class& x : zeros) {
      ++classes[{mpz_legendre(x.get_mpz_t(), key.p().get_mpz_t()),
                 mpz_legendre(x.get_mpz_t(), key.q().get_mpz_t())}];
    }
    ASSERT_EQ(classes.size(), 4);
    for (const auto& [symbols, count] : classes) EXPECT_NEAR(count, 500, 130);  // 6.7 deviations.
    EXPECT_THAT(key.decrypt(zeros), testing::Each(0));
  }
}

// An answer modulo one prime would give that prime away.
TEST(Trapdoor, DecryptsModuloNAndNotModuloAPrime) {
  const PrivateKey key = PrivateKey::generate(512);
  Numbers plaintexts = {0, key.p(), key.q()};
  for (unsigned exponent = 250; exponent < 510; exponent += 5)
    plaintexts.push_back(twoTo(exponent));
  Numbers found;
  for (const Limbs& limbs : key.trapdoor().plaintexts(key.encrypt(plaintexts))) {
    found.push_back(toNumber(limbs));
  }
  EXPECT_EQ(found, plaintexts);
}

// The key holder can read a ciphertext's randomness, which is the ciphertext modulo N.
TEST(Packs, HaveFreshRandomnessAtEveryLength) {
  const PublicKey& key = testKey().publicKey();
  for (const size_t count : {1, 3, 20, 400}) {
    for (const port::Bound bound : {port::Bound::below(8), port::Bound::none()}) {
      const std::vector<Operand> operands(count, {key.unhidden(5), bound});
      std::set<mpz_class> seen = {1};
      for (int time = 0; time < 2; ++time) {
        for (const Pack& pack :
             maskAndPack(key, operands, std::bind_front(&PublicKey::freshZeros, &key)).packs) {
          EXPECT_TRUE(seen.insert(pack.ciphertext % key.modulus()).second) << count;
        }
      }
    }
  }
}

/// Numbers modulo N², among them the edge cases.
Numbers someCiphertexts(Dice& dice) {
  const mpz_class& n = testKey().publicKey().modulus();
  Numbers numbers = {1, n + 1, n * n - 1};
  while (numbers.size() < 40) numbers.push_back(dice.unit(n));
  return numbers;
}

TEST(Packs, AgreeWithGmpForEveryShape) {
  const PublicKey& key = testKey().publicKey();
  const mpz_class& square = key.modulusSquared();
  Dice dice(2);
  const Numbers pool = someCiphertexts(dice);
  for (const size_t count : {0, 1, 2, 9, 40}) {
    std::vector<std::vector<PackSlot>> packs(count);
    Numbers expected(count, 1);
    for (size_t index = 0; index < count; ++index) {
      unsigned shift = 0;
      for (int64_t slots = dice.roll(14); slots > 0; --slots) {
        const unsigned bits = dice.oneIn(2) ? 59 : dice.roll(4);
        const mpz_class& ciphertext = pool[dice.roll(pool.size())];
        packs[index].push_back({&ciphertext, bits});
        expected[index] = expected[index] * powerModulo(ciphertext, twoTo(shift), square) % square;
        shift += bits;
      }
    }
    EXPECT_EQ(key.pack(packs), expected);

    const Numbers fresh = key.freshPacks(packs);
    EXPECT_EQ(testKey().decrypt(fresh), testKey().decrypt(expected));
    std::set<mpz_class> zeros = {1};
    for (size_t index = 0; index < count; ++index) {
      zeros.insert(fresh[index] * powerModulo(expected[index], -1, square) % square);
    }
    EXPECT_EQ(zeros.size(), count + 1);
  }
}

TEST(WeightedSums, AgreeWithGmpForEveryShape) {
  const PublicKey& key = testKey().publicKey();
  const mpz_class& square = key.modulusSquared();
  Dice dice(3);
  const Numbers pool = someCiphertexts(dice);
  const std::array<unsigned, 8> weightBits = {0, 1, 2, 60, 60, 64, 65, key.bits()};
  for (const auto& [count, mostTerms] :
       {std::pair{0, 1}, {1, 2}, {1, 900}, {3, 300}, {50, 1}, {21, 16}}) {
    std::vector<std::vector<WeightedCiphertext>> sums(count);
    Numbers expected(count, 1);
    for (int index = 0; index < count; ++index) {
      for (int64_t terms = index == 0 ? mostTerms : dice.roll(mostTerms + 1); terms > 0; --terms) {
        const mpz_class weight = dice.below(twoTo(weightBits[dice.roll(weightBits.size())]));
        const mpz_class& ciphertext = pool[dice.roll(pool.size())];
        sums[index].push_back({&ciphertext, weight});
        expected[index] = expected[index] * powerModulo(ciphertext, weight, square) % square;
      }
    }
    EXPECT_EQ(key.weightedSums(sums), expected);
  }
}

TEST(Sums, AddPlaintexts) {
  const PrivateKey& key = testKey();
  EXPECT_EQ(
      key.decrypt(key.publicKey().add(key.encrypt(Numbers{1, -7}), key.encrypt(Numbers{2, 3}))),
      (Numbers{3, -4}));
}

TEST(Decryption, RefusesWhatIsNoCiphertext) {
  const PublicKey& publicKey = testKey().publicKey();
  for (const mpz_class& bad : Numbers{0, -1, testKey().p(), publicKey.modulusSquared() + 1}) {
    Numbers numbers(600, 1);
    numbers[555] = bad;
    EXPECT_THAT([&] { testKey().decrypt(numbers); }, throwsSaying<InputError>("not a ciphertext"));
  }
}

TEST(Encryption, FindsANumberThatIsNoUnitAtEveryPlace) {
  Dice dice(9);
  const PublicKey& key = testKey().publicKey();
  Numbers numbers;
  while (numbers.size() < 20) {
    numbers.push_back(dice.unit(key.modulus()));
    ASSERT_TRUE(key.areCiphertexts(numbers));
    for (size_t place = 0; place < numbers.size(); ++place) {
      Numbers damaged = numbers;
      damaged[place] = damaged[place] * testKey().q() % key.modulusSquared();
      ASSERT_FALSE(key.areCiphertexts(damaged)) << place << " of " << numbers.size();
    }
  }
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

/// Leaves the process too little address space for a thread's stack, and exits with status 3 if
/// `action` says so.
void runWithoutRoomForAThread(void (*action)()) {
  std::ignore = IdleWork([] { return false; });  // TBB takes its own memory first.
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlim_t bytes = pages * sysconf(_SC_PAGESIZE) + (rlim_t{3} << 20);
  const rlimit limit{bytes, bytes};
  setrlimit(RLIMIT_AS, &limit);
  try {
    action();
  } catch (const RunError& error) {
    std::fputs(error.what(), stderr);
    std::_Exit(3);
  }
}

TEST(ThreadsDeathTest, ThatCannotStartAreARunError) {
  if (threadCount() == 1) GTEST_SKIP() << "one core needs no threads";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(runWithoutRoomForAThread([] { parallelFor(100, [](size_t) {}); }),
              testing::ExitedWithCode(3), "a thread could not start");
  EXPECT_EXIT(runWithoutRoomForAThread([] { IdleWork([] { return false; }).resume(); }),
              testing::ExitedWithCode(3), "a thread could not start");
}

}  // namespace
}  // namespace secc::runtime
