#include "runtime/oracle/batch_circuits.h"

#include <sodium.h>

#include <algorithm>
#include <array>

#include "runtime/crypto/parallel.h"
#include "support/error.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

/// So many copies of a circuit run side by side.
constexpr size_t kLanes = 128;

/// A range test subtracts so many low limbs, and a hash of the rest in one more. A value in range
/// carries into the rest with a chance below 2^-64.
size_t lowLimbs(unsigned rangeBits) {
  return sliceCount(rangeBits, GMP_NUMB_BITS) + 1;
}

uint32_t testedSlot(const Request& request) {
  if (const auto* selection = std::get_if<Selection>(&request)) return selection->tested;
  if (const auto* split = std::get_if<Split>(&request)) return split->tested;
  return std::get<RangeTest>(request).tested;
}

Circuit circuitOf(const Request& request, std::span<const port::Bound> bounds) {
  if (const auto* selection = std::get_if<Selection>(&request)) {
    return Circuit::sign(bounds[selection->tested], UINT16_MAX,
                         !selection->values[Selection::kPositive].empty(),
                         !selection->values[Selection::kNegative].empty());
  }
  if (const auto* test = std::get_if<RangeTest>(&request)) {
    return {.kind = Circuit::Kind::Range,
            .inputBits = static_cast<unsigned>((lowLimbs(test->bits) + 1) * GMP_NUMB_BITS),
            .rangeBits = test->bits};
  }
  Circuit circuit{Circuit::Kind::Bits};
  for (const auto [first, width] : fieldsOf(request)) {
    circuit.inputBits = std::max(circuit.inputBits, first + width);
  }
  return circuit;
}

/// Σ 2^i·(share of wire i). Each pair of shares adds up to 2^64 plus the bit, but for a chance of
/// 2^-63.
Limbs shareOfField(Gates& gates, std::span<const Label> wires) {
  std::vector<uint64_t> shares(wires.size(), 1);
  gates.multiply(wires, {}, std::span(shares));
  Limbs total(sliceCount(wires.size(), GMP_NUMB_BITS) + 1);
  Limbs share(total.size());
  for (size_t index = wires.size(); index-- > 0;) {
    share.front() = shares[index];
    mpn_add_n(total.data(), total.data(), total.data(), std::ssize(total));
    mpn_add_n(total.data(), total.data(), share.data(), std::ssize(total));
  }
  return total;
}

std::vector<Limbs> sharesOf(const Request& request, Gates& gates, std::span<const Label> outputs) {
  std::vector<Limbs> shares;
  if (std::holds_alternative<Selection>(request)) {
    for (const Label sign : outputs) shares.push_back({sign.lowestBit()});
  }
  for (const auto [first, width] : fieldsOf(request)) {
    shares.push_back(shareOfField(gates, outputs.subspan(first, width)));
  }
  return shares;
}

}  // namespace

std::vector<port::Field> fieldsOf(const Request& request) {
  if (const auto* split = std::get_if<Split>(&request)) return split->fields;
  if (const auto* test = std::get_if<RangeTest>(&request))
    return {{0, test->bits}, {test->bits, 1}};
  return {};
}

BatchCircuits::BatchCircuits(std::span<const Request> requests, std::span<const port::Bound> bounds)
    : requests_(requests) {
  for (size_t index = 0; index < requests.size(); ++index) {
    const Circuit circuit = circuitOf(requests[index], bounds);
    if (circuit.outputBits() == 0) continue;
    users_[circuit].push_back(index);
    inputBits_ += circuit.inputBits;
    tableBytes_ += circuit.andGates() * kAndGateBytes;
    for (const port::Field field : fieldsOf(requests[index])) {
      tableBytes_ += field.width * sizeof(uint64_t);
    }
  }
}

BitString BatchCircuits::inputs(const std::function<Limbs(uint32_t)>& numberOf) const {
  BitString bits;
  for (const auto& [circuit, users] : users_) {
    for (const size_t index : users) {
      Limbs number = numberOf(testedSlot(requests_[index]));
      if (circuit.kind == Circuit::Kind::Range) {
        const auto high = std::as_bytes(std::span(number).subspan(lowLimbs(circuit.rangeBits)));
        std::array<mp_limb_t, 2> hash;
        crypto_generichash(reinterpret_cast<unsigned char*>(hash.data()), sizeof(hash),
                           reinterpret_cast<const unsigned char*>(high.data()), high.size(),
                           nullptr, 0);
        number[lowLimbs(circuit.rangeBits)] = hash.front();
      }
      bits.append(number, circuit.inputBits);
    }
  }
  return bits;
}

std::vector<std::vector<Limbs>> BatchCircuits::run(Gates gates, std::span<const Label> r,
                                                   const BitString& z) const {
  std::vector<std::vector<Limbs>> shares(requests_.size());
  size_t firstBit = 0;
  for (const auto& [circuit, users] : users_) {
    for (size_t part = 0; part < sliceCount(users.size(), kLanes); ++part) {
      const auto lanes = sliceAt(part, users.size(), kLanes).of(users);
      const size_t bits = lanes.size() * circuit.inputBits;
      const Labels outputs = circuit.run(gates, r.subspan(firstBit, bits), z, firstBit);
      firstBit += bits;
      for (size_t lane = 0; lane < lanes.size(); ++lane) {
        const Slice own{lane * circuit.outputBits(), circuit.outputBits()};
        shares[lanes[lane]] = sharesOf(requests_[lanes[lane]], gates, own.of(outputs));
      }
    }
  }
  ensure(gates.isTableUsedUp(), "a batch's table is as long as was counted");
  return shares;
}

mpz_class BatchCircuits::surplus(unsigned width) {
  return (powerOfTwo(width) - 1) << GMP_NUMB_BITS;
}

}  // namespace secc::runtime
