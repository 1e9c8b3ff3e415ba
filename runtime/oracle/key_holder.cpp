#include "runtime/oracle/key_holder.h"

#include <algorithm>
#include <utility>

#include "runtime/crypto/cancel.h"
#include "runtime/crypto/parallel.h"
#include "runtime/crypto/trapdoor.h"
#include "runtime/oracle/batch_circuits.h"
#include "runtime/oracle/messages.h"
#include "runtime/oracle/session.h"

namespace secc::runtime {
namespace {

constexpr size_t kRequestsInSlice = 64;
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
    : key_(std::move(key)), cancel_(cancel) {}

std::optional<std::string> KeyHolder::take(wire::Kind kind, std::string_view payload) {
  throwIfCancelled(cancel_);
  wire::Reader reader(payload);
  std::optional<std::string> answer = dispatch(kind, reader);
  reader.requireEnd();
  return answer;
}

std::optional<std::string> KeyHolder::dispatch(wire::Kind kind, wire::Reader& reader) {
  using enum wire::Kind;
  requireOfPeer((kind == Begin) != transfers_.has_value(), "a message is not one that is due");
  if (kind == Batch) return answerBatch(reader);
  if (kind == BeginShares && !shares_) {
    std::string answer;
    shares_.emplace(key_, *transfers_, extensions_, saltToKeyHolder_, reader, answer);
    return answer;
  }
  if (kind == Begin) {
    begin(reader);
  } else if (kind != Stock && kind != Pause) {
    return dispatchOnShares(kind, reader);
  }
  return std::nullopt;
}

std::optional<std::string> KeyHolder::dispatchOnShares(wire::Kind kind, wire::Reader& reader) {
  using enum wire::Kind;
  using Step = std::pair<wire::Kind, void (KeyHolderShares::*)(wire::Reader&)>;
  constexpr auto kSteps = std::to_array<Step>({{Tape, &KeyHolderShares::apply},
                                               {Return, &KeyHolderShares::finish},
                                               {Resize, &KeyHolderShares::resize},
                                               {Seeds, &KeyHolderShares::addSeeds},
                                               {wire::Kind::Load, &KeyHolderShares::load},
                                               {Import, &KeyHolderShares::import},
                                               {Compact, &KeyHolderShares::compact}});
  requireOfPeer(shares_.has_value(), "a message is not one that is due");
  if (kind == Jobs) return shares_->run(reader);
  if (kind == wire::Kind::Seal) return shares_->seal(reader);
  if (kind == Export) return encryptFromStock(shares_->exportSlots(reader));
  if (kind == NewSeed) return encrypt(std::array{shares_->beginFile()}, makeZeros(1));
  const auto* step = std::ranges::find(kSteps, kind, &Step::first);
  requireOfPeer(step != kSteps.end(), "a message is not one that is due");
  ((*shares_).*step->second)(reader);
  return std::nullopt;
}

void KeyHolder::begin(wire::Reader& reader) {
  const std::string_view reply = reader.bytes(kReplyBytes);
  transfers_.emplace(offset_, base_.finish(reply), reader.bytes(kTreesBytes),
                     saltOf(offer(), reply, kToHost));
  saltToKeyHolder_ = saltOf(offer(), reply, kToKeyHolder);
}

std::string KeyHolder::answerBatch(wire::Reader& reader) {
  const wire::BlindRequest request = wire::readBlindRequest(reader, key_.publicKey());
  const BatchCircuits circuits(request.requests, wire::boundsIn(request.packs));
  const size_t replyBytes =
      wire::replyCount(request.requests) * wire::numberBytes(key_.publicKey());
  requireOfPeer(circuits.tableBytes() + replyBytes <= wire::kMaxPayloadBytes,
                "the answers to a request would not fit a message");
  const uint64_t extension = extensions_++;
  const Labels masks =
      transfers_->extend(extension, circuits.inputBits(), reader.bytes(reader.remaining()));
  const std::vector<Limbs> slots = unpack(key_, request.packs);

  std::string answer(circuits.tableBytes(), '\0');
  std::vector<std::vector<Limbs>> shares =
      circuits.run(transfers_->garbler(extension, answer), masks,
                   circuits.inputs([&](uint32_t slot) { return slots[slot]; }));
  const auto reply = [&](size_t index) {
    shares[index] = replyTo(request.requests[index], std::move(shares[index]), slots,
                            key_.trapdoor().modulus());
  };
  parallelFor(shares.size(), reply, kRequestsInSlice);
  std::vector<Limbs> plaintexts;
  for (std::vector<Limbs>& each : shares) std::ranges::move(each, std::back_inserter(plaintexts));
  return answer + encryptFromStock(plaintexts);
}

ZeroStock<Limbs>& KeyHolder::zeros() {
  if (!zeros_)
    zeros_.emplace(std::bind_front(&KeyHolder::makeZeros, this), key_.trapdoor().lanes());
  return *zeros_;
}

bool KeyHolder::stockSome() {
  return zeros().addIfBelow(windowAnswers(key_.publicKey().bits()),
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

std::string KeyHolder::encrypt(std::span<const Limbs> plaintexts,
                               const std::vector<Limbs>& zeros) const {
  std::vector<mpz_class> ciphertexts(plaintexts.size());
  const auto encryptOne = [&](size_t index) {
    ciphertexts[index] = key_.trapdoor().encrypt(plaintexts[index], zeros[index]);
  };
  parallelFor(plaintexts.size(), encryptOne, kAnswersInSlice);
  std::string bytes;
  wire::appendNumbers(bytes, ciphertexts, wire::numberBytes(key_.publicKey()));
  return bytes;
}

std::string KeyHolder::encryptFromStock(std::span<const Limbs> plaintexts) {
  std::string bytes = encrypt(plaintexts, zeros().take(plaintexts.size()));
  zeros().restock();
  return bytes;
}

}  // namespace secc::runtime
