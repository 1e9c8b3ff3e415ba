// Plays a host, or an oracle, that says anything at all.

#include <functional>
#include <string>

#include "runtime/formats/key_file.h"
#include "runtime/oracle/blind_round.h"
#include "runtime/oracle/host_shares.h"
#include "support/file.h"
#include "tests/fuzz/targets.h"
#include "tests/runtime/oracle/tapped_session.h"

namespace secc::fuzz {
namespace {

using namespace runtime;
using port::Bound;

const PrivateKey& secretKey() {
  static const PrivateKey key = readPrivateKey(readFile(SECC_FIXTURE_KEY, kMaxKeyFileBytes), "key");
  return key;
}

/// An honest message with `damage` laid over it, so that the fuzzer starts deep inside the parser.
std::string damaged(std::string message, std::string_view damage) {
  if (damage.size() > message.size()) message.resize(damage.size());
  for (size_t at = 0; at < damage.size(); ++at) message[at] ^= damage[at];
  return message;
}

/// An honest round on ciphertexts, with every kind of request.
struct Exchange {
  const PublicKey& key = secretKey().publicKey();
  TappedSession tapped{secretKey()};
  Batch batch{{{2, Bound::below(5)}, {3, Bound::none()}, {1, Bound::open()}},
              {Selection{0, {{{1, 2}, {0}}}}, Split{0, {{0, 1}, {2, 3}}}, RangeTest{1, 8},
               ProductSum{{{0, 1, -1}}}}};
  BlindRound round{batch, key, tapped.session.transfers(), 0,
                   std::bind_front(&PublicKey::freshZeros, &key)};
  std::string answer = tapped.keyHolder.take(wire::Kind::Batch, round.message()).value();
};

Exchange& honest() {
  static Exchange exchange;
  return exchange;
}

/// Every step on shares, on 12 slots.
void takeEveryStep(HostShares& host, Shares& shares) {
  using enum Circuit::Kind;
  shares.growTo(12);
  host.resize();
  host.load(std::array{mpz_class(2)},
            std::array{Load{5, 0, 1, 2, 8}, Load{0, Load::kRandom, 3, 1, 8}});
  host.import(std::array{Operand{2, Bound::below(5)}}, std::array{4U});
  host.apply(std::array{TapeEntry{5, 1, 2, TapeEntry::kAdd}});
  host.run(std::array{Group{{{Sign, 8, true, true}, false, {1, 1}}, {1, 2, 6, 3, 7}},
                      Group{{{Bits, 8}, true, {1, 0}}, {1, 2, 8}},
                      Group{{{NonZero, 8}, false, {1, 0}}, {1, 2, 8}},
                      Group{{{Xor, 8}, true, {1, 0}}, {1, 2, 9}},
                      Group{{{Bits, 8}, false, {}, {{0, 1}, {2, 9}}}, {1, 10}}});
  mpz_class seed;
  BitString sealed;
  std::vector<mpz_class> exported;
  const std::array seals = {Seal{5, 8}};
  const std::array slots = {5U};
  host.beginFile(seed);
  host.seal(seals, sealed);
  host.exportSlots(slots, exported);
  host.wait();
  host.compact(Limbs{0x35});
}

}  // namespace

void greeting(std::string_view bytes) {
  accepts<Malformed>([&] { wire::parseVersion(bytes, wire::Role::Host); });
  accepts<Malformed>([&] { wire::parseFingerprint(bytes); });
  accepts<Malformed>([&] { wire::parseHeader(bytes); });
  // Taking an offer is slow, so few inputs try.
  if (bytes.size() % 64 == 0) {
    accepts<Malformed>([&] { const BaseAnswer taken(damaged(honest().tapped.answers[0], bytes)); });
  }
}

void blindRequest(std::string_view bytes) {
  const PublicKey& key = honest().key;
  for (const std::string& payload :
       {std::string(bytes), damaged(honest().round.message(), bytes)}) {
    accepts<Malformed>([&] {
      wire::Reader reader(payload);
      const wire::BlindRequest request = wire::readBlindRequest(reader, key);
      std::string message;
      wire::appendBlindRequest(message, request, key);
      ensure(payload.starts_with(message), "a request has only one encoding");

      // With sound transfers, so that the key holder goes on to answer it.
      static TappedSession tapped(secretKey());
      const BatchCircuits circuits(request.requests, wire::boundsIn(request.packs));
      const BitString masks = circuits.inputs([](uint32_t /*slot*/) { return Limbs(); });
      const size_t replyBytes = wire::replyCount(request.requests) * wire::numberBytes(key);
      if (circuits.tableBytes() + replyBytes > kMebibyte) return;
      std::string transfers(extensionBytes(masks.size()), '\0');
      tapped.session.transfers().extend(tapped.session.nextExtension(), masks, transfers);
      ensure(tapped.keyHolder.take(wire::Kind::Batch, message + transfers).value().size() ==
                 circuits.tableBytes() + replyBytes,
             "a request that is taken gets the answers that are due");
    });
  }
}

void blindAnswers(std::string_view bytes) {
  const std::string& answer = honest().answer;
  accepts<Malformed>([&] {
    // The replies come last.
    std::string reversed =
        damaged({answer.rbegin(), answer.rend()}, bytes.substr(0, answer.size()));
    const auto answers = honest().round.finish(std::string(reversed.rbegin(), reversed.rend()));
    ensure(honest().key.areCiphertexts(answers), "a reply that is taken gives ciphertexts");
  });
}

// The first byte picks a message or an answer. The second says whether the rest replaces it.
void sharesSession(std::string_view bytes) {
  if (bytes.size() < 2) return;
  const auto choice = static_cast<uint8_t>(bytes[0]);
  int left = choice % 32;
  const auto damage = [&](std::string& message) {
    if (left-- != 0) return;
    message = bytes[1] % 2 == 0 ? damaged(message, bytes.substr(2)) : std::string(bytes.substr(2));
  };
  TappedSession tapped(secretKey());
  tapped.onSend = [&](wire::Kind /*kind*/, std::string& message) { damage(message); };
  tapped.onAnswer = damage;
  Shares shares(32U << choice / 64);
  accepts<RunError>([&] {
    HostShares host(tapped.session, shares);
    takeEveryStep(host, shares);
  });
}

}  // namespace secc::fuzz
