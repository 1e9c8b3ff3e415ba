#include "runtime/crypto/combination.h"

#include <utility>

#include "runtime/crypto/parallel.h"
#include "support/error.h"

namespace secc::runtime {
namespace {

/// How many combinations share an inversion.
constexpr size_t kCombinationsInSlice = 32;

/// The factors of a numerator or of a denominator.
struct Side {
  std::vector<const mpz_class*> units;  ///< The terms of weight 1.
  size_t weightedSum = SIZE_MAX;        ///< Where the sum of the others is, if there are any.
};

void multiplyBy(mpz_class& x, const mpz_class& factor, const PublicKey& key) {
  x = x == 1 ? factor : x * factor % key.modulusSquared();
}

/// Montgomery's trick: one inversion, and three multiplications for each number other than 1.
void invertAll(std::span<mpz_class> numbers, const PublicKey& key) {
  std::vector<mpz_class> before;
  mpz_class all = 1;
  for (const mpz_class& number : numbers) {
    before.push_back(all);
    if (number != 1) multiplyBy(all, number, key);
  }
  ensure(mpz_invert(all.get_mpz_t(), all.get_mpz_t(), key.modulusSquared().get_mpz_t()) != 0,
         "ciphertexts have inverses");
  for (size_t index = numbers.size(); index-- > 0;) {
    if (numbers[index] == 1) continue;
    multiplyBy(before[index], all, key);
    multiplyBy(all, numbers[index], key);
    numbers[index] = std::move(before[index]);
  }
}

}  // namespace

std::vector<mpz_class> combine(const PublicKey& key, std::span<const Combination> combinations) {
  std::vector<Side> gains(combinations.size());
  std::vector<Side> losses(combinations.size());
  std::vector<std::vector<WeightedCiphertext>> weighted;
  for (size_t index = 0; index < combinations.size(); ++index) {
    for (const auto& [ciphertext, weight] : combinations[index].terms) {
      Side& side = (weight < 0 ? losses : gains)[index];
      mpz_class size = abs(weight) % key.modulus();
      if (size == 1) side.units.push_back(ciphertext);
      if (size <= 1) continue;
      if (side.weightedSum == SIZE_MAX) {
        side.weightedSum = weighted.size();
        weighted.emplace_back();
      }
      weighted[side.weightedSum].push_back({ciphertext, std::move(size)});
    }
  }
  const std::vector<mpz_class> sums = key.weightedSums(weighted);

  const auto total = [&](const Side& side) {
    mpz_class product = side.weightedSum == SIZE_MAX ? 1 : sums[side.weightedSum];
    for (const mpz_class* unit : side.units) multiplyBy(product, *unit, key);
    return product;
  };
  std::vector<mpz_class> results(combinations.size());
  parallelForSlices(results.size(), kCombinationsInSlice, [&](Slice slice) {
    const size_t end = slice.first + slice.size;
    for (size_t index = slice.first; index < end; ++index) results[index] = total(losses[index]);
    invertAll(slice.of(results), key);
    for (size_t index = slice.first; index < end; ++index) {
      multiplyBy(results[index], total(gains[index]), key);
      const mpz_class& constant = combinations[index].constant;
      if (constant != 0) multiplyBy(results[index], key.unhidden(constant), key);
    }
  });
  return results;
}

}  // namespace secc::runtime
