#include "runtime/oracle/blind_round.h"

#include <utility>

#include "runtime/crypto/parallel.h"

namespace secc::runtime {
namespace {

wire::BlindRequest onSlots(const Batch& batch, const Masking& masking) {
  wire::BlindRequest request{{}, masking.packs, batch.requests, {}};
  for (Request& each : request.requests) {
    for (uint32_t* value : valuesOf(each)) *value = masking.slotOf[*value];
  }
  return request;
}

/// A field is the sum of the key holder's share, which is in `reply`, and the host's.
Combination field(unsigned width, const Limbs& share, const mpz_class*& reply) {
  return {{{reply++, 1}}, toNumber(share) - Circuit::surplus(width)};
}

}  // namespace

BlindRound::BlindRound(const Batch& batch, const PublicKey& key, TransferReceiver& transfers,
                       const std::function<std::vector<mpz_class>(size_t)>& freshZeros,
                       uint64_t tableWords)
    : batch_(batch),
      key_(key),
      tableWords_(tableWords),
      masking_(maskAndPack(key, batch.operands, freshZeros)),
      request_(onSlots(batch, masking_)),
      layout_(request_.requests, request_.packs) {
  std::vector<const mpz_class*> maskOfSlot(batch.operands.size());
  for (size_t operand = 0; operand < batch.operands.size(); ++operand) {
    const uint32_t slot = masking_.slotOf[operand];
    if (slot != kNoSlot) maskOfSlot[slot] = &masking_.masks[operand];
  }
  const size_t width = sliceCount(key.bits(), GMP_NUMB_BITS);
  std::vector<uint64_t> choices(sliceCount(layout_.firstBits.back(), GMP_NUMB_BITS));
  size_t at = 0;
  for (const Circuit& circuit : layout_.circuits) {
    if (circuit.inputBits() == 0) continue;
    const Limbs input = circuit.input(toLimbs(*maskOfSlot[circuit.tested()], width));
    for (size_t bit = 0; bit < circuit.inputBits(); ++bit, ++at) {
      choices[at / GMP_NUMB_BITS] |= bitsAt(input, bit, 1) << at % GMP_NUMB_BITS;
    }
  }
  TransferReceiver::Extension extension = transfers.extend(choices);
  request_.point = transfers.point();
  request_.matrix = std::move(extension.matrix);
  maskWires_ = std::move(extension.labels);
}

std::vector<std::vector<Limbs>> BlindRound::shares(const wire::Answers& answers) const {
  std::vector<std::vector<Limbs>> shares(layout_.circuits.size());
  parallelForSlices(shares.size(), kCircuitsInSlice, [&](Slice slice) {
    const size_t firstWord = layout_.firstWords[slice.first];
    GateEvaluator evaluator(std::span(answers.table).subspan(firstWord), tableWords_ + firstWord);
    for (size_t index = slice.first; index < slice.first + slice.size; ++index) {
      const Circuit& circuit = layout_.circuits[index];
      const auto mask =
          std::span(maskWires_).subspan(layout_.firstBits[index], circuit.inputBits());
      shares[index] = circuit.run(evaluator, mask, {});
    }
  });
  return shares;
}

// The sign is π, or 1 − π if the host's share flips it. So the answer is π·y or y − π·y, where
// π·y = π·(y + s) − s·π. That is exact for every y modulo N.
Combination BlindRound::select(uint32_t value, bool isFlipped, const mpz_class& share,
                               const mpz_class*& reply) const {
  const int sign = isFlipped ? -1 : 1;
  const auto& [ciphertext, bound] = batch_.operands[value];
  if (bound == port::Bound::open()) {
    mpz_class y = ciphertext / key_.modulus();
    if (2 * y > key_.modulus()) y -= key_.modulus();
    return {{{&share, sign * y}}, isFlipped ? y : 0};
  }
  return {
      {{reply++, sign}, {&share, -sign * masking_.masks[value]}, {&ciphertext, isFlipped ? 1 : 0}}};
}

std::vector<mpz_class> BlindRound::finish(const wire::Answers& answers) const {
  const std::vector<std::vector<Limbs>> allShares = shares(answers);
  const mpz_class* reply = answers.ciphertexts.data();
  std::vector<Combination> results;
  for (size_t index = 0; index < allShares.size(); ++index) {
    const Request& request = batch_.requests[index];
    auto share = allShares[index].begin();
    if (const auto* selection = std::get_if<Selection>(&request)) {
      for (const std::vector<uint32_t>& side : selection->values) {
        if (side.empty()) continue;
        const bool isFlipped = share++->front() != 0;
        const mpz_class& theirs = *reply++;
        for (const uint32_t value : side)
          results.push_back(select(value, isFlipped, theirs, reply));
      }
    } else if (const auto* split = std::get_if<Split>(&request)) {
      for (const port::Field each : split->fields)
        results.push_back(field(each.width, *share++, reply));
    } else if (const auto* test = std::get_if<RangeTest>(&request)) {
      for (const unsigned width : {test->bits, 1U})
        results.push_back(field(width, *share++, reply));
    } else {
      results.push_back(
          productCorrection(std::get<ProductSum>(request).terms, batch_.operands, masking_.masks));
      results.back().terms.push_back({reply++, 1});
    }
  }
  return combine(key_, results);
}

}  // namespace secc::runtime
