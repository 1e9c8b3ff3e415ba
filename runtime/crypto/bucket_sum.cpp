#include "runtime/crypto/bucket_sum.h"

#include <algorithm>

#include "runtime/crypto/parallel.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

/// The buckets of one thread then stay in its cache.
constexpr unsigned kWidestDigit = 8;

/// The terms in the ring's form: term i is in lane i % lanes of vector i / lanes.
struct EnteredTerms {
  std::vector<Residues> bases;
  std::vector<Limbs> weights;
};

/// Each lane takes a place of the weights, from `firstPlace` on, and finds Π base^digit there. Each
/// base goes to the bucket of its digit, and a running product then counts bucket d just d times.
Residues sumOfDigits(const LaneRing& ring, const EnteredTerms& terms, size_t firstPlace,
                     unsigned digitBits) {
  const size_t lanes = ring.lanes();
  std::vector<Residues> buckets(size_t{1} << digitBits, ring.one());
  Residues base = ring.one();
  Residues chosen = ring.one();
  for (size_t term = 0; term < terms.weights.size(); ++term) {
    const auto bucketOf = [&](size_t lane) -> Residues& {
      return buckets[bitsAt(terms.weights[term], (firstPlace + lane) * digitBits, digitBits)];
    };
    for (size_t lane = 0; lane < lanes; ++lane) {
      ring.copyLane(base, lane, terms.bases[term / lanes], term % lanes);
      ring.copyLane(chosen, lane, bucketOf(lane), lane);
    }
    ring.multiply(chosen, base);
    for (size_t lane = 0; lane < lanes; ++lane) ring.copyLane(bucketOf(lane), lane, chosen, lane);
  }
  Residues running = ring.one();
  Residues total = ring.one();
  for (size_t digit = buckets.size(); digit-- > 1;) {
    ring.multiply(running, buckets[digit]);
    ring.multiply(total, running);
  }
  return total;
}

}  // namespace

mpz_class sumInBuckets(const LaneRing& ring, std::span<const WeightedCiphertext> terms) {
  const size_t lanes = ring.lanes();
  EnteredTerms entered{std::vector<Residues>(sliceCount(terms.size(), lanes)), {}};
  parallelForSlices(terms.size(), lanes, [&](Slice slice) {
    std::vector<Limbs> numbers;
    for (const WeightedCiphertext& term : slice.of(terms)) {
      numbers.push_back(toLimbs(*term.ciphertext));
    }
    entered.bases[slice.first / lanes] = ring.enter(numbers);
  });
  size_t bits = 0;
  for (const WeightedCiphertext& term : terms) {
    entered.weights.push_back(toLimbs(term.weight));
    bits = std::max<size_t>(bits, bitLength(term.weight));
  }

  const auto work = [&](unsigned width) {
    return sliceCount(bits, width * lanes) * (terms.size() + (size_t{2} << width));
  };
  unsigned digitBits = 1;
  for (unsigned width = 2; width <= kWidestDigit; ++width) {
    if (work(width) < work(digitBits)) digitBits = width;
  }
  std::vector<Limbs> places(sliceCount(bits, digitBits));
  parallelForSlices(places.size(), lanes, [&](Slice slice) {
    std::ranges::move(ring.leave(sumOfDigits(ring, entered, slice.first, digitBits), slice.size),
                      slice.of(places).begin());
  });

  const mpz_class modulus = toNumber(ring.modulusOf(0).square.limbs());
  mpz_class sum = 1;
  for (size_t place = places.size(); place-- > 0;) {
    for (unsigned bit = 0; bit < digitBits; ++bit) sum = sum * sum % modulus;
    sum = sum * publish(places[place]) % modulus;
  }
  return sum;
}

}  // namespace secc::runtime
