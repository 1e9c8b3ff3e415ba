#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "runtime/crypto/power.h"

namespace secc::runtime {

/// Makes independent, uniform M-th powers of units modulo M², in constant time.
///
/// The first are random numbers raised to M. `kBases` of those then serve as bases: each later one
/// is a product of their powers, to short random exponents that are together `kSpareEntropy` bits
/// longer than M. By the leftover hash lemma it is uniform, even to one who knows the bases; see
/// docs/cryptography.md. Safe to share among threads, none of which waits for another's arithmetic.
class Randomiser {
 public:
  static constexpr size_t kBases = 128;
  static constexpr size_t kSpareEntropy = 128;
  static constexpr unsigned kWindowBits = 6;

  Randomiser(const Kernel& kernel, const SquareModulus& modulus);

  const Rings& rings() const { return rings_; }

  /// On the calling thread. Each has the width of M². Several vectors at once are cheaper, since
  /// they share each reading of a table.
  std::vector<Limbs> draw(size_t count) const;

  /// One for each lane of one of `rings()`, still to be raised, for a product that has squarings
  /// to share.
  Power drawUnraised(const LaneRing& ring) const;

  /// The product that each of `windows` stands for. Each has `windowCount()` windows, of which the
  /// first `kBases` are the lowest of the bases' exponents, and so on. Needs `hasBases()`.
  std::vector<Limbs> combineBases(std::span<const Limbs> windows) const;
  size_t windowCount() const;
  bool hasBases() const { return hasTables_.load(std::memory_order_acquire); }

 private:
  /// Keeps what is needed as bases. The call that completes them builds the tables.
  void offerBases(std::span<const Limbs> powers) const;

  Rings rings_;
  FixedModulus unitCount_;  ///< M − 1.

  mutable std::mutex mutex_;
  mutable std::vector<Limbs> bases_;
  mutable std::vector<PowerTable> tables_;
  mutable std::atomic<bool> hasTables_ = false;
};

}  // namespace secc::runtime
