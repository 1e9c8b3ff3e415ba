#include "runtime/oracle/key_holder.h"

#include <algorithm>
#include <utility>

#include "runtime/crypto/cancel.h"
#include "runtime/crypto/parallel.h"
#include "runtime/crypto/trapdoor.h"

namespace secc::runtime {
namespace {

constexpr size_t kAnswersInSlice = 8;
/// Enough for the look-ups of several vectors to share the cache.
constexpr size_t kMostZerosInSlice = 64;

/// What the key holder encrypts for a request, given its shares of the circuit's outputs.
std::vector<Limbs> replyTo(const Request& request, std::vector<Limbs> shares,
                           std::span<const Limbs> slots, const FixedModulus& modulus) {
  if (const auto* products = std::get_if<ProductSum>(&request)) {
    return {sumOfMaskedProducts(products->terms, slots, modulus)};
  }
  const auto* selection = std::get_if<Selection>(&request);
  if (selection == nullptr) {
    for (Limbs& share : shares) {
      if (share.size() >= modulus.width()) share = modulus.reduce(share);
    }
    return shares;
  }
  // Its share π of the sign, and π·(y + s) for each private y.
  std::vector<Limbs> plaintexts;
  auto share = shares.begin();
  for (const std::vector<uint32_t>& side : selection->values) {
    if (side.empty()) continue;
    plaintexts.push_back(*share);
    for (const uint32_t slot : side) {
      if (slot == kNoSlot) continue;
      plaintexts.push_back(choose(share->front(), slots[slot], Limbs(slots[slot].size())));
    }
    ++share;
  }
  return plaintexts;
}

}  // namespace

KeyHolder::KeyHolder(PrivateKey key, const std::atomic<bool>* cancel)
    : key_(std::move(key)),
      cancel_(cancel),
      zeros_([this](size_t count) { return makeZeros(count); }, key_.trapdoor().lanes()) {}

wire::Message KeyHolder::reply(const wire::Message& request) {
  using wire::Kind;
  throwIfCancelled(cancel_);
  const PublicKey& key = key_.publicKey();
  const bool isOpen = request.kind == Kind::OpenRequest;
  if (isOpen && request.payload.empty() && !transfers_) {
    return {Kind::Offer, transfers_.emplace().offer()};
  }
  if (!isOpen && (request.kind != Kind::BlindRequest || !transfers_)) {
    throw wire::Malformed("a message is not a request that is due");
  }
  const wire::Answers answers = isOpen
                                    ? answerOpenly(wire::parseOpenRequest(request.payload, key))
                                    : answerBlindly(wire::parseBlindRequest(request.payload, key));
  zeros_.restock();
  return {isOpen ? Kind::OpenAnswers : Kind::BlindAnswers, wire::encodeAnswers(answers, key)};
}

bool KeyHolder::stockSome() {
  return zeros_.addIfBelow(windowAnswers(key_.publicKey().bits()),
                           kMostZerosInSlice * threadCount());
}

std::vector<Limbs> KeyHolder::makeZeros(size_t count) const {
  const size_t lanes = key_.trapdoor().lanes();
  const size_t atOnce =
      std::min(kMostZerosInSlice, sliceCount(count, lanes * threadCount()) * lanes);
  std::vector<Limbs> zeros(count);
  parallelForSlices(count, atOnce, [&](Slice slice) {
    throwIfCancelled(cancel_);
    std::ranges::move(key_.trapdoor().freshZeros(slice.size), slice.of(zeros).begin());
  });
  return zeros;
}

wire::Answers KeyHolder::answerOpenly(const Batch& batch) {
  struct Choice {
    size_t test = 0;
    mp_limb_t SecretSign::* wanted = nullptr;
    uint32_t value = 0;
  };
  std::vector<mpz_class> tested;
  std::vector<Choice> choices;
  for (const Request& request : batch.requests) {
    const auto& [x, values] = std::get<Selection>(request);
    for (const uint32_t value : values[Selection::kPositive]) {
      choices.push_back({tested.size(), &SecretSign::isPositive, value});
    }
    for (const uint32_t value : values[Selection::kNegative]) {
      choices.push_back({tested.size(), &SecretSign::isNegative, value});
    }
    tested.push_back(batch.operands[x].ciphertext);
  }

  const Trapdoor& trapdoor = key_.trapdoor();
  std::vector<SecretSign> signs(tested.size());
  parallelForSlices(tested.size(), trapdoor.lanes(), [&](Slice slice) {
    throwIfCancelled(cancel_);
    std::ranges::copy(trapdoor.signs(slice.of(tested)), slice.of(signs).begin());
  });
  const std::vector<Limbs> zeros = zeros_.take(choices.size());
  wire::Answers answers{{}, std::vector<mpz_class>(choices.size())};
  const auto select = [&](size_t index) {
    const auto& [test, wanted, value] = choices[index];
    answers.ciphertexts[index] =
        trapdoor.select(signs[test].*wanted, batch.operands[value].ciphertext, zeros[index]);
  };
  parallelFor(choices.size(), select, kAnswersInSlice);
  return answers;
}

wire::Answers KeyHolder::answerBlindly(const wire::BlindRequest& request) {
  const CircuitLayout layout(request.requests, request.packs);
  const std::vector<Label> masks = transfers_->extend(request.point, request.matrix);
  const std::vector<Limbs> slots = unpack(key_, request.packs);

  wire::Answers answers{std::vector<uint64_t>(layout.firstWords.back()), {}};
  std::vector<std::vector<Limbs>> replies(request.requests.size());
  parallelForSlices(replies.size(), kCircuitsInSlice, [&](Slice slice) {
    const size_t firstWord = layout.firstWords[slice.first];
    Garbler garbler(transfers_->offset(), std::span(answers.table).subspan(firstWord),
                    tableWords_ + firstWord);
    for (size_t index = slice.first; index < slice.first + slice.size; ++index) {
      const Circuit& circuit = layout.circuits[index];
      const auto mask = std::span(masks).subspan(layout.firstBits[index], circuit.inputBits());
      const Limbs masked = mask.empty() ? Limbs() : circuit.input(slots[circuit.tested()]);
      replies[index] = replyTo(request.requests[index], circuit.run(garbler, mask, masked), slots,
                               key_.trapdoor().modulus());
    }
  });
  tableWords_ += answers.table.size();

  std::vector<Limbs> plaintexts;
  for (std::vector<Limbs>& reply : replies)
    std::ranges::move(reply, std::back_inserter(plaintexts));
  const std::vector<Limbs> zeros = zeros_.take(plaintexts.size());
  answers.ciphertexts.resize(plaintexts.size());
  const auto encrypt = [&](size_t index) {
    answers.ciphertexts[index] = key_.trapdoor().encrypt(plaintexts[index], zeros[index]);
  };
  parallelFor(plaintexts.size(), encrypt, kAnswersInSlice);
  return answers;
}

}  // namespace secc::runtime
