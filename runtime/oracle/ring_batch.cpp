#include "runtime/oracle/ring_batch.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "runtime/crypto/parallel.h"
#include "runtime/oracle/oracle.h"

namespace secc::runtime {
namespace {

constexpr size_t kSummandsInSlice = 64;

}  // namespace

RingBatch inRing(const Batch& batch) {
  RingBatch result{{}, {}, batch.requests, {}};
  for (const auto& [ciphertext, bound] : batch.operands) {
    result.values.emplace_back(ciphertext);
    result.bounds.push_back(bound);
  }
  for (const Request& request : batch.requests) {
    for (size_t left = answerCount(request); left > 0; --left) {
      result.totalOf.push_back(result.totalOf.size());
    }
  }
  return result;
}

std::vector<Residue> addUp(const ResidueRing& ring, std::vector<Residue> summands,
                           std::span<const uint32_t> totalOf) {
  std::vector<size_t> order(summands.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](size_t index) { return totalOf[index]; });
  // Leaves the sum of neighbours with one total in the last of them, and the others empty.
  const auto addNeighbours = [&](std::span<const size_t> indices) {
    for (size_t at = 1; at < indices.size(); ++at) {
      if (totalOf[indices[at - 1]] != totalOf[indices[at]]) continue;
      Residue& sum = summands[indices[at]];
      sum = ring.multiply(sum, std::exchange(summands[indices[at - 1]], {}));
    }
  };
  parallelForSlices(order.size(), kSummandsInSlice,
                    [&](Slice slice) { addNeighbours(slice.of(order)); });
  std::erase_if(order, [&](size_t index) { return !summands[index]; });
  addNeighbours(order);

  std::vector<Residue> totals;
  for (const size_t index : order) {
    if (summands[index]) totals.push_back(std::move(summands[index]));
  }
  return totals;
}

std::vector<Residue> Oracle::answerInRing(const ResidueRing& ring, RingBatch batch) {
  Batch converted{{}, std::move(batch.requests)};
  auto bound = batch.bounds.begin();
  for (mpz_class& x : toXForms(ring, std::move(batch.values))) {
    converted.operands.push_back({std::move(x), *bound++});
  }
  const std::vector<mpz_class> answers = answer(converted);
  ensure(answers.size() == batch.totalOf.size(), "an oracle gives the answers that are due");
  return addUp(ring, ring.fromX(answers), batch.totalOf);
}

}  // namespace secc::runtime
