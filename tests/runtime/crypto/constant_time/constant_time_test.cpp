// Runs under Valgrind, with the primes and all randomness marked as undefined memory. Valgrind
// then reports each branch and each address that depends on them. The method is libsecp256k1's.

#include <gtest/gtest.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

#include <array>

#include "runtime/crypto/declassify.h"
#include "runtime/crypto/trapdoor.h"

/// Takes the place of the C library's.
extern "C" ssize_t getrandom(void* bytes, size_t count, unsigned flags) {
  const ssize_t filled = syscall(SYS_getrandom, bytes, count, flags);
  VALGRIND_MAKE_MEM_UNDEFINED(bytes, count);
  return filled;
}

namespace secc::runtime {
namespace {

mpz_class primeAfter(mpz_class number) {
  mpz_nextprime(number.get_mpz_t(), number.get_mpz_t());
  return number;
}

mpz_class secret(mpz_class number) {
  VALGRIND_MAKE_MEM_UNDEFINED(mpz_limbs_read(number.get_mpz_t()),
                              mpz_size(number.get_mpz_t()) * sizeof(mp_limb_t));
  return number;
}

/// Whether Valgrind has followed a secret this far. If not, its silence would prove nothing.
bool isSecret(const mp_limb_t& limb) {
  mp_limb_t undefinedBits = 0;
  return VALGRIND_GET_VBITS(&limb, &undefinedBits, sizeof limb) == 1 && undefinedBits != 0;
}

class ConstantTime : public testing::TestWithParam<const Kernel*> {
 protected:
  void SetUp() override {
    ASSERT_TRUE(RUNNING_ON_VALGRIND);
    onDeclassify = [](std::span<const std::byte> bytes) {
      VALGRIND_MAKE_MEM_DEFINED(bytes.data(), bytes.size());
    };
    leaksBefore_ = VALGRIND_COUNT_ERRORS;
  }

  unsigned leaks() const { return VALGRIND_COUNT_ERRORS - leaksBefore_; }
  Trapdoor trapdoor() const { return {secret(p_), secret(q_), *GetParam()}; }

  // Of unlike widths, one of them whole limbs.
  const mpz_class p_ = primeAfter((mpz_class(5) << 317) + 12345);
  const mpz_class q_ = primeAfter((mpz_class(7) << 230) + 67890);
  const mpz_class n_ = p_ * q_;
  const std::array<mpz_class, 3> ciphertexts_ = {1 + 5 * n_, n_* n_ - 2, 1};
  unsigned leaksBefore_ = 0;
};

TEST_P(ConstantTime, TheKeyHolderDecryptsAndAnswers) {
  const Trapdoor key = trapdoor();
  const std::vector<Limbs> plaintexts = key.plaintexts(ciphertexts_);  // The last goes narrow.
  const SecretSign sign = key.signs(ciphertexts_).front();
  const Limbs zero = key.freshZeros(1).front();
  EXPECT_TRUE(isSecret(plaintexts[0][0]) && isSecret(zero[0]));
  EXPECT_TRUE(isSecret(sign.isPositive) && isSecret(sign.isNegative));

  const std::array answers = {key.select(sign.isPositive, ciphertexts_[0], zero),
                              key.encrypt(plaintexts[0], zero)};
  for (const Limbs& plaintext : key.plaintexts(answers)) EXPECT_EQ(publish(plaintext), 5);
  EXPECT_EQ(leaks(), 0);
}

TEST_P(ConstantTime, RandomisersComeFromPowersAndThenFromTables) {
  // Short, as Valgrind is slow. For a public modulus the code is the same.
  const Randomiser randomiser(*GetParam(), SquareModulus(toLimbs(secret(q_))));
  EXPECT_TRUE(isSecret(randomiser.draw(Randomiser::kBases).back()[0]));
  ASSERT_TRUE(randomiser.hasBases());
  EXPECT_TRUE(isSecret(randomiser.draw(5).back()[0]));
  EXPECT_EQ(leaks(), 0);
}

// Valgrind's complaints about the next test are expected.
TEST_P(ConstantTime, APlantedLeakIsFound) {
  const SecretSign sign = trapdoor().signs(ciphertexts_).front();
  ASSERT_EQ(leaks(), 0);
  if (sign.isPositive == 1) getpid();
  EXPECT_EQ(leaks(), 1);

  static std::array<volatile int, 2> table;
  table[sign.isNegative] = 1;
  EXPECT_EQ(leaks(), 2);
}

INSTANTIATE_TEST_SUITE_P(Kernels, ConstantTime, testing::ValuesIn(availableKernels()),
                         [](const auto& test) { return test.param->name; });

}  // namespace
}  // namespace secc::runtime
