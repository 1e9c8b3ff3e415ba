#include "runtime/host/run_program.h"

#include <deque>

#include "runtime/host/rehearsal.h"
#include "tests/runtime/host/test_host.h"
#include "tests/runtime/machine/plain_machine.h"

namespace secc::runtime {
namespace {

struct FakeOracle : Oracle {
  Session& session() override { throw RunError("this oracle has no shares"); }
  uint64_t bytes() const override { return 0; }
};

/// Answers that depend on the request and the position alone, so that two runs can be compared
/// number by number however they batch their requests.
struct ScramblingOracle final : FakeOracle {
  Numbers answer(const Batch& batch) override {
    Numbers answers;
    for (const Request& request : batch.requests) {
      const auto& [tested, sides] = std::get<Selection>(request);
      const mpz_class& x = batch.operands[tested].ciphertext;
      int position = 2;
      for (const std::vector<uint32_t>& side : sides) {
        for (const uint32_t y : side) {
          answers.emplace_back((x * ++position + batch.operands[y].ciphertext) % (n() * n()));
        }
        position += 100;
      }
    }
    batchSizes.push_back(answers.size());
    return answers;
  }

  std::vector<size_t> batchSizes;
};

/// The same port for the plain machine, one request at a time.
struct PlainHost final : Port {
  explicit PlainHost(const Numbers& inputs) : items(inputs.begin(), inputs.end()) {}

  Value read() override {
    const mpz_class x = items.front();
    items.pop_front();
    return modulus.fromX(x);
  }

  void write(const Value& value) override {
    record.push_back(modulus.x(value));
    if (record.size() < 3) return;
    if (field(0) == static_cast<int64_t>(Tag::Value)) {
      results.push_back(record[2]);
    } else if (std::ssize(record) == 4 + field(1) + field(2)) {
      Batch batch;
      Selection selection;
      for (const mpz_class& x : std::span(record).subspan(3)) {
        const int64_t index = std::ssize(batch.operands);
        if (index != 0) selection.values[index > field(1) ? 1 : 0].push_back(index);
        batch.operands.push_back({x, {}});
      }
      batch.requests = {selection};
      const Numbers answers = ScramblingOracle().answer(batch);
      items.insert(items.begin(), answers.begin(), answers.end());
    } else {
      return;
    }
    record.clear();
  }

  void echo() override {}
  int64_t field(size_t index) const { return mpz_class(record[index] / n()).get_si(); }

  Modulus modulus{n()};
  std::deque<mpz_class> items;
  Numbers record;
  Numbers results;
};

Image randomProgram(Dice& dice, size_t inputCount, int64_t passes, bool jumpsOnCiphertexts) {
  CompiledProgram program;
  std::vector<int64_t> variables;
  for (size_t index = 0; index < inputCount; ++index) {
    variables.push_back(program.variable());
    program.read(variables.back());
    variables.push_back(program.variable(dice.roll(9) - 4));
  }
  const auto any = [&] { return variables[dice.roll(variables.size())]; };
  program.repeat(passes, [&] {
    for (int statement = 0; statement < 60; ++statement) {
      const int64_t x = any();
      const int64_t y = any();
      const int64_t kind = dice.roll(20);
      if (kind == 0) {
        program.output(x);
      } else if (kind < 3) {
        program.select(any(), {x, y}, dice.roll(3));
      } else if (kind == 3 && jumpsOnCiphertexts) {
        program.instruction(x, y, program.here() + 6);
        program.subtract(y, x);
      } else if (kind < 12) {
        program.subtract(x, y);
      } else {
        program.add(kind < 15 ? y : x, y);
      }
    }
  });
  for (const int64_t variable : variables) program.output(variable);
  return program.exit();
}

TEST(RunProgram, AgreesWithThePlainMachineOnRandomPrograms) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    Dice dice(seed);
    Numbers inputs(1 + dice.roll(30));
    for (mpz_class& input : inputs) input = dice.unit(n());
    // The first is long enough to fill the window.
    const Image image = randomProgram(dice, inputs.size(), seed == 0 ? 2000 : 3, seed % 2 == 1);

    PlainMachine plain(image);
    PlainHost expected(inputs);
    plain.run(expected, UINT64_MAX);
    for (const Protection protection : {Protection::Oracle, Protection::Embedded}) {
      Host host(inputs);
      host.manifest.protection = protection;
      ScramblingOracle oracle;
      const RunCounts counts = host.run(image, &oracle);
      ASSERT_EQ(host.results, expected.results) << "seed " << seed;
      ASSERT_EQ(counts.instructions.total(), plain.counts.total()) << "seed " << seed;
    }
  }
}

