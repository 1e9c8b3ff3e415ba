#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "middle/analysis/private_values.h"
#include "middle/marks.h"

namespace secc::middle {

using ValueSet = DenseSet<const Value*>;
using ValueMap = DenseMap<const Value*, Value*>;

/// The loops of a function, after it has been given a block of its own for each edge that enters
/// or leaves one. No rewrite of a reduction changes the blocks any further.
struct LoopNest {
  explicit LoopNest(Function& function);

  /// Gives the loops loop-closed form.
  void close();
  /// Each loop comes before those inside it.
  std::vector<llvm::Loop*> outerFirst() const;

  /// The conditions of the branches that lead to `block`, each with its outcome.
  SmallVector<std::pair<Value*, bool>> testsBefore(const BasicBlock& block) const;

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
};

/// Visits the loops of `outerFirst`, in each function that has any. False if there is none.
bool forEachLoop(Module& module,
                 llvm::function_ref<void(LoopNest&, llvm::Loop&, const PrivateValues&)> visit);

/// In reverse post-order, so operands come first.
inline auto instructionsIn(const llvm::Loop& loop) {
  return instructionsIn(loop.getBlocks());
}

/// Whether `instruction` is a function of its operands alone.
bool isPure(const Instruction& instruction);

/// Whether `block` ends in a private fault, behind an open test that almost never holds.
bool recordsRareFault(const BasicBlock& block);

/// Whether `value` is chosen: by a `select`, an `Update` or a `phi`.
bool isMerge(const Value* value);
llvm::iterator_range<Use*> armsOf(Instruction& merge);

const Value* unextended(const Value* value);

/// `address`, or else a scratch cell of `region`.
Value* divertedIf(IRBuilder<>& builder, Value* isOutside, Value* address, unsigned region);

/// What stays the same, and what flows where, in one loop.
class LoopFacts {
 public:
  LoopFacts(const LoopNest& nest, llvm::Loop& loop)
      : nest(nest), loop(loop), regions_({loop.block_begin(), loop.block_end()}) {}

  Value* initialOf(const PHINode& phi) const;
  Value* nextOf(const PHINode& phi) const;

  /// Whether a function that the loop calls loads or stores in `region`.
  bool callsTouch(unsigned region) const { return regions_.touchedByCalls.contains(region); }
  bool writes(unsigned region) const { return regions_.written.contains(region); }

  /// Whether `value` could be computed before the loop, if the values in `given` were known.
  bool isInvariant(const Value* value, const ValueSet& given = ValueSet()) const;
  /// Computes such a value afresh, with `values` in the place of some of its inputs.
  Value* recompute(Value* value, IRBuilder<>& builder, ValueMap& values) const;

  /// Whether the two are equal within an iteration, after `values` are substituted into `first`.
  bool isSame(Value* first, Value* second, const ValueMap& values = ValueMap()) const;

  /// What `sources` flow into inside the loop, themselves included: in one iteration, or in any.
  ValueSet dependents(ArrayRef<PHINode*> sources, bool acrossIterations) const;

  /// Whether `phi` may keep its value through an iteration. The test is syntactic.
  bool mayKeep(const PHINode& phi) const;
  /// Whether `phi` only accumulates `Update` calls, whose requests do not depend on it.
  bool isSum(const PHINode& phi) const;

  const LoopNest& nest;
  llvm::Loop& loop;

 private:
  bool isInvariant(const Value* value, const ValueSet& given, unsigned& steps) const;
  bool isSame(Value* first, Value* second, const ValueMap& values, unsigned& steps) const;

  RegionUse regions_;
};

/// The values that are the same in each iteration of a loop. Unlike `LoopFacts::isInvariant` it
/// takes in every load that no store of the loop can reach, also one that needs its bounds check.
class Invariants {
 public:
  explicit Invariants(const LoopFacts& facts);

  bool contains(const Value* value) const;

  /// Whether the loop may zero the object that `address` is in.
  bool mayClear(Value* address) const;

  /// Computes an invariant before the loop, and moves its loads there.
  Value* hoist(Value* value);

  /// Computes before the loop whether an invariant test keeps `access` from running, as one does if
  /// its cell is out of range.
  Value* isBarred(Instruction& access);

 private:
  const LoopFacts& facts_;
  ValueSet inside_;
  ValueMap hoisted_;
  std::vector<Instruction*> faults_;  ///< Those with invariant tests.
  bool clears_ = false;
};

}  // namespace secc::middle
