#include "runtime/crypto/lane_sums.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <utility>

#include "runtime/crypto/bucket_sum.h"
#include "runtime/crypto/parallel.h"
#include "support/numbers.h"

namespace secc::runtime {
namespace {

/// The work of one lane: a pack, or some terms of a sum.
template <typename Part>
struct Strand {
  size_t result = 0;
  size_t bits = 0;  ///< The length of its chain of squarings.
  std::span<const Part> parts;
};

/// For each of `count` results, the product of what `evaluate` makes of its strands. A group of
/// lanes takes as long as its longest strand, so like goes with like.
template <typename Part, typename Evaluate>
std::vector<mpz_class> evaluateStrands(const Rings& rings, std::vector<Strand<Part>> strands,
                                       size_t count, const Evaluate& evaluate) {
  std::ranges::sort(strands, std::greater(), [](const Strand<Part>& strand) {
    return std::pair(strand.bits, strand.parts.size());
  });
  std::vector<Limbs> values(strands.size());
  parallelForSlices(strands.size(), rings.wide().lanes(), [&](Slice slice) {
    const LaneRing& ring = rings.forCount(slice.size);
    std::ranges::move(ring.leave(evaluate(ring, slice.of(strands)), slice.size),
                      slice.of(values).begin());
  });

  const mpz_class modulus = toNumber(rings.modulus().square.limbs());
  std::vector<mpz_class> results(count, 1);
  for (size_t index = 0; index < strands.size(); ++index) {
    mpz_class& result = results[strands[index].result];
    result = result * publish(values[index]) % modulus;
  }
  return results;
}

/// One factor for each place at which some lane has a slot.
std::vector<ShiftedBase> slotsOf(const LaneRing& ring, std::span<const Strand<PackSlot>> group) {
  std::multimap<size_t, std::vector<Limbs>> places;
  for (size_t lane = 0; lane < group.size(); ++lane) {
    size_t shift = 0;
    for (const PackSlot& slot : group[lane].parts) {
      auto [place, end] = places.equal_range(shift);
      while (place != end && place->second.size() > lane) ++place;  // After a slot of no bits.
      if (place == end) place = places.emplace(shift, std::vector<Limbs>());
      place->second.resize(lane, {1});
      place->second.push_back(toLimbs(*slot.ciphertext));
      shift += slot.bits;
    }
  }
  std::vector<ShiftedBase> slots;
  for (const auto& [shift, numbers] : places) slots.push_back({ring.enter(numbers), shift});
  return slots;
}

struct Term {
  const WeightedCiphertext* source = nullptr;
  size_t bits = 0;
};

/// The terms that count, heaviest first.
std::vector<Term> termsOf(const std::vector<WeightedCiphertext>& sum) {
  std::vector<Term> terms;
  for (const WeightedCiphertext& term : sum) {
    if (term.weight != 0) terms.push_back({&term, bitLength(term.weight)});
  }
  std::ranges::sort(terms, std::greater(), &Term::bits);
  return terms;
}

Residues sumTerms(const LaneRing& ring, std::span<const Strand<Term>> group) {
  size_t count = 0;
  for (const Strand<Term>& strand : group) count = std::max(count, strand.parts.size());
  std::vector<Power> powers(count);
  for (size_t index = 0; index < count; ++index) {
    Power& power = powers[index];
    std::vector<Limbs> bases(group.size(), Limbs{1});
    power.exponents.resize(group.size());
    for (size_t lane = 0; lane < group.size(); ++lane) {
      if (index >= group[lane].parts.size()) continue;
      const Term& term = group[lane].parts[index];
      bases[lane] = toLimbs(*term.source->ciphertext);
      power.exponents[lane] = toLimbs(term.source->weight);
      power.bits = std::max(power.bits, term.bits);
    }
    power.base = ring.enter(bases);
  }
  return productOfPowers(ring, powers);
}

}  // namespace

std::vector<mpz_class> packAll(const Rings& rings, std::span<const std::vector<PackSlot>> packs,
                               const Randomiser* randomiser) {
  std::vector<Strand<PackSlot>> strands;
  for (const std::vector<PackSlot>& pack : packs) {
    size_t bits = 0;
    for (size_t slot = 0; slot + 1 < pack.size(); ++slot) bits += pack[slot].bits;
    strands.push_back({strands.size(), bits, pack});
  }
  const auto packGroup = [&](const LaneRing& ring, std::span<const Strand<PackSlot>> group) {
    std::vector<ShiftedBase> factors = slotsOf(ring, group);
    const bool lendsSquarings = 2 * group.front().bits >= rings.modulus().rootBits;
    if (randomiser != nullptr && lendsSquarings) {
      std::ranges::move(factorsOfPublicPower(ring, randomiser->drawUnraised(ring)),
                        std::back_inserter(factors));
      std::ranges::sort(factors, {}, &ShiftedBase::shift);
    }
    Residues packed = productOfPowers(ring, {}, factors);
    if (randomiser != nullptr && !lendsSquarings) {
      ring.multiply(packed, ring.enter(randomiser->draw(group.size())));
    }
    return packed;
  };
  return evaluateStrands(rings, std::move(strands), packs.size(), packGroup);
}

std::vector<mpz_class> sumAll(const Rings& rings,
                              std::span<const std::vector<WeightedCiphertext>> sums) {
  std::vector<std::vector<Term>> terms;
  size_t termCount = 0;
  const auto isLong = [&](size_t sum) { return sums[sum].size() >= kFewestTermsForBuckets; };
  for (size_t sum = 0; sum < sums.size(); ++sum) {
    termCount += terms.emplace_back(isLong(sum) ? std::vector<Term>() : termsOf(sums[sum])).size();
  }

  // The other sums are cut up to fill the lanes, and so that a strand's tables stay in the cache.
  constexpr size_t kShortestStrand = 2;
  constexpr size_t kLongestStrand = 32;
  const size_t size = std::clamp(sliceCount(termCount, rings.wide().lanes() * threadCount()),
                                 kShortestStrand, kLongestStrand);
  std::vector<Strand<Term>> strands;
  for (size_t sum = 0; sum < sums.size(); ++sum) {
    for (size_t index = 0; index < sliceCount(terms[sum].size(), size); ++index) {
      const std::span<const Term> parts = sliceAt(index, terms[sum].size(), size).of(terms[sum]);
      strands.push_back({sum, parts.front().bits, parts});
    }
  }
  std::vector<mpz_class> results =
      evaluateStrands(rings, std::move(strands), sums.size(), sumTerms);
  for (size_t sum = 0; sum < sums.size(); ++sum) {
    if (isLong(sum)) results[sum] = sumInBuckets(rings.wide(), sums[sum]);
  }
  return results;
}

}  // namespace secc::runtime
