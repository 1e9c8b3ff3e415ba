#include "runtime/oracle/blind_round.h"

#include <functional>
#include <set>

#include "runtime/oracle/oracle.h"
#include "support/numbers.h"
#include "tests/runtime/fixtures.h"
#include "tests/runtime/oracle/tapped_session.h"

namespace secc::runtime {
namespace {

using port::Bound;

/// Random requests, and their answers in clear.
class RandomBatch {
 public:
  RandomBatch(const PrivateKey& key, unsigned seed) : key_(key), dice_(seed) {
    for (int64_t left = dice_.roll(40); left >= 0; --left) {
      constexpr std::array kKinds = {&RandomBatch::addSelection, &RandomBatch::addSplit,
                                     &RandomBatch::addRangeTest, &RandomBatch::addProducts};
      std::invoke(kKinds[dice_.roll(kKinds.size())], this);
    }
  }

  Batch batch;
  Numbers expected;

 private:
  const mpz_class& n() const { return key_.publicKey().modulus(); }

  uint32_t add(const mpz_class& value, Bound bound) {
    values_.push_back(value);
    batch.operands.push_back({bound == Bound::open() ? key_.publicKey().unhidden(value)
                                                     : key_.encrypt({&value, 1}).front(),
                              bound});
    return static_cast<uint32_t>(values_.size() - 1);
  }

  /// Often at an end of its bound, or next to 0.
  uint32_t addLive() {
    const unsigned bits = dice_.oneIn(4) ? dice_.roll(port::kPlaintextBits + 1) : dice_.roll(18);
    const Numbers sizes = {twoTo(bits) - 1, dice_.below(twoTo(bits)), bits == 0 ? 0 : 1, 0};
    return add(sizes[dice_.roll(sizes.size())] * (dice_.oneIn(2) ? 1 : -1),
               dice_.oneIn(8) ? Bound::none() : Bound::below(bits));
  }

  uint32_t addAny() { return dice_.oneIn(5) ? add(dice_.below(n()), Bound::none()) : addLive(); }

  void expect(mpz_class answer) {
    mpz_mod(answer.get_mpz_t(), answer.get_mpz_t(), n().get_mpz_t());
    expected.push_back(2 * answer > n() ? answer - n() : answer);
  }

  void addSelection() {
    Selection selection{addLive(), {}};
    for (const int side : {Selection::kPositive, Selection::kNegative}) {
      const bool isChosen = sgn(values_[selection.tested]) == 1 - 2 * side;
      for (int64_t left = dice_.roll(3); left > 0; --left) {
        const std::array choices = {selection.tested, addAny(),
                                    add(dice_.roll(9) - 4, Bound::open())};
        selection.values[side].push_back(choices[dice_.roll(choices.size())]);
        expect(isChosen ? values_[selection.values[side].back()] : 0);
      }
    }
    batch.requests.emplace_back(selection);
  }

  void addSplit() {
    Split split{addLive(), {}};
    for (int64_t left = dice_.roll(4); left > 0; --left) {
      const unsigned first = dice_.roll(24);
      const unsigned width = 1 + dice_.roll(dice_.oneIn(3) ? port::kPlaintextBits - first : 4);
      split.fields.push_back({first, width});
      expect(unsignedValue(values_[split.tested] >> first, width));
    }
    batch.requests.emplace_back(split);
  }

  void addRangeTest() {
    const unsigned bits = std::array{1, 8, 16, 64, 89}[dice_.roll(5)];
    const Numbers values = {
        0,          -1,         twoTo(bits) - 1,         twoTo(bits), dice_.below(n()),
        twoTo(128), twoTo(192), dice_.below(twoTo(bits))};
    const mpz_class& value = values[dice_.roll(values.size())];
    const bool isInside = value >= 0 && value < twoTo(bits);
    batch.requests.emplace_back(RangeTest{add(value, Bound::none()), bits});
    expect(isInside ? value : 0);
    expect(isInside ? 1 : 0);
  }

  void addProducts() {
    ProductSum products;
    mpz_class sum;
    for (int64_t left = dice_.roll(4); left >= 0; --left) {
      const uint32_t x = addAny();
      const uint32_t y = dice_.oneIn(3) ? x : addAny();
      products.terms.push_back({x, y, dice_.roll(5) - 2});
      sum += products.terms.back().weight * values_[x] * values_[y];
    }
    batch.requests.emplace_back(products);
    expect(sum);
  }

