#include "runtime/machine/machine.h"

#include <algorithm>

#include "runtime/crypto/residue_ring.h"
#include "tests/runtime/fixtures.h"
#include "tests/runtime/machine/plain_machine.h"

namespace secc::runtime {
namespace {

/// Reads its inputs round and round, and notes all that happens.
class TextPort final : public Port {
 public:
  explicit TextPort(Modulus modulus, std::vector<Value> inputs = {Value()})
      : modulus_(std::move(modulus)), inputs_(std::move(inputs)) {}

  Value read() override { return inputs_[reads_++ % inputs_.size()]; }
  void write(const Value& value) override { text += modulus_.format(value) + ' '; }
  void echo() override { text += "echo "; }

  std::string text;

 private:
  Modulus modulus_;
  std::vector<Value> inputs_;
  size_t reads_ = 0;
};

std::string outputOf(const Image& image, const MachineOptions& options = {}) {
  TextPort port(image.header.modulus);
  Machine(image, options).run(port);
  return port.text;
}

std::string outputOf(const std::string& text, const MachineOptions& options = {}) {
  return outputOf(readImage(text, "test.sce"), options);
}

TEST(Machine, AlwaysJumpsAfterInputOrOutput) {
  EXPECT_EQ(outputOf("9 -1 6  9 -1 -1  10 -1 -1  1 2"), "1 2 ");
  EXPECT_EQ(outputOf("-1 -1 -1"), "echo ");
}

TEST(Machine, FetchesCAfterTheStore) {
  // The first instruction turns its own C from 0 into -1.
  EXPECT_EQ(outputOf("6 2 0  6 -1 -1  1 0"), "");
}

TEST(Machine, KeepsAnOversizedLiteralUntilArithmeticTouchesIt) {
  EXPECT_EQ(outputOf("#pragma N=143\n9 -1 3  10 9 6  9 -1 -1  150 0"), "150 7 ");
}

TEST(Machine, StartsAtTheEntryOrElseAtTheFirstCellListed) {
  const std::string cells = "5.1:3 -1 -1  0:4 -1 -1  7 8";
  EXPECT_EQ(outputOf("#pragma N=143\n" + cells), "7 ");
  EXPECT_EQ(outputOf("#pragma N=143 entry=0\n" + cells), "8 ");
}

TEST(Machine, NamesTheCauseAndThePlaceOfAFault) {
  EXPECT_THAT([] { outputOf("6 6 3  6 99 -1  0"); },
              throwsSaying<RunError>("no cell at address `99`, in the instruction at `3`"));
  EXPECT_THAT([] { outputOf("3 4 -1  1.1 1.2"); }, throwsSaying<RunError>("same tag"));
  EXPECT_THAT([] { outputOf("9 10 3  10 9 6  11 11 0  1 1 0"); },
              throwsSaying<RunError>("limit of 4096 bits"));
}

TEST(Machine, AllowsExactlyTheStepLimit) {
  MachineOptions options;
  options.maxSteps = 2;
  EXPECT_NO_THROW(outputOf("6 6 3  6 6 -1  0", options));
  options.maxSteps = 1;
  EXPECT_THAT([&] { outputOf("6 6 3  6 6 -1  0", options); }, throwsSaying<RunError>("1 steps"));
}

TEST(Machine, ReportsProgressAndStopsWhenCancelled) {
  std::atomic<bool> cancel = false;
  MachineOptions options;
  options.cancel = &cancel;
  options.progress = [&](uint64_t steps) { cancel = steps > 0; };
  EXPECT_THAT([&] { outputOf("3 3 0  0 0", options); }, throwsSaying<RunError>("interrupted"));
}

TEST(Machine, GrowsItsMemoryUpToTheLimit) {
  MachineOptions options;
  options.growMemory = true;
  const auto storeAndPrint = [&](uint64_t address) {
    const std::string cell = std::to_string(address);
    return outputOf("6 " + cell + " 3  " + cell + " -1 -1  5", options);
  };
  EXPECT_EQ(storeAndPrint(7), "-5 ");
  EXPECT_EQ(storeAndPrint(kMaxMemoryCells - 1), "-5 ");
  EXPECT_THAT([&] { storeAndPrint(kMaxMemoryCells); }, throwsSaying<RunError>("exceeds the limit"));
}

/// Emits code for a new variable that holds x^exponent.
int64_t raise(ProgramBuilder& program, int64_t x, const mpz_class& exponent) {
  const int64_t power = program.variable();
  for (size_t bit = mpz_sizeinbase(exponent.get_mpz_t(), 2); bit-- > 0;) {
    program.add(power, power);
    if (mpz_tstbit(exponent.get_mpz_t(), bit) != 0) program.add(x, power);
  }
  return power;
}

TEST(Machine, SeesThatACiphertextHasComeOutOpen) {
  const mpz_class& n = testKey().publicKey().modulus();
  const Numbers inputs = testKey().encrypt(Numbers{50, 8});
  const mpz_class phi = (testKey().p() - 1) * (testKey().q() - 1);

  ProgramBuilder program(n);
  const int64_t x = program.ciphertext(inputs[0]);
  program.subtract(program.ciphertext(inputs[1]), x);
  program.write(raise(program, x, phi * powerModulo(phi, -1, n)));
  EXPECT_EQ(outputOf(program.finish()), "42 ");
}

/// The worked examples of the Cryptoleq paper. Their moduli leave too few addresses for a whole
/// program, so each instruction is an image of its own.
class PaperMachine {
 public:
  PaperMachine(int n, int k) : modulus_(n), k_(k) {}

