#pragma once

#include "middle/reductions/loop_facts.h"

namespace secc::middle {

/// The values that are the same in each iteration of a loop. Unlike `LoopFacts::isInvariant` it
/// takes in every load that no store of the loop can reach, also one that needs its bounds check.
class Invariants {
 public:
  explicit Invariants(const LoopFacts& facts);

  bool contains(const llvm::Value* value) const;

  /// Whether the loop may zero the object that `address` is in.
  bool mayClear(llvm::Value* address) const;

  /// Computes an invariant before the loop, and moves its loads there.
  llvm::Value* hoist(llvm::Value* value);

  /// Computes before the loop whether an invariant test keeps `access` from running, as one does if
  /// its cell is out of range.
  llvm::Value* isBarred(llvm::Instruction& access);

 private:
  const LoopFacts& facts_;
  ValueSet inside_;
  ValueMap hoisted_;
  std::vector<llvm::Instruction*> faults_;  ///< Those with invariant tests.
  bool clears_ = false;
};

}  // namespace secc::middle
