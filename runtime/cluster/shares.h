#pragma once

#include <vector>

#include "runtime/crypto/paillier.h"
#include "runtime/machine/residue_ring.h"
#include "runtime/oracle/requests.h"

namespace secc::runtime {

/// A batch, cut into smaller ones that have about as much of each kind of request. A long
/// sum of products is cut too. Like a run's schedule, the cuts depend on the batch's shape alone.
class Shares {
 public:
  /// At least one share and at most `most`, as many as are worth sending.
  Shares(const Batch& batch, size_t most);

  size_t size() const { return size_; }

  /// Its requests, with only the operands that they name.
  Batch batchOf(size_t share) const;

  /// The answers to the whole batch, from those to each share.
  std::vector<mpz_class> join(std::vector<std::vector<mpz_class>> answers,
                              const PublicKey& key) const;

 private:
  struct Piece {
    Request request;
    bool continuesSum = false;
    size_t share = 0;
  };

  const Batch& batch_;
  std::vector<Piece> pieces_;
  size_t size_ = 1;
};

/// The share as an oracle with one rank takes it: with no divisors left.
Batch divided(Batch share, const ResidueRing& ring);

}  // namespace secc::runtime
