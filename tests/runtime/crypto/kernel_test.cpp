#include <cstdlib>
#include <set>

#include "runtime/crypto/kernels/choice.h"
#include "runtime/crypto/kernels/vector_kernel.h"
#include "runtime/crypto/parallel.h"
#include "runtime/crypto/trapdoor.h"
#include "support/error.h"
#include "tests/runtime/fixtures.h"

namespace secc::runtime {
namespace {

/// The IFMA kernel's instructions in software, so that any processor tests its logic.
struct IfmaModel {
  using Vector [[gnu::vector_size(64)]] = Word;
  using Half [[gnu::vector_size(32)]] = Word;
  static constexpr unsigned kFactorBits = 52;
  static constexpr bool kSplitsProducts = true;
  static constexpr size_t kRows = 10;

  [[gnu::noinline]] static Vector addHalf(Vector sum, Vector a, Vector b, unsigned shift) {
    constexpr Word kMask = (Word{1} << kFactorBits) - 1;
    for (size_t lane = 0; lane < kMaxLanes; ++lane) {
      const __uint128_t product = static_cast<__uint128_t>(a[lane] & kMask) * (b[lane] & kMask);
      sum[lane] += static_cast<Word>(product >> shift) & kMask;
    }
    return sum;
  }
  static Vector addLow(Vector sum, Vector a, Vector b) { return addHalf(sum, a, b, 0); }
  static Vector addHigh(Vector sum, Vector a, Vector b) { return addHalf(sum, a, b, kFactorBits); }
  static Vector pick(Vector a, Vector b, Vector indices) {
    for (size_t lane = 0; lane < kMaxLanes; ++lane) {
      const Word index = indices[lane];
      indices[lane] = (index / kMaxLanes % 2 == 0 ? a : b)[index % kMaxLanes];
    }
    return indices;
  }
};

constexpr Kernel kIfmaModel = VectorKernel<IfmaModel>::named("ifma_model");

std::vector<const Kernel*> testedKernels() {
  std::vector<const Kernel*> kernels = availableKernels();
  kernels.push_back(&kIfmaModel);
  for (const Kernel* kernel : std::vector(kernels)) {
    if (kernel->narrow != nullptr) kernels.push_back(kernel->narrow);
  }
  return kernels;
}

using EachKernel = testing::TestWithParam<const Kernel*>;

/// The lengths of M that fill their words to the last bit, and the next: for few words, and
/// wherever the words get shorter.
std::set<unsigned> edgeLengths(const Kernel& kernel) {
  std::set<unsigned> lengths = {2, 64, 1024, kMaxRootBits};
  for (unsigned bits = 2; bits < kMaxRootBits; ++bits) {
    const unsigned wordBits = kernel.wordBits(bits);
    const bool isFull = (bits + kSpareBits) % wordBits == 0 && bits < 18 * wordBits;
    if (isFull || kernel.wordBits(bits + 1) != wordBits) lengths.insert({bits, bits + 1});
  }
  return lengths;
}

TEST_P(EachKernel, RaisesAsGmpDoes) {
  Dice dice(1);
  for (const unsigned bits : edgeLengths(*GetParam())) {
    const mpz_class random = twoTo(bits - 1) + 2 * dice.below(twoTo(bits - 2)) + 1;
    for (const mpz_class& root : Numbers{twoTo(bits) - 1, random}) {
      const mpz_class square = root * root;
      const LaneRing ring(*GetParam(), {SquareModulus(toLimbs(root))});
      const Numbers bases = {0,
                             1,
                             root,
                             square - 1,
                             square - root - 1,
                             dice.below(square),
                             dice.below(square * square),
                             twoTo(4 * bits + 128) - 1};
      for (size_t first = 0; first < bases.size(); first += ring.lanes()) {
        std::vector<Limbs> numbers;
        Power power{{}, {}, 30};
        for (size_t lane = 0; lane < ring.lanes(); ++lane) {
          numbers.push_back(toLimbs(bases[(first + lane) % bases.size()]));
          power.exponents.push_back(toLimbs(dice.below(twoTo(power.bits))));
        }
        power.base = ring.enter(numbers);
        const std::vector<Limbs> results = ring.leave(raise(ring, power), ring.lanes());
        for (size_t lane = 0; lane < ring.lanes(); ++lane) {
          ASSERT_EQ(toNumber(results[lane]),
                    powerModulo(toNumber(numbers[lane]), toNumber(power.exponents[lane]), square))
              << bits;
        }
      }
    }
  }
}

// Random words fill a column to a quarter, so they would never show an overflow.
TEST_P(EachKernel, HasRoomForTheLargestDigits) {
  const Kernel& kernel = *GetParam();
  for (const unsigned bits : edgeLengths(kernel)) {
    const mpz_class root = twoTo(bits) - 1;
    const mpz_class digit = 3 * twoTo(bits - 1) - 1;
    const LaneRing ring(kernel, {SquareModulus(toLimbs(root))});
    const unsigned wordBits = kernel.wordBits(bits);
    Residues x = ring.one();
    for (size_t index = 0; index < x.size(); ++index) {
      x[index] = bitsAt(toLimbs(digit), index / ring.lanes() % ring.words() * wordBits, wordBits);
    }
    const mpz_class value = toNumber(ring.leave(x, 1).front());
    Residues product = x;
    ring.multiply(product, x);
    ring.square(x);
    for (const Residues& result : {product, x}) {
      ASSERT_EQ(toNumber(ring.leave(result, 1).front()), value * value % (root * root)) << bits;
    }
  }
}

TEST_P(EachKernel, ServesAKeyWhosePrimesDifferInLength) {
  for (const auto& [pBits, qBits] : {std::pair{127, 127}, {20, 300}, {320, 191}}) {
    const mpz_class p = nextPrime(3 * twoTo(pBits - 1));
    const mpz_class q = nextPrime(7 * twoTo(qBits - 2));
    const mpz_class n = p * q;
    const Trapdoor trapdoor(p, q, *GetParam());
    const Numbers plaintexts = {0, 1, p, q, n - 1};
    const std::vector<Limbs> zeros = trapdoor.freshZeros(plaintexts.size());
    Numbers ciphertexts;
    for (size_t index = 0; index < zeros.size(); ++index) {
      EXPECT_EQ(powerModulo(toNumber(zeros[index]), (p - 1) * (q - 1), n * n), 1);
      ciphertexts.push_back(trapdoor.encrypt(toLimbs(plaintexts[index]), zeros[index]));
      EXPECT_EQ(ciphertexts.back(), (1 + n * plaintexts[index]) * toNumber(zeros[index]) % (n * n));
    }
    const std::vector<Limbs> results = trapdoor.plaintexts(ciphertexts);
    for (size_t index = 0; index < results.size(); ++index) {
      EXPECT_EQ(results[index], toLimbs(plaintexts[index], toLimbs(n).size()));
    }
  }
}

TEST_P(EachKernel, MakesRandomisersFromEveryBitOfEveryExponent) {
  Dice dice(4);
  const mpz_class root = twoTo(700) + 2 * dice.below(twoTo(699)) + 1;
  const mpz_class square = root * root;
  const Randomiser randomiser(*GetParam(), SquareModulus(toLimbs(root)));
  const std::vector<Limbs> bases = randomiser.draw(Randomiser::kBases);
  const size_t bits = randomiser.windowCount() * Randomiser::kWindowBits;
  EXPECT_GE(bits, 701 + 128);

  std::vector<Limbs> windows(GetParam()->lanes + 1);
  for (Limbs& lane : windows) lane = toLimbs(dice.below(twoTo(bits)));
  const std::vector<Limbs> results = randomiser.combineBases(windows);
  for (size_t lane = 0; lane < windows.size(); ++lane) {
    mpz_class expected = 1;
    for (size_t window = 0; window < randomiser.windowCount(); ++window) {
      const mpz_class digit =
          bitsAt(windows[lane], window * Randomiser::kWindowBits, Randomiser::kWindowBits);
      const mpz_class exponent = digit << window / bases.size() * Randomiser::kWindowBits;
      expected =
          expected * powerModulo(toNumber(bases[window % bases.size()]), exponent, square) % square;
    }
    EXPECT_EQ(toNumber(results[lane]), expected);
  }
}

INSTANTIATE_TEST_SUITE_P(Kernels, EachKernel, testing::ValuesIn(testedKernels()),
                         [](const auto& test) {
                           return test.param->name + ("_" + std::to_string(test.index));
                         });

TEST(Randomiser, IsUniformOnAToyGroupFromManyThreads) {
  constexpr int kPrime = 61;
  constexpr size_t kEach = 200;
  const Randomiser randomiser(chosenKernel(), SquareModulus(Limbs{kPrime}));
  std::vector<Limbs> draws((kPrime - 1) * kEach);
  parallelForSlices(draws.size(), 3, [&](Slice slice) {
    std::ranges::move(randomiser.draw(slice.size), slice.of(draws).begin());
  });
  EXPECT_TRUE(randomiser.hasBases());
  for (int unit = 1; unit < kPrime; ++unit) {
    const Limbs power = toLimbs(powerModulo(unit, kPrime, kPrime * kPrime));
    EXPECT_NEAR(std::ranges::count(draws, power), kEach, 100);  // 7 deviations.
  }
}

TEST(KernelChoice, FollowsTheEnvironment) {
  const std::string before = chosenKernel().name;
  for (const Kernel* kernel : availableKernels()) {
    setenv("SECC_KERNEL", kernel->name, 1);
    EXPECT_EQ(&chosenKernel(), kernel);
  }
  setenv("SECC_KERNEL", "abacus", 1);
  EXPECT_THAT(chosenKernel, throwsSaying<InputError>("SECC_KERNEL is `abacus`"));
  setenv("SECC_KERNEL", before.c_str(), 1);
}

TEST(FixedModulus, DividesAsGmpDoes) {
  Dice dice(5);
  const auto edgy = [&](unsigned bits) -> mpz_class {
    const mpz_class offset = dice.below(twoTo(dice.roll(bits)));
    return dice.oneIn(2) ? mpz_class(twoTo(bits) - 1 - offset) : twoTo(bits - 1) + offset;
  };
  for (int trial = 0; trial < 3000; ++trial) {
    const mpz_class modulus = edgy(64 * dice.roll(4) + (dice.oneIn(2) ? 1 : 1 + dice.roll(64)));
    const FixedModulus fixed(modulus);
    const mpz_class number = edgy(64 * (1 + dice.roll(2 * fixed.width() + 2)));
    const auto [quotient, remainder] = fixed.divide(toLimbs(number));
    ASSERT_EQ(toNumber(quotient), number / modulus);
    ASSERT_EQ(toNumber(remainder), number % modulus);
    const mpz_class wide = edgy(1 + dice.roll(2000));
    ASSERT_EQ(fixed.reduce(toLimbs(wide)), toLimbs(wide % modulus, fixed.width()));
  }
}

}  // namespace
}  // namespace secc::runtime
