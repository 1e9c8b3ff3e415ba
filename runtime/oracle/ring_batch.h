#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "runtime/crypto/fraction.h"
#include "runtime/oracle/requests.h"

namespace secc::runtime {

/// A batch as the machine holds it. Converting its operands and adding up its answers are left to
/// whoever asks the oracle, so that several machines can share that work too.
struct RingBatch {
  std::vector<HeldValue> values;
  std::vector<port::Bound> bounds;  ///< Of the values.
  std::vector<Request> requests;
  /// For each answer, the number of the total that it is added to. No number is left out.
  std::vector<uint32_t> totalOf;
};

/// With a total for each answer.
RingBatch inRing(const Batch& batch);

/// The totals of ciphertexts, on all threads.
std::vector<Residue> addUp(const ResidueRing& ring, std::vector<Residue> summands,
                           std::span<const uint32_t> totalOf);

}  // namespace secc::runtime