  mpz_class encrypt(int m, int r) const {
    return add(raise(r, modulus_.n()), 1 + modulus_.n() * (k_ * m % modulus_.n()));
  }

  mpz_class raise(const mpz_class& x, const mpz_class& exponent) const {
    mpz_class power = 1;
    for (int step = 0; step < exponent; ++step) power = add(power, x);
    return power;
  }

  bool isLeq(const mpz_class& x) const { return execute(1, x).jumped; }

  mpz_class g(const mpz_class& x, const mpz_class& y, int exponent, int r) const {
    return add(isLeq(raise(x, exponent)) ? 1 : y, encrypt(0, r));
  }

 private:
  struct Result {
    mpz_class difference;
    bool jumped;
  };

  /// b - a, followed by an echo unless the instruction jumps.
  Result execute(const mpz_class& a, const mpz_class& b) const {
    Image image = readImage("#pragma N=" + modulus_.n().get_str() + "\n6 7 -1  -1 -1 -1", "step");
    image.append(modulus_.fromX(a));
    image.append(modulus_.fromX(b));
    Machine machine(image);
    TextPort port(modulus_);
    machine.run(port);
    return {modulus_.x(machine.cell(modulus_.open(7)).value()), port.text.empty()};
  }

  mpz_class add(const mpz_class& x, const mpz_class& y) const {
    return execute(execute(y, 1).difference, x).difference;
  }