/// Sums the values whose key is the query: y − G(d, y) − G(−d, y) for each pair.
Image retrieval(int64_t pairs) {
  CompiledProgram program;
  const int64_t query = program.variable();
  const int64_t key = program.variable();
  const int64_t value = program.variable();
  const int64_t copy = program.variable();
  const int64_t sum = program.variable();
  program.read(query);
  program.repeat(pairs, [&] {
    program.read(key);
    program.read(value);
    program.subtract(query, key);
    program.clear(copy);
    program.add(value, copy);
    program.add(value, sum);
    program.select(key, {value, copy}, 1);
    program.subtract(value, sum);
    program.subtract(copy, sum);
  });
  program.output(sum);
  return program.exit();
}

Numbers encryptedTable(int64_t pairs, int64_t query) {
  Numbers plaintexts = {query};
  for (int64_t key = 0; key < pairs; ++key) plaintexts.insert(plaintexts.end(), {key, -3 * key});
  return testKey().encrypt(plaintexts);
}

TEST(RunProgram, SendsIndependentRequestsInOneRoundTrip) {
  Host host(encryptedTable(1000, 777));
  const RunCounts counts = host.run(retrieval(1000), makeLocalOracle(testKey()).get());
  EXPECT_EQ(testKey().decrypt(host.results), Numbers{-3 * 777});
  EXPECT_EQ(counts.gCalls, 2000);
  EXPECT_EQ(counts.signTests, 1000);
  EXPECT_EQ(counts.roundTrips, 1);
}

TEST(RunProgram, AsksForTheTotalOfAnswersThatFlowOnlyIntoOneSum) {
  struct Spy final : FakeOracle {
    Numbers answer(const Batch& batch) override { return real->answer(batch); }
    std::vector<Residue> answerInRing(const ResidueRing& ring, RingBatch batch) override {
      totalOf = batch.totalOf;
      return Oracle::answerInRing(ring, std::move(batch));
    }

    std::unique_ptr<Oracle> real = makeLocalOracle(testKey());
    std::vector<uint32_t> totalOf;
  } spy;
  Host host(encryptedTable(3, 1));
  host.run(retrieval(3), &spy);
  EXPECT_EQ(testKey().decrypt(host.results), Numbers{-3});
  // The last two are still in the program's variables.
  EXPECT_THAT(spy.totalOf, testing::ElementsAre(0, 0, 0, 0, 1, 2));
}

TEST(RunProgram, HasABoundedScheduleThatIgnoresPrivateData) {
  const auto schedule = [](int64_t query) {
    Host host(encryptedTable(5000, query));
    ScramblingOracle oracle;
    host.run(retrieval(5000), &oracle);
    return oracle.batchSizes;
  };
  EXPECT_THAT(schedule(0), testing::ElementsAre(8192, 1808));
  EXPECT_THAT(schedule(-99), testing::ElementsAre(8192, 1808));
}

TEST(RunProgram, ARehearsalCountsWhatTheRunDoes) {
  Host host(encryptedTable(5000, 0));
  const RunCounts counts =
      rehearse(retrieval(5000), {}, host, Cells::Ciphertexts, std::nullopt).counts;
  EXPECT_EQ(counts.gCalls, 10000);
  EXPECT_EQ(counts.roundTrips, 2);
}

/// Prints x0·x1 − x1·x2 + x2·x2 + …, on `count` inputs and one more, and then twice the last
/// product.
Image alternatingProducts(int64_t count) {
  CompiledProgram program;
  std::vector<int64_t> inputs;
  while (std::ssize(inputs) <= count) program.read(inputs.emplace_back(program.variable()));
  const int64_t bound = program.variable(port::Bound::below(16).encode());
  const int64_t product = program.variable();
  const int64_t sum = program.variable();
  for (int64_t index = 0; index < count; ++index) {
    program.record(Tag::Product, port::Bound::below(16).encode());
    for (const int64_t cell : {inputs[index], bound, inputs[index + 1]}) program.write(cell);
    program.read(product);
    index % 2 == 0 ? program.add(product, sum) : program.subtract(product, sum);
  }
  program.output(sum);
  program.add(product, product);
  program.output(product);
  return program.exit();
}

