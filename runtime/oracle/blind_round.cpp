#include "runtime/oracle/blind_round.h"

#include <utility>

#include "runtime/crypto/parallel.h"

namespace secc::runtime {
namespace {

wire::BlindRequest onSlots(const Batch& batch, const Masking& masking) {
  wire::BlindRequest request{masking.packs, batch.requests};
  for (Request& each : request.requests) {
    for (uint32_t* value : valuesOf(each)) *value = masking.slotOf[*value];
  }
  return request;
}

}  // namespace

BlindRound::BlindRound(const Batch& batch, const PublicKey& key, const TransferReceiver& transfers,
                       uint64_t extension,
                       const std::function<std::vector<mpz_class>(size_t)>& freshZeros)
    : batch_(batch),
      key_(key),
      transfers_(transfers),
      extension_(extension),
      masking_(maskAndPack(key, batch.operands, freshZeros)),
      request_(onSlots(batch, masking_)),
      circuits_(request_.requests, wire::boundsIn(request_.packs)),
      replies_(wire::replyCount(request_.requests)) {
  std::vector<const mpz_class*> maskOfSlot(batch.operands.size());
  for (size_t operand = 0; operand < batch.operands.size(); ++operand) {
    const uint32_t slot = masking_.slotOf[operand];
    if (slot != kNoSlot) maskOfSlot[slot] = &masking_.masks[operand];
  }
  const BitString masks = circuits_.inputs([&](uint32_t slot) {
    return toLimbs(*maskOfSlot[slot], sliceCount(key.bits(), GMP_NUMB_BITS));
  });
  wire::appendBlindRequest(message_, request_, key);
  const size_t start = message_.size();
  message_.resize(start + extensionBytes(masks.size()));
  maskWires_ = transfers.extend(extension, masks, std::span(message_).subspan(start));
}

std::vector<std::vector<Limbs>> BlindRound::shares(std::string_view answer) const {
  return circuits_.run(transfers_.evaluator(extension_, answer.substr(0, circuits_.tableBytes())),
                       maskWires_, {});
}

// π·y = π·(y + s) − s·π, which is exact for every y modulo N.
Combination BlindRound::timesShare(uint32_t value, const mpz_class& share,
                                   const mpz_class*& reply) const {
  const auto& [ciphertext, bound] = batch_.operands[value];
  if (bound != port::Bound::open()) return {{{reply++, 1}, {&share, -masking_.masks[value]}}};
  mpz_class y = ciphertext / key_.modulus();
  if (2 * y > key_.modulus()) y -= key_.modulus();
  return {{{&share, y}}};
}

// A sign is the key holder's share π, or 1 − π if the host's share flips it. So a selection gives
// π·y or y − π·y. Both are computed, and one is chosen by a conditional copy.
std::vector<mpz_class> BlindRound::finish(std::string_view answer,
                                          const Combine& arithmetic) const {
  const std::vector<std::vector<Limbs>> allShares = shares(answer);
  wire::Reader reader(answer.substr(circuits_.tableBytes()));
  const std::vector<mpz_class> replies = reader.ciphertexts(replies_, key_);
  const mpz_class* reply = replies.data();
  struct Choice {
    size_t result;
    uint32_t value;
    mp_limb_t isFlipped;
  };
  std::vector<Choice> choices;
  std::vector<Combination> wanted;
  for (size_t index = 0; index < allShares.size(); ++index) {
    const Request& request = batch_.requests[index];
    auto share = allShares[index].begin();
    if (const auto* selection = std::get_if<Selection>(&request)) {
      for (const std::vector<uint32_t>& side : selection->values) {
        if (side.empty()) continue;
        const mpz_class& theirs = *reply++;
        for (const uint32_t value : side) {
          choices.push_back({wanted.size(), value, share->front()});
          wanted.push_back(timesShare(value, theirs, reply));
        }
        ++share;
      }
    } else if (const auto* products = std::get_if<ProductSum>(&request)) {
      wanted.push_back(productCorrection(products->terms, batch_.operands, masking_.masks));
      wanted.back().terms.push_back({reply++, 1});
    }
    for (const port::Field field : fieldsOf(request)) {
      wanted.push_back({{{reply++, 1}}, toNumber(*share++) - BatchCircuits::surplus(field.width)});
    }
  }
  std::vector<mpz_class> results = arithmetic(key_, wanted);

  wanted.clear();
  for (const Choice& choice : choices) {
    wanted.push_back(
        {{{&batch_.operands[choice.value].ciphertext, 1}, {&results[choice.result], -1}}});
  }
  const std::vector<mpz_class> complements = arithmetic(key_, wanted);
  const size_t width = mpz_size(key_.modulusSquared().get_mpz_t());
  for (size_t index = 0; index < choices.size(); ++index) {
    mpz_class& result = results[choices[index].result];
    result = toNumber(choose(choices[index].isFlipped, toLimbs(complements[index], width),
                             toLimbs(result, width)));
  }
  return results;
}

}  // namespace secc::runtime