  Modulus modulus_;
  int k_;
};

TEST(PaperVectors, Modulus15) {
  const PaperMachine machine(15, 2);
  EXPECT_EQ(machine.encrypt(3, 4), 109);
  EXPECT_EQ(machine.encrypt(1, 2), 158);
  EXPECT_EQ(machine.encrypt(13, 4), 184);
  EXPECT_EQ(machine.raise(109, 8), 46);
  EXPECT_FALSE(machine.isLeq(46));
  EXPECT_EQ(machine.raise(184, 8), 196);
  EXPECT_TRUE(machine.isLeq(196));
  EXPECT_EQ(machine.g(109, 158, 8, 7), 194);
  EXPECT_EQ(machine.g(184, 158, 8, 8), 107);
}

TEST(PaperVectors, Modulus77) {
  const PaperMachine machine(77, 3);
  EXPECT_EQ(machine.encrypt(2, 4), 1248);
  EXPECT_EQ(machine.encrypt(3, 5), 3776);
  EXPECT_EQ(machine.raise(1755, 180), 1 + 77 * 6);
}

/// Tiny, even and prime-power moduli, those on the edges of a limb or a word, and none.
Numbers moduli() {
  Numbers all = {0, 77, 125, 129, 143, 256, 59989, 60000, nextPrime(twoTo(700))};
  for (const unsigned bits : {62, 63, 64, 126, 127, 128, 192}) {
    all.insert(all.end(), {twoTo(bits) - 1, twoTo(bits), twoTo(bits) + 1, 3 * twoTo(bits) + 1});
  }
  return all;
}

TEST(ResidueRing, AgreesWithGmp) {
  Dice dice(2);
  Numbers sizes = moduli();
  sizes.front() = twoTo(Modulus::kMaxBits) - 1;
  sizes.insert(sizes.end(), {2, 3, 4, 15});
  for (const mpz_class& n : sizes) {
    const ResidueRing ring(n);
    const mpz_class square = n * n;
    for (int trial = 0; trial < (n < twoTo(1000) ? 300 : 2); ++trial) {
      const mpz_class x = trial == 0 ? square - 1 : dice.unit(n);
      const mpz_class y = trial == 1 ? n - 1 : dice.unit(n);
      const mpz_class m = dice.below(n);
      const Residue residue = ring.fromX(x);
      ASSERT_EQ(ring.toX(ring.multiply(residue, ring.fromX(y))), x * y % square) << n;
      ASSERT_EQ(ring.toX(ring.multiply(residue, residue)), x * x % square) << n;
      ASSERT_EQ(ring.toX(ring.invert(residue)), powerModulo(x, -1, square)) << n;
      ASSERT_EQ(ring.toX(ring.addOpen(residue, m - n)), x * (1 + n * m) % square) << n;
    }
  }
}

TEST(ResidueRing, ConvertsManyAsItDoesOne) {
  Dice dice(3);
  Numbers sizes = moduli();
  sizes.front() = twoTo(Modulus::kMaxBits) - 1;
  sizes.insert(sizes.end(), {2, 3, 15});
  for (const unsigned bits : {48, 52, 64, 100, 204, 2048, 2076, 8192}) {
    sizes.insert(sizes.end(), {twoTo(bits) - 1, twoTo(bits - 1) + 1});
  }
  for (const mpz_class& n : sizes) {
    const ResidueRing ring(n);
    Numbers numbers = {1, n - 1, n + 1, n * n - 1, n * n - n - 1};
    while (numbers.size() < 99) numbers.push_back(dice.below(n * n));
    const std::vector<Residue> residues = ring.fromX(numbers);
    for (size_t index = 0; index < numbers.size(); ++index) {
      ASSERT_EQ(ring.bytesOf(residues[index]), ring.bytesOf(ring.fromX(numbers[index]))) << n;
    }
  }
}

/// Programs that mostly work on their variables, but now and then do anything at all.
class RandomProgram {
 public:
  RandomProgram(const mpz_class& n, unsigned seed) : modulus_(n), dice_(seed) {
    const Value codeStart = dice_.oneIn(5) ? elsewhere() : Value();
    const Value farStart = elsewhere();
    for (size_t index = 0; index < 3 * kInstructions; ++index) {
      code_.push_back(modulus_.successor(codeStart, index));
    }
    for (int64_t index = 0; index < kVariables; ++index) {
      variables_.push_back(index < 2 ? modulus_.successor(farStart, index)
                                     : modulus_.open(3 * kInstructions + index));
    }

    image.header.modulus = modulus_;
    image.moveTo(codeStart);
    for (size_t index = 0; index < kInstructions; ++index) addInstruction(index);
    for (const Value& address : variables_) {
      image.moveTo(address);
      image.append(anyValue());
    }
    for (int index = 0; index < 4; ++index) inputs.push_back(anyValue());
  }

  Image image;
  std::vector<Value> inputs;

 private:
  static constexpr size_t kInstructions = 16;
  static constexpr int64_t kVariables = 8;

  Value notOpen() {
    if (modulus_.isZero()) return modulus_.fromParts(dice_.roll(99), 1);
    return modulus_.fromX(dice_.unit(modulus_.n()));
  }

  Value elsewhere() { return dice_.oneIn(3) ? modulus_.open(-63) : notOpen(); }
  Value anyOf(const std::vector<Value>& values) { return values[dice_.roll(values.size())]; }

