#pragma once

#include "middle/secrecy/facts.h"

namespace secc::middle {

/// Undefined behaviour on open values in switched-off code: an overflow, a read out of range, a
/// division by zero. The host can then tell that the code is switched off, or else is faulty. The
/// result may keep a loop or a recursion from ending, so the host may leave that early.
///
/// This finds where that can happen. Other code is emitted without any watch.
class UndefinedBehaviour {
 public:
  explicit UndefinedBehaviour(const Secrecy& secrecy);

  /// Whether an instance has, or calls, any of the following.
  bool concerns(const Instance& instance) const { return instances_.contains(&instance); }
  /// Whether a test that ends a loop or a recursion depends on this operation.
  bool isWatched(const Instance& instance, const Instruction& operation) const {
    return watched_.contains({&instance, &operation});
  }
  /// For an open branch of a loop whose end depends on a watched operation: the side that ends it.
  std::optional<unsigned> wayOut(const Instance& instance, BlockId block) const;
  /// Whether the depth of the instance's recursion does.
  bool mayRecurseForEver(const Instance& instance) const { return recursions_.contains(&instance); }

 private:
  DenseSet<const Instance*> instances_;
  DenseSet<std::pair<const Instance*, const Instruction*>> watched_;
  DenseMap<std::pair<const Instance*, BlockId>, unsigned> waysOut_;
  DenseSet<const Instance*> recursions_;
};

}  // namespace secc::middle
