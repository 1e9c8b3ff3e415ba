#include "driver/api/time_model.h"

#include <gmpxx.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "driver/api/steps.h"
#include "middle/target.h"
#include "runtime/crypto/kernels/choice.h"
#include "runtime/crypto/power.h"
#include "runtime/crypto/residue_ring.h"

namespace secc::api {
namespace {

/// An open operation of the IR is some ten instructions. They rarely matter beside one G.
constexpr double kOpenOperationSeconds = 30e-9;

/// The lowering's figures are in microseconds of a machine whose exponentiation takes this many.
constexpr double kTargetExponentiation = 250;

/// In exponentiations: the packs of a round trip, and the vector lanes that it leaves idle.
constexpr double kRoundTripExponentiations = 12;

/// Of the base transfers, which no key size changes.
constexpr double kHandshakeSeconds = 0.02;

/// On shares, what both parties spend: in hashes of a label, and in seconds besides.
struct ShareCost {
  double hashes;
  double seconds;
};
constexpr ShareCost kPerTransfer{5, 10e-9};
constexpr ShareCost kPerAndGate{6, 4e-9};
constexpr ShareCost kPerWord{3, 4e-9};
constexpr ShareCost kPerExtension{3000, 8e-6};
constexpr double kByteSeconds = 0.7e-9;
constexpr double kTapeEntrySeconds = 25e-9;
constexpr double kInstructionSeconds = 5e-9;
constexpr double kShareTripSeconds = 20e-6;

double real(uint64_t count) {
  return static_cast<double>(count);
}

/// The least of a few trials, as other processes only ever add time.
template <typename Action>
double measure(const Action& action) {
  constexpr int kTrials = 4;
  double best = std::numeric_limits<double>::infinity();
  for (int trial = 0; trial < kTrials; ++trial) {
    double seconds = 0;
    timed(seconds, action);
    best = std::min(best, seconds);
  }
  return best;
}

mpz_class oddNumber(unsigned bits) {
  return (mpz_class(1) << bits) / 7 * 5 | 1;
}

double multiplicationSeconds(unsigned keyBits) {
  constexpr int kRepeats = 32;
  const runtime::ResidueRing ring(oddNumber(keyBits));
  const runtime::Residue factor = ring.fromX(oddNumber(2 * keyBits - 2));
  runtime::Residue product = ring.copy(factor);
  return measure([&] {
           for (int step = 0; step < kRepeats; ++step) product = ring.multiply(product, factor);
         }) /
         kRepeats;
}

/// Of one exponentiation modulo p², among others that share the processor's vector unit.
double exponentiationSeconds(unsigned keyBits) {
  constexpr unsigned kLongestExponent = 512;
  const unsigned primeBits = keyBits / 2;
  const unsigned exponentBits = std::min(primeBits, kLongestExponent);
  const mpz_class prime = oddNumber(primeBits);
  const runtime::LaneRing ring(runtime::chosenKernel(),
                               {runtime::SquareModulus(runtime::toLimbs(prime))});
  const runtime::Power power{ring.one(), {runtime::toLimbs(oddNumber(exponentBits))}, exponentBits};
  return measure([&] { runtime::raise(ring, power); }) * primeBits / exponentBits /
         static_cast<double>(ring.lanes());
}

double hashSeconds() {
  constexpr size_t kLabels = 1024;
  const runtime::GateKernel& kernel = runtime::chosenGateKernel();
  const runtime::AesKey key = kernel.expand({});
  runtime::Labels labels(kLabels, runtime::Label{});
  return measure([&] { kernel.hash({&key, {}}, labels.data(), {}, kLabels, labels.data()); }) /
         kLabels;
}

}  // namespace

TimeModel::TimeModel(unsigned keyBits, bool embedG, runtime::Cells cells, double latencySeconds)
    : keyBits_(keyBits),
      embedG_(embedG),
      isOnShares_(cells == runtime::Cells::Shares),
      latency_(latencySeconds),
      multiplication_(isOnShares_ ? kTapeEntrySeconds : multiplicationSeconds(keyBits)),
      exponentiation_(embedG || isOnShares_ ? 0 : exponentiationSeconds(keyBits)),
      hash_(isOnShares_ ? hashSeconds() : 0) {}

double TimeModel::work(const backend::Cost& cost) const {
  const double requests = embedG_       ? embeddedRequests(cost)
                          : isOnShares_ ? sharedRequests(cost)
                                        : blindRequests(cost);
  return requests + real(cost.additions) * multiplication_ +
         real(cost.openOperations) * kOpenOperationSeconds;
}

double TimeModel::work(const runtime::Rehearsal& rehearsal) const {
  const auto& [effort, tapeEntries, extensions, bytes] = rehearsal.forecast;
  const auto times = [&](uint64_t count, ShareCost each) {
    return real(count) * (each.hashes * hash_ + each.seconds);
  };
  return times(effort.inputBits + effort.turnedBits, kPerTransfer) +
         times(effort.andGates, kPerAndGate) +
         times(effort.words + effort.returnedWords, kPerWord) + times(extensions, kPerExtension) +
         real(bytes) * kByteSeconds + real(tapeEntries) * kTapeEntrySeconds +
         real(rehearsal.counts.instructions.total()) * kInstructionSeconds;
}

double TimeModel::waiting(uint64_t roundTrips) const {
  if (roundTrips == 0) return 0;
  const double each = isOnShares_ ? kShareTripSeconds : kRoundTripExponentiations * exponentiation_;
  return kHandshakeSeconds + real(roundTrips) * (each + latency_);
}

// Each request takes a transfer and an AND gate for each bit of one operand.
double TimeModel::sharedRequests(const backend::Cost& cost) const {
  const double operands = real(cost.boundedOperands + cost.unboundedOperands);
  if (operands == 0) return 0;
  const double bits = real(cost.boundedBits + cost.unboundedOperands * port::kPlaintextBits);
  const double perBit = (kPerTransfer.hashes + kPerAndGate.hashes) * hash_ + kPerTransfer.seconds +
                        kPerAndGate.seconds + runtime::kAndGateBytes * kByteSeconds;
  return real(cost.signs + cost.splits + cost.products) * bits / operands * perBit;
}

// It raises x to φ(N) by multiplications, and hides an answer with two more.
double TimeModel::embeddedRequests(const backend::Cost& cost) const {
  return real(cost.signTests * keyBits_ + 2 * cost.gCalls) * multiplication_;
}

double TimeModel::blindRequests(const backend::Cost& cost) const {
  constexpr middle::Target kTarget = middle::Target::blindOracle();
  const uint64_t operands = cost.boundedOperands + cost.unboundedOperands;
  const uint64_t others = cost.signTests + cost.splits + 2 * cost.products;
  const uint64_t privateValues = operands - std::min(operands, others);
  const double masking =
      real(cost.boundedOperands) * kTarget.masking(0) +
      real(cost.boundedBits + cost.unboundedOperands * keyBits_) * kTarget.maskedBit;
  const double answers = real(cost.signs + cost.fields) * kTarget.call +
                         real(privateValues) * kTarget.privateValue +
                         real(cost.products) * kTarget.productTerm;
  return (masking + answers) * exponentiation_ / kTargetExponentiation;
}

}  // namespace secc::api
