#pragma once

#include <vector>

#include "runtime/crypto/paillier.h"
#include "runtime/machine/residue_ring.h"
#include "runtime/oracle/requests.h"

namespace secc::runtime {

/// A batch, cut into smaller ones of about equal work. A long sum of products is cut too.
/// Like a run's schedule, the cuts depend on the batch's shape alone.
class Shares {
 public:
  /// At least one share and at most `most`, as many as are worth sending.
  Shares(const Batch& batch, size_t most);

  size_t size() const { return shares_.size(); }

  /// Its requests, with only the operands that they name.
  Batch batchOf(size_t share) const;

  /// The answers to the whole batch, from those to all shares in turn.
  std::vector<mpz_class> join(std::vector<mpz_class> answers, const PublicKey& key) const;

 private:
  const Batch& batch_;
  std::vector<std::vector<Request>> shares_;
  /// The places, among the shares' answers, of those that belong to the sum before them.
  std::vector<size_t> continuedSums_;
};

/// The share as an oracle with one rank takes it: with no divisors left.
Batch divided(Batch share, const ResidueRing& ring);

}  // namespace secc::runtime
