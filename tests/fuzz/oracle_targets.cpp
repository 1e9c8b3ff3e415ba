// Plays a host, or an oracle, that says anything at all.

#include <functional>
#include <string>

#include "runtime/formats/key_file.h"
#include "runtime/oracle/blind_round.h"
#include "runtime/oracle/key_holder.h"
#include "support/file.h"
#include "tests/fuzz/targets.h"

namespace secc::fuzz {
namespace {

using namespace runtime;
using port::Bound;
using wire::Malformed;

const PrivateKey& secretKey() {
  static const PrivateKey key = readPrivateKey(readFile(SECC_FIXTURE_KEY, kMaxKeyFileBytes), "key");
  return key;
}

/// An honest exchange with every kind of request.
struct Exchange {
  const PublicKey& key = secretKey().publicKey();
  KeyHolder keyHolder{secretKey(), nullptr};
  std::string offer = keyHolder.reply({wire::Kind::OpenRequest}).payload;
  TransferReceiver transfers{offer};
  Batch batch{{{2, Bound::below(5)}, {3, Bound::none()}, {1, Bound::open()}},
              {Selection{0, {{{1, 2}, {0}}}}, Split{0, {{0, 1}, {2, 3}}}, RangeTest{1, 8},
               ProductSum{{{0, 1, -1}}}}};
  BlindRound round{batch, key, transfers, std::bind_front(&PublicKey::freshZeros, &key), 0};
  std::string request = wire::encodeBlindRequest(round.request(), key);
  std::string answers = keyHolder.reply({wire::Kind::BlindRequest, request}).payload;
};

Exchange& honest() {
  static Exchange exchange;
  return exchange;
}

/// An honest message with `damage` laid over it, so that the fuzzer starts deep inside the parser.
std::string damaged(std::string message, std::string_view damage) {
  if (damage.size() > message.size()) message.resize(damage.size());
  for (size_t at = 0; at < damage.size(); ++at) message[at] ^= damage[at];
  return message;
}

}  // namespace

void openProtocol(std::string_view bytes) {
  const PublicKey& key = secretKey().publicKey();
  accepts<Malformed>([&] { wire::parseVersion(bytes, wire::Role::Host); });
  accepts<Malformed>([&] { wire::parseFingerprint(bytes); });
  accepts<Malformed>([&] { wire::parseHeader(bytes); });
  accepts<Malformed>([&] { wire::parseAnswers(bytes, {0, 2}, key); });
  accepts<Malformed>([&] { wire::parseRefusal(bytes); });
  accepts<Malformed>([&] {
    ensure(wire::encodeOpenRequest(wire::parseOpenRequest(bytes, key), key) == bytes,
           "a request has only one encoding");
  });
}

void blindRequest(std::string_view bytes) {
  const PublicKey& key = honest().key;
  for (const std::string& payload : {std::string(bytes), damaged(honest().request, bytes)}) {
    accepts<Malformed>([&] {
      const wire::BlindRequest request = wire::parseBlindRequest(payload, key);
      ensure(wire::encodeBlindRequest(request, key) == payload, "a request has only one encoding");
      const wire::AnswersDue due =
          wire::answersDue(request.requests, CircuitLayout(request.requests, request.packs));
      ensure(honest().keyHolder.reply({wire::Kind::BlindRequest, payload}).payload.size() ==
                 due.bytes(key),
             "a request that is taken gets the answers that are due");
    });
  }
}

void blindAnswers(std::string_view bytes) {
  const BlindRound& round = honest().round;
  for (const std::string& payload : {std::string(bytes), damaged(honest().answers, bytes)}) {
    accepts<Malformed>([&] {
      const auto answers = round.finish(wire::parseAnswers(payload, round.due(), honest().key));
      ensure(honest().key.areCiphertexts(answers), "a reply that is taken gives ciphertexts");
    });
  }
  // Taking an offer is slow, so few inputs try.
  if (bytes.size() % 64 == 0) {
    accepts<Malformed>([&] { const TransferReceiver taken(damaged(honest().offer, bytes)); });
  }
}

}  // namespace secc::fuzz