TEST(RunProgram, MasksEachFactorOnceAndAsksForASumOfProducts) {
  struct Spy final : FakeOracle {
    Numbers answer(const Batch& batch) override {
      sizes = {batch.operands.size(), batch.requests.size()};
      return real->answer(batch);
    }

    std::unique_ptr<Oracle> real = makeLocalOracle(testKey());
    std::vector<size_t> sizes;
  } spy;
  Host host(testKey().encrypt(Numbers{2, -3, 5, 7, -11, 13}));
  const RunCounts counts = host.run(alternatingProducts(5), &spy);
  EXPECT_EQ(testKey().decrypt(host.results), (Numbers{-6 + 15 + 35 + 77 - 143, -286}));
  EXPECT_THAT(spy.sizes, testing::ElementsAre(6, 2));
  EXPECT_EQ(counts.products, 5);
  EXPECT_EQ(counts.roundTrips, 1);
}

TEST(RunProgram, DeliversRecordsInOrder) {
  CompiledProgram program;
  const int64_t secret = program.variable();
  const int64_t known = program.variable();
  program.read(secret);
  program.read(known);
  program.record(Tag::Print, 4);
  program.subtract(known, secret);
  program.output(secret);
  program.output(known, kOpen);
  program.record(Tag::PrivateFault, 2);
  program.write(known);
  program.record(Tag::Fault, 9);

  Host host(testKey().encrypt(Numbers{1}));
  host.options.tellsEachFault = true;
  host.inputs.push_back({-twoTo(63), false});
  host.run(program.finish());
  EXPECT_EQ(host.log, "print 4, private, -9223372036854775808, maybe 2, fault 9");
  EXPECT_EQ(testKey().decrypt(host.results), (Numbers{twoTo(63) + 1, -twoTo(63)}));
}

TEST(RunProgram, DeliversEarlierRecordsAtTheStepLimit) {
  CompiledProgram program;
  program.output(program.ciphertext(2));
  program.instruction(ProgramBuilder::kZero, ProgramBuilder::kZero, program.here());
  Host host;
  host.options.maxSteps = 100;
  EXPECT_THAT([&] { host.run(program.exit()); }, throwsSaying<RunError>("100 steps"));
  EXPECT_EQ(host.results, Numbers{2});
}

TEST(RunProgram, ReadsTheCountersOfAnEmbeddedG) {
  CompiledProgram program;
  Host host;
  host.manifest.protection = Protection::Embedded;
  host.manifest.gCallCounter = program.variable(48);
  host.manifest.signTestCounter = program.variable(32);
  const RunCounts counts = host.run(program.exit());
  EXPECT_EQ(counts.gCalls, 48);
  EXPECT_EQ(counts.signTests, 32);
}

TEST(RunProgram, RefusesAnInputThatIsOutOfRange) {
  for (const mpz_class& bad : Numbers{0, -5, n() * n(), n() * n() + 1}) {
    Host host({2, 3, bad});
    ScramblingOracle oracle;
    EXPECT_THAT([&] { host.run(retrieval(1), &oracle); },
                throwsSaying<InputError>("not a ciphertext"));
    EXPECT_THAT(oracle.batchSizes, testing::IsEmpty());
  }
}

TEST(RunProgram, SaysWhatIsMissing) {
  EXPECT_THAT([] { Host({2, 3, 4}).run(retrieval(1)); }, throwsSaying<RunError>("needs an oracle"));
  EXPECT_THAT([] { Host({2}).run(retrieval(1)); }, throwsSaying<RunError>("more inputs"));
}

TEST(RunProgram, RefusesAnImageThatBreaksTheProtocol) {
  const std::vector<std::pair<std::vector<int64_t>, std::string>> cases = {
      {{}, "without an exit status"},       {{77}, "unknown tag 77"},
      {{1, -1, 0}, "-1 answers"},           {{1, 1, 0, 5, 5, 6}, "answers unread"},
      {{6, 0, 2}, "after its last record"},
  };
  for (const auto& [words, message] : cases) {
    CompiledProgram program;
    for (const int64_t word : words) program.writeConstant(word);
    ScramblingOracle oracle;
    EXPECT_THAT([&] { Host().run(program.finish(), &oracle); }, throwsSaying<RunError>(message));
  }

  CompiledProgram program;
  program.output(program.ciphertext(2), kOpen);
  EXPECT_THAT([&] { Host().run(program.exit()); }, throwsSaying<RunError>("open number is due"));
}

}  // namespace
}  // namespace secc::runtime
