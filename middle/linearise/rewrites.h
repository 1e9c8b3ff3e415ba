#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "middle/secrecy/facts.h"

namespace secc::middle {

/// The stores of one block that write a cell which the block has just read.
class Rewrites {
 public:
  Rewrites() = default;
  Rewrites(const Instance& instance, const llvm::BasicBlock& block);

  /// For a controlled store: a load that gave what the cell holds if the block is switched off.
  /// With it, the two multiplexers of a swap differ only in sign, and share one G.
  const llvm::LoadInst* earlierRead(const llvm::StoreInst& store) const {
    return earlierReads_.lookup(&store);
  }

  using Steps = llvm::SmallVector<const llvm::Instruction*, 4>;

  /// For `a[i] += d` with a private `i`: the load, and each step from it to the stored value. One
  /// scan then does the work of two. Otherwise nothing.
  Steps stepsOf(const llvm::StoreInst& store) const { return steps_.lookup(&store); }
  bool isStep(const llvm::Instruction& instruction) const { return isStep_.contains(&instruction); }

 private:
  void visitStore(const llvm::StoreInst& store);
  bool findSteps(const llvm::Value* value, const llvm::StoreInst& store, Steps& steps,
                 unsigned depth) const;
  bool isSame(const llvm::Value* first, const llvm::Value* second, unsigned depth) const;

  const Instance* instance_ = nullptr;
  // Since the last call or store that has an effect when the block is switched off.
  llvm::SmallVector<const llvm::LoadInst*> reads_;
  // How many of them came before the last store of any kind.
  size_t staleReads_ = 0;
  llvm::DenseMap<const llvm::StoreInst*, const llvm::LoadInst*> earlierReads_;
  llvm::DenseMap<const llvm::StoreInst*, Steps> steps_;
  llvm::DenseSet<const llvm::Instruction*> isStep_;
};

}  // namespace secc::middle
