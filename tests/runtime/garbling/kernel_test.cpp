#include "runtime/garbling/kernels/kernel.h"

#include <cstring>

#include "runtime/garbling/transfer.h"
#include "tests/runtime/fixtures.h"

namespace secc::runtime {
namespace {

Labels randomLabels(size_t count) {
  Labels labels(count);
  for (Label& label : labels) label = {randomOffset().high, randomOffset().high};
  return labels;
}

class GateKernels : public testing::TestWithParam<const GateKernel*> {
 protected:
  /// Fills no vector exactly.
  static constexpr size_t kCount = 77;

  const GateKernel& kernel_ = *GetParam();
  const Label seed_ = randomOffset();
  const AesKey key_ = kernel_.expand(seed_);
  const Hasher hasher_{&key_, {1000, 7}};
  const Label offset_ = randomOffset();
};

INSTANTIATE_TEST_SUITE_P(Each, GateKernels, testing::ValuesIn(availableGateKernels()));

// The portable kernel's AES is OpenSSL's.
TEST_P(GateKernels, GiveTheBytesOfThePortableOne) {
  const Labels in = randomLabels(kColumns * kBlocksAtOnce);
  const auto everything = [&](const GateKernel& kernel) {
    std::vector<AesKey> keys;
    for (size_t leaf = 0; leaf < kTreeLeaves; ++leaf) keys.push_back(kernel.expand(in[leaf]));
    const Hasher hasher{keys.data(), {5, 6}};
    std::vector<Labels> out(6, Labels(in.size(), Label{}));
    kernel.hash(hasher, in.data(), offset_, kCount, out[0].data());
    kernel.garble(hasher, offset_, in.data(), &in[kCount], kCount,
                  reinterpret_cast<char*>(out[1].data()), out[2].data());
    kernel.expandTree(keys.data(), {0, 9}, 2 * kBlocksAtOnce, out[3].data(), out[4].data());
    out[5][0] = kernel.innerProduct(in.data(), &in[kCount], 3 * kBlocksAtOnce);
    return out;
  };
  EXPECT_TRUE(everything(kernel_) == everything(kPortableGateKernel));
}

// Each copy has a tweak of its own, or two values would get one pad.
TEST_P(GateKernels, HashCopiesAsIfTheyWereWrittenOut) {
  const Labels in = randomLabels(5);
  for (const size_t copies : {2, 3, 4, 21}) {
    Labels expected;
    for (const Label label : in) expected.insert(expected.end(), copies, label);
    kernel_.hash(hasher_, expected.data(), offset_, expected.size(), expected.data());
    Labels out(expected.size() + kBlocksAtOnce);
    kernel_.hashCopies(hasher_, in.data(), offset_, in.size(), copies, out.data());
    out.resize(expected.size());
    EXPECT_TRUE(out == expected) << copies;
  }
}

TEST_P(GateKernels, GarbleAndEvaluateAnAnd) {
  const Labels a = randomLabels(kCount);
  const Labels b = randomLabels(kCount);
  Labels zeros(kCount);
  std::string table(kCount * kAndGateBytes, '\0');
  kernel_.garble(hasher_, offset_, a.data(), b.data(), kCount, table.data(), zeros.data());
  for (unsigned bits = 0; bits < 4; ++bits) {
    Labels x = a;
    Labels y = b;
    for (Label& wire : x) wire = wire ^ offset_.times(bits & 1);
    for (Label& wire : y) wire = wire ^ offset_.times(bits >> 1);
    kernel_.evaluate(hasher_, {}, x.data(), y.data(), kCount, table.data(), x.data());
    for (size_t at = 0; at < kCount; ++at) {
      ASSERT_TRUE(x[at] == (zeros[at] ^ offset_.times(bits == 3 ? 1 : 0))) << at;
    }
  }
}

// The portable kernel garbles. The lanes fill no step, one vector, and several steps but not whole.
TEST_P(GateKernels, RippleThroughADifferenceAndATest) {
  constexpr size_t kBits = 70;
  const AesKey portableKey = kPortableGateKernel.expand(seed_);
  for (const size_t lanes : {1, 5, 19}) {
    for (const bool isTest : {false, true}) {
      const Labels zeros = randomLabels(lanes * kBits);
      const Labels numbers = randomLabels(2 * lanes);
      const auto zOf = [&](size_t lane) { return numbers[lane]; };
      const auto rOf = [&](size_t lane) { return numbers[lane % 2 == 0 ? lane : lanes + lane]; };
      std::vector<uint64_t> z(2 * lanes);
      Labels r = zeros;
      for (size_t at = 0; at < r.size(); ++at) {
        r[at] = r[at] ^ offset_.times(rOf(at / kBits).bit(at % kBits));
        z[at / kBits] = zOf(at / kBits).low;
        z[lanes + at / kBits] = zOf(at / kBits).high;
      }
      const size_t outputs = isTest ? 1 : kBits;
      Labels garbled(lanes * outputs);
      Labels found(lanes * outputs);
      Ripple job{lanes, kBits, zeros.data(), z.data(), isTest, {}, kBits - outputs, garbled.data()};
      std::string table(lanes * (kBits - 1) * kAndGateBytes, '\0');
      std::string own = table;
      kernel_.garbleRipple(hasher_, offset_, job, own.data());
      kPortableGateKernel.garbleRipple({&portableKey, hasher_.tweak}, offset_, job, table.data());
      ASSERT_TRUE(own == table);
      job.r = r.data();
      job.out = found.data();
      kernel_.evaluateRipple(hasher_, {}, job, table.data());
      for (size_t at = 0; at < found.size(); ++at) {
        const __uint128_t difference = std::bit_cast<__uint128_t>(zOf(at / outputs)) -
                                       std::bit_cast<__uint128_t>(rOf(at / outputs));
        const uint64_t bit = isTest ? at % 2 : difference >> at % kBits & 1;
        ASSERT_TRUE(found[at] == (garbled[at] ^ offset_.times(bit))) << lanes << " " << at;
      }
    }
  }
}

TEST_P(GateKernels, Transpose) {
  constexpr size_t kBlocks = 2 * kBlocksAtOnce;
  const Labels columns = randomLabels(kColumns * kBlocks);
  Labels rows(columns.size());
  kernel_.transpose(columns.data(), kBlocks, rows.data());
  for (size_t row = 0; row < rows.size(); ++row) {
    for (unsigned column = 0; column < kColumns; ++column) {
      ASSERT_EQ(rows[row].bit(column),
                columns[column * kBlocks + row / kColumns].bit(row % kColumns));
    }
  }
}

// t^127·t = t^7 + t^2 + t + 1, and t^127·t^127 = t^127 + t^126 + t^12 + t^6 + t^5 + t^2 + t + 1.
TEST_P(GateKernels, MultiplyInTheField) {
  const auto times = [&](Label a, Label b) {
    const std::array<Label, kBlocksAtOnce> x = {{{}, a}};
    const std::array<Label, kBlocksAtOnce> y = {{{}, b}};
    return kernel_.innerProduct(x.data(), y.data(), kBlocksAtOnce);
  };
  constexpr Label kTop{0, uint64_t{1} << 63};
  EXPECT_TRUE(times(kTop, {2, 0}) == (Label{0x87, 0}));
  EXPECT_TRUE(times(kTop, kTop) == (Label{0x1067, uint64_t{3} << 62}));
}

}  // namespace
}  // namespace secc::runtime
