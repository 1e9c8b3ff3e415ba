#pragma once

#include "middle/secrecy/facts.h"

namespace secc::middle {

/// The stores of one block that write a cell which the block has just read.
class Rewrites {
 public:
  Rewrites(const Instance& instance, const BasicBlock& block);

  /// For a controlled store: a load that gave what the cell holds if the block is switched off.
  /// With it, the two multiplexers of a swap differ only in sign, and share one G.
  const LoadInst* earlierRead(const StoreInst& store) const { return earlierReads_.lookup(&store); }

  using Steps = SmallVector<const Instruction*, 4>;

  /// For `a[i] += d` with a private `i`: the load, and each step from it to the stored value. One
  /// scan then does the work of two. Otherwise nothing.
  Steps stepsOf(const StoreInst& store) const { return steps_.lookup(&store); }
  bool isStep(const Instruction& instruction) const { return isStep_.contains(&instruction); }

 private:
  void visitStore(const StoreInst& store);
  bool findSteps(const Value* value, const StoreInst& store, Steps& steps, unsigned depth) const;
  bool isSame(const Value* first, const Value* second, unsigned depth) const;

  const Instance& instance_;
  // Since the last call or store that has an effect when the block is switched off.
  SmallVector<const LoadInst*> reads_;
  // How many of them came before the last store of any kind.
  size_t staleReads_ = 0;
  DenseMap<const StoreInst*, const LoadInst*> earlierReads_;
  DenseMap<const StoreInst*, Steps> steps_;
  DenseSet<const Instruction*> isStep_;
};

}  // namespace secc::middle
