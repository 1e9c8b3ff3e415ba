#include "driver/api/time_model.h"

#include <gmpxx.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "driver/api/steps.h"
#include "runtime/crypto/kernels/choice.h"
#include "runtime/crypto/power.h"
#include "runtime/machine/residue_ring.h"

namespace secc::api {
namespace {

/// An open operation of the IR is some ten instructions. They rarely matter beside one G.
constexpr double kOpenOperationSeconds = 30e-9;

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

}  // namespace

// An embedded G raises x to φ(N) by multiplications, and hides an answer with two more. The oracle
// tests a sign modulo p², and makes an answer's randomness modulo p² and q².
TimeModel::TimeModel(unsigned keyBits, bool embedG)
    : addition_(multiplicationSeconds(keyBits)),
      signTest_(embedG ? keyBits * addition_ : exponentiationSeconds(keyBits)),
      gCall_(embedG ? 2 * addition_ : 2 * signTest_ + 8 * addition_) {}

double TimeModel::seconds(const backend::Cost& cost) const {
  return static_cast<double>(cost.gCalls + cost.products + cost.fields) * gCall_ +
         static_cast<double>(cost.splits) * signTest_ +
         static_cast<double>(cost.signTests) * signTest_ +
         static_cast<double>(cost.additions) * addition_ +
         static_cast<double>(cost.openOperations) * kOpenOperationSeconds;
}

}  // namespace secc::api