  const PrivateKey& key_;
  Dice dice_;
  Numbers values_;
};

TEST(BlindRound, AnswersEveryKindOfRequest) {
  for (const unsigned bits : {256, 257, 700}) {
    const PrivateKey key = PrivateKey::generate(bits);
    const auto oracle = makeLocalOracle(key);
    for (unsigned seed = 0; seed < 40; ++seed) {
      const RandomBatch random(key, seed);
      ASSERT_EQ(key.decrypt(oracle->answer(random.batch)), random.expected) << bits << " " << seed;
    }
  }
}

/// One round, with the host's view laid open.
struct OpenRound {
  explicit OpenRound(const Batch& batch)
      : round(batch, key, tapped.session.transfers(), tapped.session.nextExtension(),
              std::bind_front(&PublicKey::freshZeros, &key)),
        answer(tapped.keyHolder.take(wire::Kind::Batch, round.message()).value()) {}

  const PublicKey& key = testKey().publicKey();
  TappedSession tapped{testKey()};
  BlindRound round;
  std::string answer;
};

TEST(BlindRound, TheHostsShareOfASignSaysNothingOfTheSign) {
  for (const int x : {-1, 0, 1}) {
    const Batch batch{{{testKey().encrypt(Numbers{x})[0], Bound::below(1)},
                       {testKey().publicKey().unhidden(1), Bound::open()}},
                      {1000, Selection{0, {{{1}, {1}}}}}};
    const OpenRound open(batch);
    const std::string_view replies =
        std::string_view(open.answer)
            .substr(open.answer.size() - 2000 * wire::numberBytes(open.key));
    const Numbers theirs = testKey().decrypt(wire::Reader(replies).ciphertexts(2000, open.key));

    std::array<int, 2> ones{};
    auto their = theirs.begin();
    for (const std::vector<Limbs>& shares : open.round.shares(open.answer)) {
      for (const int side : {Selection::kPositive, Selection::kNegative}) {
        const mp_limb_t own = shares[side].front();
        ASSERT_EQ(own != *their++, x == 1 - 2 * side);
        ones[side] += static_cast<int>(own);
      }
    }
    for (const int count : ones) EXPECT_NEAR(count, 500, 105) << x;  // 6.6 deviations.
  }
}

TEST(BlindRound, TheHostDoesTheSameWorkForBothValuesOfItsShare) {
  const Numbers x = testKey().encrypt(Numbers{1, 5});
  const Batch batch{{{x[0], Bound::below(4)}, {x[1], Bound::below(4)}},
                    {Selection{0, {{{1}, {}}}}}};
  // For each operation, the signs of its weights: a negative one takes an inverse.
  using Work = std::vector<std::vector<int>>;
  std::array<std::set<Work>, 2> workOfShare;
  for (int time = 0; time < 8 || workOfShare[0].empty() || workOfShare[1].empty(); ++time) {
    const OpenRound open(batch);
    Work work;
    const auto counting = [&](const PublicKey& key, std::span<const Combination> operations) {
      for (const Combination& operation : operations) {
        work.push_back({sgn(operation.constant)});
        for (const auto& term : operation.terms) work.back().push_back(sgn(term.weight));
      }
      return combine(key, operations);
    };
    ASSERT_EQ(testKey().decrypt(open.round.finish(open.answer, counting)), Numbers{5});
    workOfShare.at(open.round.shares(open.answer)[0][0][0]).insert(work);
  }
  EXPECT_THAT(workOfShare[0], testing::ElementsAre(testing::SizeIs(2)));
  EXPECT_EQ(workOfShare[0], workOfShare[1]);
}

TEST(BlindRound, ARequestHasOneEncodingAndNoPartOfItPasses) {
  const RandomBatch random(testKey(), 1);
  const OpenRound open(random.batch);
  wire::Reader reader(open.round.message());
  std::string payload;
  wire::appendBlindRequest(payload, wire::readBlindRequest(reader, open.key), open.key);
  EXPECT_EQ(payload + std::string(reader.bytes(reader.remaining())), open.round.message());
  for (size_t size = 0; size < payload.size(); size += 1 + size / 16) {
    wire::Reader cut(std::string_view(payload).substr(0, size));
    EXPECT_THROW(wire::readBlindRequest(cut, open.key), Malformed) << size;
  }
}

}  // namespace
}  // namespace secc::runtime
