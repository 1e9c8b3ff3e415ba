#include "runtime/oracle/host_shares.h"

#include <numeric>
#include <set>

#include "support/numbers.h"
#include "tests/runtime/fixtures.h"
#include "tests/runtime/oracle/tapped_session.h"

namespace secc::runtime {
namespace {

/// Both parties' shares.
struct Sharing {
  explicit Sharing(unsigned ringBits = 32) : shares(ringBits) { host.wait(); }

  uint32_t slots(size_t count) {
    shares.growTo(shares.size() + count);
    host.resize();
    return shares.size() - count;
  }

  /// A value of the host's, of which the key holder's share is 0.
  uint32_t lift(const mpz_class& value) {
    const uint32_t slot = slots(1);
    shares.set(slot, toBits256(value));
    return slot;
  }

  mpz_class value(uint32_t slot) const {
    return unsignedValue(toNumber(shares.get(slot)) + toNumber(tapped.keyHolder.shares().get(slot)),
                         shares.ringBits());
  }

  /// The first of `count` slots, which all get G(x, y).
  uint32_t select(const mpz_class& x, const mpz_class& y, uint32_t count = 1) {
    const std::array operands = {lift(x), lift(y)};
    const uint32_t first = slots(count);
    Group group{
        {Circuit::sign(port::Bound::below(8), shares.ringBits(), true, false), false, {1, 0}}, {}};
    for (uint32_t answer = first; answer < first + count; ++answer) {
      group.rows.insert(group.rows.end(), {operands[0], operands[1], answer});
    }
    host.run({&group, 1});
    host.wait();
    return first;
  }

  TappedSession tapped{testKey()};
  Shares shares;
  HostShares host{tapped.session, shares};
};

TEST(HostShares, EachPartysShareOfAnAnswerIsUniform) {
  constexpr uint32_t kCount = 2000;
  for (const int x : {0, 1}) {
    Sharing sharing;
    const uint32_t first = sharing.select(x, 7, kCount);
    for (const Shares* shares :
         {&std::as_const(sharing.shares), &sharing.tapped.keyHolder.shares()}) {
      std::array<int, 32> ones{};
      for (uint32_t slot = first; slot < first + kCount; ++slot) {
        ASSERT_EQ(sharing.value(slot), 7 * x);
        for (unsigned bit = 0; bit < ones.size(); ++bit) {
          ones[bit] += static_cast<int>(shares->get(slot)[0] >> bit & 1);
        }
      }
      for (const int count : ones) EXPECT_NEAR(count, kCount / 2.0, 155);  // 6.9 deviations.
    }
  }
}

TEST(HostShares, MessagesHaveOneShapeAndNoRepeatedPad) {
  const auto shapeFor = [](int x, int y) {
    Sharing sharing(128);
    sharing.select(x, y, 1000);
    std::vector<size_t> sizes;
    std::set<std::string> blocks;
    const auto note = [&](const std::string& message, bool isPadded) {
      sizes.push_back(message.size());
      for (size_t at = 0; isPadded && at + 8 <= message.size(); at += 8) {
        EXPECT_TRUE(blocks.insert(message.substr(at, 8)).second);
      }
    };
    for (const auto& [kind, sent] : sharing.tapped.sent) note(sent, kind == wire::Kind::Return);
    for (const std::string& answer : sharing.tapped.answers) note(answer, true);
    return sizes;
  };
  EXPECT_EQ(shapeFor(0, 0), shapeFor(100, -5));
}

TEST(CheatingHost, IsRefusedForInconsistentTransfersOnShares) {
  Sharing sharing;
  sharing.tapped.onSend = [](wire::Kind kind, std::string& message) {
    // These are corrections, before the proof.
    if (kind == wire::Kind::Jobs) message[message.size() - 100] ^= 1;
  };
  EXPECT_THAT([&] { sharing.select(1, 1); }, throwsSaying<Malformed>("consistency check"));
}

TEST(CheatingHost, IsRefusedForInconsistentTransfersOnCiphertexts) {
  TappedSession tapped(testKey());
  tapped.onSend = [](wire::Kind /*kind*/, std::string& message) {
    message[message.size() - 100] ^= 1;
  };
  const Batch batch{{{2, port::Bound::below(8)}}, {Selection{0, {{{0}, {}}}}}};
  EXPECT_THAT([&] { tapped.session.answer(batch); }, throwsSaying<Malformed>("consistency check"));
}

// The key holder's share here is 0, as the host knows.
TEST(CheatingHost, GetsOnlyFreshPadsAndCiphertextsForASlot) {
  Sharing sharing(64);
  const std::vector<uint32_t> slots(100, sharing.lift(0));
  mpz_class seed;
  sharing.host.beginFile(seed);
  BitString sealed;
  const std::vector<Seal> seals(50, {slots[0], 64});
  for (int time = 0; time < 2; ++time) sharing.host.seal(seals, sealed);
  Numbers exported;
  sharing.host.exportSlots(slots, exported);
  sharing.host.wait();
  EXPECT_EQ(std::set(sealed.limbs().begin(), sealed.limbs().end()).size(), 100);
  EXPECT_EQ(std::set(exported.begin(), exported.end()).size(), 100);
}

TEST(CheatingHost, IsNotRefusedForAnyPlaintext) {
  Sharing sharing;
  const mpz_class& n = testKey().publicKey().modulus();
  for (const mpz_class& ciphertext : testKey().encrypt(Numbers{0, -1, n / 2, testKey().p()})) {
    const uint32_t slot = sharing.slots(1);
    EXPECT_NO_THROW(sharing.host.load({&ciphertext, 1}, {}));
    EXPECT_NO_THROW(
        sharing.host.import(std::array{Operand{ciphertext, port::Bound::below(3)}}, {&slot, 1}));
  }
}

TEST(CheatingHost, CannotNameASlotOrASeedThatIsNotThere) {
  const auto refused = [](const std::function<void(HostShares&, Session&)>& step) {
    Sharing sharing;
    sharing.slots(3);
    EXPECT_THROW(step(sharing.host, sharing.tapped.session), Malformed);
  };
  for (const TapeEntry entry :
       {TapeEntry{4, 0, 0, TapeEntry::kAdd}, TapeEntry{1, 4, 0, TapeEntry::kMultiply},
        TapeEntry{1, 0, 4, TapeEntry::kSubtract}}) {
    refused([&](auto&, Session& session) {
      session.tell(wire::Kind::Tape, wire::bytesOf<TapeEntry>({&entry, 1}));
    });
  }
  for (const Load load : {Load{0, 0, 1, 1, 8}, Load{0, Load::kRandom, 3, 2, 8}}) {
    refused([&](HostShares& host, auto&) { host.load({}, {&load, 1}); });
  }
  refused([](auto&, Session& session) { session.tell(wire::Kind::Return, {}); });
  refused([](HostShares& host, auto&) {
    BitString sealed;
    host.seal(std::array{Seal{1, 8}}, sealed);
  });
}

}  // namespace
}  // namespace secc::runtime
