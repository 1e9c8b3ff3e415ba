// Both kinds of cell, held to plain arithmetic.

#include "runtime/host/rehearsal.h"
#include "tests/runtime/host/test_host.h"
#include "tests/runtime/oracle/tapped_session.h"

namespace secc::runtime {
namespace {

/// Random records and sums on a few variables, and what they print.
class RandomRequests {
 public:
  RandomRequests(unsigned seed, unsigned ringBits) : dice_(seed), ringBits_(ringBits) {
    for (int index = 0; index < 6; ++index) {
      program_.read(cells_.emplace_back(program_.variable()));
      values_.push_back(dice_.oneIn(3) ? 0 : dice_.roll(200) - 100);
    }
    inputs = testKey().encrypt(values_);
    for (int step = 0; step < 25; ++step) addStep();
    const unsigned bits = std::min(ringBits, 64U);
    for (size_t index = 0; index < cells_.size(); ++index) {
      program_.output(cells_[index], {.bits = bits, .isPrivate = true});
      expected.push_back(values_[index]);
    }
    image = program_.exit();
  }

  Numbers inputs;
  Image image;
  Numbers expected;

 private:
  bool fits(const mpz_class& value) const {
    return bitLength(value) + 2 < std::min(ringBits_, port::kPlaintextBits);
  }

  /// Its bound is tight, loose, or none.
  void writeOperand(size_t index, bool isFirstField = false, Tag tag = {}) {
    const unsigned bits = bitLength(values_[index]) + (dice_.oneIn(3) ? dice_.roll(300) : 0);
    const port::Bound bound = dice_.oneIn(6) ? port::Bound::none() : port::Bound::below(bits);
    isFirstField ? program_.record(tag, bound.encode()) : program_.writeConstant(bound.encode());
    program_.write(cells_[index]);
  }

  void readInto(size_t index, const mpz_class& value) {
    program_.read(cells_[index]);
    values_[index] = value;
  }

  void addStep() {
    const size_t x = dice_.roll(cells_.size());
    const size_t y = dice_.roll(cells_.size());
    const size_t z = dice_.roll(cells_.size());
    const mpz_class a = values_[x];
    const mpz_class b = values_[y];
    const int64_t factor = dice_.oneIn(4) ? dice_.roll(uint64_t{1} << 40) : dice_.roll(256) - 128;
    const int64_t kind = dice_.roll(7);
    if (kind == 0 && fits(a * b)) {
      writeOperand(x, true, Tag::Product);
      writeOperand(y);
      readInto(z, a * b);
    } else if (kind == 1) {
      const int64_t positives = dice_.roll(3);
      program_.record(Tag::BoundedSelect, positives);
      program_.writeConstant(2 - positives);
      for (const size_t index : {x, y, x}) writeOperand(index);
      readInto(z, sgn(a) == (positives > 0 ? 1 : -1) ? b : 0);
      readInto(y, sgn(a) == (positives > 1 ? 1 : -1) ? a : 0);
    } else if (kind == 6) {
      program_.record(Tag::SelectNonZero, 1);
      for (const size_t index : {x, y}) writeOperand(index);
      readInto(z, a != 0 ? b : 0);
    } else if (kind == 2) {
      const auto field = [&] {
        return port::Field{unsigned(dice_.roll(12)), 1 + unsigned(dice_.roll(16))};
      };
      const std::array fields = {field(), field()};
      program_.record(Tag::Split, fields.size());
      writeOperand(x);
      for (const port::Field each : fields) program_.writeConstant(each.encode());
      readInto(y, unsignedValue(a >> fields[0].first, fields[0].width));
      readInto(z, unsignedValue(a >> fields[1].first, fields[1].width));
    } else if (kind == 3 && fits(a * factor)) {
      const int width = dice_.oneIn(2) ? 0 : (factor < 128 ? -8 : 40);
      program_.record(Tag::Scale, width);
      program_.write(cells_[x]);
      program_.writeConstant(factor);
      if (width != 0) program_.writeConstant(port::Bound::below(bitLength(a)).encode());
      readInto(z, a * factor);
    } else if (x != y && fits(abs(a) + abs(b))) {
      kind == 4 ? program_.add(cells_[x], cells_[y]) : program_.subtract(cells_[x], cells_[y]);
      values_[y] += kind == 4 ? a : mpz_class(-a);
    }
  }

