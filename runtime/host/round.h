#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "runtime/host/private_work.h"
#include "runtime/oracle/requests.h"

namespace secc::runtime {

/// Values that are to be masked, each once: the copies of one ciphertext share a number.
class OperandList {
 public:
  uint32_t add(const BoundedCell& operand);
  /// A number that nothing else will share.
  uint32_t addApart(const BoundedCell& operand);

  std::span<const Cell> cells() const { return cells_; }
  const std::vector<port::Bound>& bounds() const { return bounds_; }
  /// With the X forms of `cells`.
  std::vector<Operand> with(std::vector<mpz_class> numbers) const;

 private:
  std::vector<Cell> cells_;
  std::vector<port::Bound> bounds_;
  std::unordered_map<uintptr_t, uint32_t> numbers_;
};

/// A sum; or the multiple of `sum.ciphertext` by the open `sum.addend`.
struct Addition {
  CipherSum sum;
  Cell result;
  /// Of a multiple, as in `port::Tag::Scale`.
  std::optional<int> factorWidth{};
};

/// The work that waits for the same number of round trips: additions, and then one more trip.
struct Round {
  std::vector<std::vector<Addition>> layers;  ///< Each needs only those before it.
  OperandList operands;
  std::vector<Request> requests;
  std::vector<Cell> answers;      ///< Of all the requests; after `mergeAnswers`, of the totals.
  std::vector<uint32_t> totalOf;  ///< As in `RingBatch`. `mergeAnswers` fills it.
};

/// Cells that are not pending, on their way to X form.
std::vector<HeldValue> valuesIn(const CellArithmetic& arithmetic, std::span<const Cell> cells);

/// Where answers of a round flow only into one sum, it asks for their total in the first one's
/// place; products become one request. It returns the others, which are now to be 0.
std::vector<Cell> mergeAnswers(std::span<Round> rounds);

}  // namespace secc::runtime
