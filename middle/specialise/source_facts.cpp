#include "middle/specialise/source_facts.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "middle/marks.h"
#include "support/ir/lowered.h"

namespace secc::middle {

SourceFacts::SourceFacts(Module& module) {
  const ir::Recursion calls(module);
  for (Function& function : definitionsIn(module)) {
    FunctionShape& shape = shapes_[&function];
    shape.isRecursive = calls.stackCells(function).has_value();
    const llvm::DominatorTree dominators(function);
    shape.loops.analyze(dominators);
    for (llvm::Loop* loop : shape.loops) {
      llvm::formLCSSARecursively(*loop, dominators, &shape.loops, nullptr);
    }
    for (const BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
      shape.rank.try_emplace(block, shape.rank.size());
    }
  }
}

const Regions& SourceFacts::writtenBy(const llvm::Loop& loop) {
  const auto [found, isNew] = written_.try_emplace(&loop);
  if (isNew) found->second = RegionUse({loop.block_begin(), loop.block_end()}).written;
  return found->second;
}

const Regions& SourceFacts::writtenBy(const Function& function) {
  const auto [found, isNew] = written_.try_emplace(&function);
  const auto blocks = llvm::make_pointer_range(function);
  if (isNew) found->second = RegionUse({blocks.begin(), blocks.end()}).written;
  return found->second;
}

}  // namespace secc::middle