  Value anyValue() {
    const std::array<unsigned, 6> edges = {62, 63, 64, 125, 126, 127};
    switch (dice_.roll(modulus_.isZero() && !dice_.oneIn(8) ? 6 : 9)) {
      case 0:
        return Value();
      case 1:
      case 2:
        return modulus_.open(dice_.roll(7) - 3);
      case 3:
        return modulus_.open((dice_.oneIn(2) ? 1 : -1) * twoTo(edges[dice_.roll(edges.size())]) +
                             dice_.roll(3) - 1);
      case 4:
        return modulus_.open(dice_.below(twoTo(800)));
      case 5:
        return anyOf(variables_);
      case 6:
        return modulus_.fromParts(modulus_.n() + dice_.roll(9),
                                  modulus_.s(notOpen()) * dice_.roll(2));
      default:
        return notOpen();
    }
  }

  Value operand() {
    if (dice_.oneIn(15)) return modulus_.open(-1);
    if (dice_.oneIn(300)) return anyValue();
    return anyOf(dice_.oneIn(60) ? code_ : variables_);
  }

  void addInstruction(size_t index) {
    const Value a = operand();
    image.append(a);
    image.append(dice_.oneIn(12) || index + 1 == kInstructions ? a : operand());
    const size_t next = dice_.oneIn(5) ? dice_.roll(kInstructions) : (index + 1) % kInstructions;
    image.append(dice_.oneIn(80) ? modulus_.open(-1) : code_[3 * next]);
  }

  Modulus modulus_;
  Dice dice_;
  std::vector<Value> code_;
  std::vector<Value> variables_;
};

template <typename Run>
bool halts(const Run& run) {
  try {
    run();
    return true;
  } catch (const RunError&) {
    return false;
  }
}

/// Tracing and watching each take another path through the fast machine.
enum class Observation { None, Watch, Trace };

void compareMachines(const RandomProgram& program, Observation observation,
                     InstructionCounts& covered) {
  constexpr uint64_t kSteps = 200;
  const Modulus& modulus = program.image.header.modulus;
  PlainMachine plain(program.image);
  TextPort plainPort(modulus, program.inputs);
  const bool plainHalts = halts([&] { plain.run(plainPort, kSteps); });

  MachineOptions options;
  options.maxSteps = kSteps;
  std::vector<std::array<PlainMachine::Ts, 3>> trace;
  std::vector<uint64_t> passes;
  if (observation == Observation::Trace) {
    options.trace = [&](const Value& address, const Value& a, const Value& b) {
      trace.push_back({plain.toTs(address), plain.toTs(a), plain.toTs(b)});
    };
  } else if (observation == Observation::Watch) {
    for (const size_t index : {0, 3, 21, 49}) {
      options.watch.push_back(program.image.addressOf(index));
      passes.push_back(std::ranges::count(plain.trace, plain.toTs(options.watch.back()),
                                          [](const auto& step) { return step[0]; }));
    }
  }
  Machine fast(program.image, options);
  TextPort fastPort(modulus, program.inputs);
  ASSERT_EQ(halts([&] { fast.run(fastPort); }), plainHalts);

  ASSERT_EQ(fastPort.text, plainPort.text);
  ASSERT_EQ(fast.counts(), plain.counts);
  ASSERT_EQ(fast.passCounts(), passes);
  ASSERT_TRUE(observation != Observation::Trace || trace == plain.trace);
  for (const auto& [address, content] : plain.memory) {
    ASSERT_EQ(plain.toTs(fast.cell(plain.toValue(address)).value()), content);
  }
  covered.open += plain.counts.open;
  covered.secure += plain.counts.secure;
  covered.mixed += plain.counts.mixed;
}

TEST(Machine, AgreesWithThePlainOneOnRandomPrograms) {
  InstructionCounts covered;
  unsigned seed = 0;
  for (const mpz_class& n : moduli()) {
    for (int trial = 0; trial < (n == 0 ? 600 : 90); ++trial) {
      const RandomProgram program(n, ++seed);
      if (program.image.findOverlap()) continue;
      ASSERT_NO_FATAL_FAILURE(compareMachines(program, static_cast<Observation>(seed % 3), covered))
          << "N = " << n << ", seed " << seed;
    }
  }
  EXPECT_GT(std::min({covered.open, covered.secure, covered.mixed}), 30'000);
}

}  // namespace
}  // namespace secc::runtime