  Dice dice_;
  unsigned ringBits_;
  CompiledProgram program_;
  std::vector<int64_t> cells_;
  Numbers values_;
};

std::array<uint64_t, 5> flat(const RunCounts& counts) {
  return {counts.gCalls, counts.signTests, counts.products, counts.splits, counts.roundTrips};
}

TEST(Cells, OfBothKindsGiveThePlainAnswerAndTheRehearsedCounts) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const unsigned ringBits = 32U << seed % 4;
    const RandomRequests random(seed, ringBits);
    for (const Cells cells : {Cells::Shares, Cells::Ciphertexts}) {
      Host host(random.inputs);
      host.manifest.protection = Protection::Oracle;
      host.manifest.ringBits = ringBits;
      host.options.cells = cells;
      const RunCounts counts = host.run(random.image, makeLocalOracle(testKey()).get());
      Numbers expected = random.expected;
      if (cells == Cells::Shares) {
        for (mpz_class& value : expected) value = unsignedValue(value, std::min(ringBits, 64U));
      }
      ASSERT_EQ(cells == Cells::Shares ? host.unsealed : testKey().decrypt(host.results), expected)
          << seed << " on " << cellsName(cells);
      Host standIn(random.inputs);
      ASSERT_EQ(flat(rehearse(random.image, host.manifest, standIn, cells, {}).counts),
                flat(counts))
          << seed << " on " << cellsName(cells);
    }
  }
}

// With a bound, the private value is split, once. Without one, each factor is.
TEST(Cells, ManyOpenFactorsOfOneValueTakeFewerBytesAndStayHidden) {
  const auto run = [](port::Bound bound, int64_t step) {
    CompiledProgram program;
    const int64_t x = program.variable();
    const int64_t product = program.variable();
    program.read(x);
    const int64_t factor = program.variable();
    Numbers expected;
    for (const int64_t width : {16, -16}) {
      const int64_t change = width < 0 ? -step : step;
      program.clear(factor);
      program.repeat(300, [&] {
        program.add(program.variable(change), factor);
        program.record(Tag::Scale, width);
        program.write(x);
        program.write(factor);
        program.writeConstant(bound.encode());
        program.read(product);
        program.output(product, {.bits = 64, .isPrivate = true});
      });
      for (int64_t index = 1; index <= 300; ++index)
        expected.push_back(unsignedValue(-32'767 * index * change, 64));
    }
    Host host(testKey().encrypt(Numbers{-32'767}));
    host.options.cells = Cells::Shares;
    host.manifest.ringBits = 64;
    TappedSession tapped(testKey());
    host.run(program.exit(), &tapped.session);
    EXPECT_EQ(host.unsealed, expected);
    std::vector<size_t> sizes;
    for (const auto& [kind, payload] : tapped.sent) sizes.push_back(payload.size());
    return std::pair(tapped.session.bytes(), sizes);
  };
  const auto bounded = run(port::Bound::below(15), 109);
  EXPECT_LT(bounded.first + 30'000, run(port::Bound::none(), 109).first);
  EXPECT_EQ(bounded, run(port::Bound::below(15), 0));
}

// The run fills several windows, and the slots are collected between them. A scratch cell held a
// share, and open work clears it for one value of the open input only.
TEST(Cells, OpenWorkDoesNotShowInWhichSlotsLive) {
  CompiledProgram program;
  const int64_t x = program.variable();
  const int64_t isKept = program.variable();
  const int64_t scratch = program.variable();
  const int64_t sum = program.variable();
  program.read(x);
  program.read(isKept);
  program.add(x, scratch);
  program.add(x, scratch);
  program.instruction(ProgramBuilder::kZero, isKept, program.here() + 6);
  program.clear(scratch);
  constexpr int64_t kSums = 9'000'000;
  program.repeat(kSums, [&] { program.subtract(x, sum); });
  program.output(sum);
  const Image image = program.exit();

  const auto linearStepsFor = [&](int open) {
    Host host(testKey().encrypt(Numbers{-3}));
    host.inputs.push_back({open, false});
    host.options.cells = Cells::Shares;
    host.manifest.ringBits = 32;
    TappedSession tapped(testKey());
    host.run(image, &tapped.session);
    EXPECT_EQ(host.unsealed, Numbers{3 * kSums});
    std::erase_if(tapped.sent, [](const auto& message) {
      return message.first != wire::Kind::Tape && message.first != wire::Kind::Compact;
    });
    EXPECT_THAT(tapped.sent, testing::Contains(testing::Key(wire::Kind::Compact)));
    return std::move(tapped.sent);
  };
  EXPECT_TRUE(linearStepsFor(0) == linearStepsFor(1));
}

}  // namespace
}  // namespace secc::runtime
