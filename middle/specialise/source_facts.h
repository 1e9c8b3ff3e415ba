#pragma once

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include <map>

#include "middle/ir.h"
#include "middle/marks.h"
#include "support/ir/lowered.h"

namespace secc::middle {

using Regions = DenseSet<unsigned>;

/// A function's control flow, in the order in which the specialiser walks it.
struct FunctionShape {
  llvm::LoopInfo loops;
  DenseMap<const BasicBlock*, unsigned> rank;  ///< Reverse post-order.
  bool isRecursive = false;
};

/// What the specialiser needs to know of the functions that it reads. Making it puts them in
/// loop-closed form, so that values leave a loop only along its exit edges.
class SourceFacts {
 public:
  explicit SourceFacts(Module& module) {
    const ir::Recursion calls(module);
    for (Function& function : definitionsIn(module)) {
      FunctionShape& shape = shapes_[&function];
      shape.isRecursive = calls.stackCells(function).has_value();
      if (hasLoop(function)) {
        const llvm::DominatorTree dominators(function);
        shape.loops.analyze(dominators);
        for (llvm::Loop* loop : shape.loops)
          llvm::formLCSSARecursively(*loop, dominators, &shape.loops, nullptr);
      }
      for (const BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
        shape.rank.try_emplace(block, shape.rank.size());
      }
    }
  }

  const FunctionShape& shapeOf(const Function& function) const { return shapes_.at(&function); }

  /// The regions that are stored to, in calls too.
  const Regions& writtenBy(const llvm::Loop& loop) { return writtenIn(&loop, loop.blocks()); }
  const Regions& writtenBy(const Function& function) {
    return writtenIn(&function, llvm::make_pointer_range(function));
  }

 private:
  const Regions& writtenIn(const void* owner, const auto& blocks) {
    const auto [found, isNew] = written_.try_emplace(owner);
    if (isNew) found->second = RegionUse({blocks.begin(), blocks.end()}).written;
    return found->second;
  }

  std::map<const Function*, FunctionShape> shapes_;
  std::map<const void*, Regions> written_;
};

}  // namespace secc::middle
