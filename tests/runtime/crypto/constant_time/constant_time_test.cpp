// Runs under Valgrind, with the primes and all randomness marked as undefined memory. Valgrind
// then reports each branch and each address that depends on them. The method is libsecp256k1's.

#include <gtest/gtest.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

#include <array>

#include "runtime/crypto/declassify.h"
#include "runtime/crypto/random.h"
#include "runtime/crypto/trapdoor.h"
#include "runtime/garbling/circuits.h"
#include "tests/runtime/garbling/parties.h"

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

void beginChecks() {
  ASSERT_TRUE(RUNNING_ON_VALGRIND);
  onDeclassify = [](std::span<const std::byte> bytes) {
    VALGRIND_MAKE_MEM_DEFINED(bytes.data(), bytes.size());
  };
}

class ConstantTime : public testing::TestWithParam<const Kernel*> {
 protected:
  void SetUp() override {
    beginChecks();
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
  const Limbs zero = key.freshZeros(1).front();
  EXPECT_TRUE(isSecret(plaintexts[0][0]) && isSecret(zero[0]));

  const std::array answers = {
      key.encrypt(choose(plaintexts[0][0] & 1, plaintexts[0], plaintexts[2]), zero),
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
  const mp_limb_t bit = trapdoor().plaintexts(ciphertexts_)[0][0] & 1;
  ASSERT_EQ(leaks(), 0);
  if (bit == 1) getpid();
  EXPECT_EQ(leaks(), 1);

  static std::array<volatile int, 2> table;
  table[bit] = 1;
  EXPECT_EQ(leaks(), 2);
}

// All labels, seeds and choices come from the system's randomness. What is sent is no secret.
TEST(ConstantTimeGates, TransfersGarblingAndProducts) {
  beginChecks();
  const unsigned before = VALGRIND_COUNT_ERRORS;
  const Parties parties(randomOffset(), [](std::string& message) {
    VALGRIND_MAKE_MEM_DEFINED(message.data(), message.size());
  });
  constexpr unsigned kBits = 8;
  constexpr size_t kLanes = 24;
  const auto secretBits = [] {
    BitString bits;
    bits.append(randomLimbs(kBits * kLanes / GMP_NUMB_BITS), kBits * kLanes);
    return bits;
  };
  uint64_t number = 0;
  for (const Circuit& circuit :
       {Circuit{Circuit::Kind::Xor, kBits}, Circuit{Circuit::Kind::Bits, kBits},
        Circuit{Circuit::Kind::NonZero, kBits},
        Circuit{Circuit::Kind::Sign, kBits, true, true, true},
        Circuit{.kind = Circuit::Kind::Range, .inputBits = kBits, .rangeBits = 3}}) {
    const auto [zeros, chosen] = parties.transfer(++number, secretBits());
    std::string table(
        kLanes * (circuit.andGates() * kAndGateBytes + circuit.outputBits() * sizeof(mp_limb_t)),
        '\0');
    const auto play = [&](Gates gates, const Labels& wires) {
      const Labels outputs = circuit.run(gates, wires, secretBits(), 0);
      Limbs values = randomLimbs(kLanes);
      gates.multiply<uint64_t>(outputs, {circuit.outputBits(), true}, values);
      EXPECT_TRUE(gates.isTableUsedUp() && isSecret(outputs.back().low) && isSecret(values.back()));
    };
    play(parties.sender.garbler(number, table), zeros);
    play(parties.receiver.evaluator(number, table), chosen);
  }
  EXPECT_EQ(VALGRIND_COUNT_ERRORS, before);
}

INSTANTIATE_TEST_SUITE_P(Kernels, ConstantTime, testing::ValuesIn(availableKernels()),
                         [](const auto& test) { return test.param->name; });

}  // namespace
}  // namespace secc::runtime
