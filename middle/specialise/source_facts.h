#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include <map>

#include "middle/ir.h"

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
  explicit SourceFacts(Module& module);

  const FunctionShape& shapeOf(const Function& function) const { return shapes_.at(&function); }

  /// The regions that are stored to, in calls too.
  const Regions& writtenBy(const llvm::Loop& loop);
  const Regions& writtenBy(const Function& function);

 private:
  std::map<const Function*, FunctionShape> shapes_;
  std::map<const void*, Regions> written_;
};

}  // namespace secc::middle
