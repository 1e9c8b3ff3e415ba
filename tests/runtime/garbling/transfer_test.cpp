#include "runtime/garbling/transfer.h"

#include <bit>
#include <cstring>
#include <set>

#include "runtime/crypto/random.h"
#include "runtime/garbling/circuits.h"
#include "runtime/garbling/malformed.h"
#include "tests/runtime/fixtures.h"
#include "tests/runtime/garbling/parties.h"

namespace secc::runtime {
namespace {

BitString randomChoices(size_t count) {
  BitString bits;
  bits.append(randomLimbs(count / GMP_NUMB_BITS + 1), count);
  return bits;
}

BitString zeroChoices(size_t count) {
  BitString bits;
  bits.append(Limbs(), count);
  return bits;
}

/// Notes the blocks of 16 bytes that it is shown.
class Blocks16 {
 public:
  bool areAllNew(std::string_view bytes) {
    for (size_t at = 0; at + sizeof(Label) <= bytes.size(); at += sizeof(Label)) {
      if (!seen_.emplace(bytes.substr(at, sizeof(Label))).second) return false;
    }
    return true;
  }
  bool areAllNew(std::span<const Label> labels) {
    return areAllNew({reinterpret_cast<const char*>(labels.data()), labels.size_bytes()});
  }

 private:
  std::set<std::string> seen_ = {std::string(sizeof(Label), '\0')};
};

TEST(Transfers, TheBaseOnesGiveTheChosenPadsAndAllPadsDiffer) {
  const Label choices = randomOffset();
  const BaseChooser chooser(choices);
  const BaseAnswer answer(chooser.offer());
  const ChosenPads chosen = chooser.finish(answer.reply);
  for (unsigned at = 0; at < kColumns; ++at) {
    ASSERT_TRUE(chosen[at] == answer.pads[choices.bit(at)][at]);
  }
  Blocks16 seen;
  EXPECT_TRUE(seen.areAllNew(answer.pads[0]) && seen.areAllNew(answer.pads[1]));
  // Each pad is in the reply eight times, but never bare, and never twice under one cover.
  Labels sent(kReplyBytes / sizeof(Label));
  std::memcpy(sent.data(), answer.reply.data(), kReplyBytes);
  EXPECT_TRUE(seen.areAllNew(sent));
}

TEST(Transfers, EachConnectionAndDirectionSaltsTheHash) {
  const BaseChooser chooser(randomOffset());
  const std::string point = BaseAnswer(chooser.offer()).reply;
  const std::array salts = {saltOf(chooser.offer(), point, 0), saltOf(chooser.offer(), point, 1),
                            saltOf(chooser.offer(), BaseAnswer(chooser.offer()).reply, 0),
                            saltOf(BaseChooser(randomOffset()).offer(), point, 0)};
  EXPECT_TRUE(Blocks16().areAllNew(salts));

  // The same wires, offset and tweaks give other tables on another connection.
  const Label offset = randomOffset();
  Labels wire(1, randomOffset());
  Blocks16 seen;
  for (int connection = 0; connection < 2; ++connection) {
    std::string table(kAndGateBytes, '\0');
    const Parties parties(offset);
    Labels out(1);
    parties.sender.garbler(0, table).both(wire, wire, out);
    EXPECT_TRUE(seen.areAllNew(table));
  }
}

TEST(Transfers, GiveTheLabelOfEachChoice) {
  const Parties parties;
  uint64_t number = 0;
  for (const size_t count : {0, 1, 127, 128, 384, 385, 5000}) {
    const BitString choices = randomChoices(count);
    const auto [zeros, chosen] = parties.transfer(number++, choices);
    ASSERT_EQ(chosen.size(), count);
    for (size_t at = 0; at < count; ++at) {
      ASSERT_TRUE(chosen[at] == (zeros[at] ^ parties.offset.times(bitsAt(choices.limbs(), at, 1))));
    }
  }
}

// Equal seeds would cancel, and leave the choices or a repeated pad in the message.
TEST(Transfers, TheMessageShowsNothingOfTheChoices) {
  Blocks16 seen;
  const Parties parties(randomOffset(),
                        [&](std::string& message) { EXPECT_TRUE(seen.areAllNew(message)); });
  for (uint64_t number = 0; number < 3; ++number) {
    EXPECT_TRUE(seen.areAllNew(parties.transfer(number, zeroChoices(1000)).second));
  }
}

// The leaf that the sender lacks is all that hides the choices from it.
TEST(Transfers, TheSenderLacksOneLeafOfEachTree) {
  const Parties parties;
  std::string message;
  const std::vector<Label> leaves = growTrees(parties.pads, message);
  ChosenPads chosen;
  for (unsigned at = 0; at < kColumns; ++at) chosen[at] = parties.pads[parties.offset.bit(at)][at];
  const std::vector<Label> known = climbTrees(chosen, parties.offset, message);
  EXPECT_TRUE(Blocks16().areAllNew(leaves));
  const auto isKnown = [&](Label leaf) { return std::ranges::count(known, leaf) != 0; };
  EXPECT_EQ(std::ranges::count_if(leaves, isKnown), kTrees * (kTreeLeaves - 1));
}

/// The receiver's cheating goes unseen only where it has guessed the offset's bits.
constexpr Label kOffsetOfOnes{UINT64_MAX, UINT64_MAX};

// Other choices in one tree would show the receiver that tree's bits of the offset.
TEST(Transfers, InconsistentChoicesAreRefused) {
  const Parties parties(kOffsetOfOnes);
  constexpr size_t kBits = 1000;
  const auto extending = [&](std::optional<size_t> tree, size_t bit) {
    return [=, &parties] {
      std::string message(extensionBytes(kBits), '\0');
      const auto matrix = parties.receiver.correct(0, randomChoices(kBits), message);
      const size_t treeBytes = matrix.choices.size() * sizeof(Label);
      if (tree) message[*tree * treeBytes + bit / 8] ^= static_cast<char>(1 << bit % 8);
      parties.receiver.prove(0, matrix, message);
      parties.sender.extend(0, kBits, message);
    };
  };
  EXPECT_NO_THROW(extending(std::nullopt, 0)());
  for (size_t tree = 0; tree < kTrees; ++tree) {
    EXPECT_THAT(extending(tree, tree * 32), throwsSaying<Malformed>("consistency check"));
  }
}

TEST(Transfers, AnInconsistentTreeIsRefused) {
  // The second label of each level is the one that a choice of 1 takes.
  for (const size_t at : {sizeof(Label), 7 * sizeof(Label), kTreesBytes - 1}) {
    EXPECT_THAT([&] { Parties(kOffsetOfOnes, [&](std::string& trees) { trees[at] ^= 1; }); },
                throwsSaying<Malformed>("consistency check"));
  }
}

// A transfer of 1 in 16 lets the host give a pad that depends on the choices of its neighbours.
TEST(Transfers, AnInconsistentBaseTransferIsRefused) {
  const BaseChooser chooser(kOffsetOfOnes);
  const BaseAnswer answer(chooser.offer());
  std::string trees;
  growTrees(answer.pads, trees);
  EXPECT_NO_THROW(climbTrees(chooser.finish(answer.reply), kOffsetOfOnes, trees));
  for (size_t pad = 0; pad < kColumns; pad += 5) {
    std::string reply = answer.reply;
    const size_t lastRow = (pad / kGroupBits + 1) * kGroupChoices - 1;
    reply[kPointBytes + (lastRow * kGroupBits + pad % kGroupBits) * sizeof(Label)] ^= 1;
    EXPECT_THAT([&] { climbTrees(chooser.finish(reply), kOffsetOfOnes, trees); },
                throwsSaying<Malformed>("consistency check"));
  }
}

// Every gate here has the same wires, so a tweak that came twice would repeat a block of the table,
// or for an AND of a wire with itself, leave the wire's label in it.
TEST(Gates, UseNoTweakTwice) {
  const Parties parties;
  const Labels wires(100, randomOffset());
  Labels out(wires.size());
  Blocks16 seen;
  for (uint64_t number = 0; number < 2; ++number) {
    std::string table(2 * wires.size() * (kAndGateBytes + sizeof(Word256)), '\0');
    Gates gates = parties.sender.garbler(number, table);
    Labels hashes;
    for (int time = 0; time < 2; ++time) {
      gates.both(wires, wires, out);
      std::vector<Word256> values(wires.size(), Word256(0));
      gates.multiply<Word256>(wires, {}, values);
    }
    ASSERT_TRUE(gates.isTableUsedUp());
    EXPECT_TRUE(seen.areAllNew(table));
    // Without the offset and the label that they add, the two halves are differences of hashes.
    Labels halves(2 * wires.size());
    std::memcpy(halves.data(), table.data(), wires.size() * kAndGateBytes);
    for (size_t at = 0; at < wires.size(); ++at) {
      hashes.push_back(halves[at] ^ parties.offset);
      hashes.push_back(halves[wires.size() + at] ^ wires[at]);
    }
    EXPECT_TRUE(seen.areAllNew(hashes));
  }
}

TEST(Gates, BeginAfterTheLastTweakOfTheGatesBefore) {
  const AesKey key = chosenGateKernel().expand(randomOffset());
  const Labels wires(100, randomOffset());
  const std::string table(1 << 16, '\0');
  const auto nextGate = [&](Gates gates) {
    Labels out(wires.size());
    gates.both(wires, wires, out);
    return out.front();
  };
  const auto gateAt = [&](uint64_t tweak) {
    return nextGate(Gates::evaluator({&key, {tweak, 0}}, table));
  };
  Gates gates = Gates::evaluator({&key, {}}, table);
  Labels out(wires.size());
  gates.both(wires, wires, out);
  EXPECT_TRUE(nextGate(gates) == gateAt(200));
  std::vector<Word256> values(wires.size(), Word256(0));
  gates.multiply<Word256>(wires, {}, values);
  EXPECT_TRUE(nextGate(gates) == gateAt(400));
  EXPECT_FALSE(gateAt(200) == gateAt(400));
}

/// The outputs of a circuit of 4 bits, for every z and r.
std::vector<unsigned> truthTable(const Circuit& circuit) {
  BitString z;
  BitString r;
  for (unsigned both = 0; both < 256; ++both) {
    z.append(both / 16, 4);
    r.append(both % 16, 4);
  }
  const Parties parties;
  const auto [zeros, chosen] = parties.transfer(0, r);
  std::string table(256 * circuit.andGates() * kAndGateBytes, '\0');
  Gates garbler = parties.sender.garbler(0, table);
  const Labels forZero = circuit.run(garbler, zeros, z, 0);
  Gates evaluator = parties.receiver.evaluator(0, table);
  const Labels found = circuit.run(evaluator, chosen, {}, 0);
  EXPECT_TRUE(garbler.isTableUsedUp());
  std::vector<unsigned> outputs(256);
  for (size_t at = 0; at < found.size(); ++at) {
    const bool isOne = found[at] != forZero[at];
    EXPECT_TRUE(!isOne || found[at] == (forZero[at] ^ parties.offset));
    outputs.at(at / circuit.outputBits()) |= (isOne ? 1U : 0U) << at % circuit.outputBits();
  }
  return outputs;
}

TEST(Circuits, AreRightOnAllInputs) {
  using enum Circuit::Kind;
  const auto xors = truthTable({Xor, 4});
  const auto bits = truthTable({Bits, 4});
  const auto signs = truthTable({Sign, 4, true, true});
  const auto carefulSigns = truthTable({Sign, 4, true, true, true});
  const auto nonZeros = truthTable({NonZero, 4});
  const auto ranges = truthTable({.kind = Range, .inputBits = 4, .rangeBits = 2});
  for (unsigned both = 0; both < 256; ++both) {
    const unsigned x = (both / 16 - both % 16) % 16;
    EXPECT_EQ(xors[both], both / 16 ^ both % 16);
    EXPECT_EQ(bits[both], x);
    EXPECT_EQ(carefulSigns[both], x % 8 == 0 ? 0 : 1 + x / 8);
    EXPECT_TRUE(x == 8 || signs[both] == carefulSigns[both]);
    EXPECT_EQ(nonZeros[both], x != 0);
    EXPECT_EQ(ranges[both], x < 4 ? x + 4 : 0);
  }
}

}  // namespace
}  // namespace secc::runtime
