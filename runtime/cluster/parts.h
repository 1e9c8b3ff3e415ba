#pragma once

#include <vector>

#include "runtime/oracle/ring_batch.h"

namespace secc::runtime {

/// A batch, cut into smaller ones for ranks to take in turn. Each has its share of each kind of
/// request, and a long sum of products is cut too. Like a run's schedule, the cuts depend on the
/// batch's shape and never on a value.
///
/// The sizes are those of *factoring* (Hummel, Schonberg and Flynn, 1992): half of what is left
/// makes one equal part for each rank, again and again. So parts are few, and ranks of unlike speed
/// still end together.
class Parts {
 public:
  struct Workers {
    unsigned ranks = 1;
    unsigned threads = 1;  ///< Of each.
    unsigned keyBits = 0;
  };

  /// At least one part, and only as many as are worth sending. None is empty.
  Parts(RingBatch batch, Workers workers);

  size_t size() const { return parts_.size(); }

  /// Each is called once for each part. Two threads may work on different parts.
  RingBatch take(size_t part);
  void give(size_t part, std::vector<Residue> totals);

  /// The totals of the whole batch.
  std::vector<Residue> join(const ResidueRing& ring);

 private:
  struct Part {
    std::vector<Request> requests;
    /// In the whole batch's numbers: the total of each answer, and once it is taken, of each total.
    std::vector<uint32_t> totalOf;
    std::vector<Residue> totals;
  };

  RingBatch batch_;
  std::vector<Part> parts_;
};

}  // namespace secc::runtime
