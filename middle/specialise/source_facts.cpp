#include "middle/specialise/source_facts.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "middle/marks.h"

namespace secc::middle {

SourceFacts::SourceFacts(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    FunctionShape& shape = shapes_[&function];
    const llvm::DominatorTree dominators(function);
    shape.loops.analyze(dominators);
    for (llvm::Loop* loop : shape.loops) {
      llvm::formLCSSARecursively(*loop, dominators, &shape.loops, nullptr);
    }
    for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
      shape.rank.try_emplace(block, shape.rank.size());
    }
  }
  llvm::CallGraph calls(module);
  for (auto cycle = llvm::scc_begin(&calls); !cycle.isAtEnd(); ++cycle) {
    for (const llvm::CallGraphNode* node : *cycle) {
      const auto found = shapes_.find(node->getFunction());
      if (found != shapes_.end()) found->second.isRecursive = cycle.hasCycle();
    }
  }
}

Regions SourceFacts::writtenIn(std::vector<const llvm::BasicBlock*> blocks) {
  Regions regions;
  llvm::DenseSet<const llvm::Function*> called;
  while (!blocks.empty()) {
    const llvm::BasicBlock* block = blocks.back();
    blocks.pop_back();
    for (const llvm::Instruction& instruction : *block) {
      if (llvm::isa<llvm::StoreInst>(instruction)) regions.insert(regionOf(instruction));
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call != nullptr && called.insert(call->getCalledFunction()).second) {
        llvm::append_range(blocks, llvm::make_pointer_range(*call->getCalledFunction()));
      }
    }
  }
  return regions;
}

const Regions& SourceFacts::writtenBy(const llvm::Loop& loop) {
  const auto [found, isNew] = written_.try_emplace(&loop);
  if (isNew) found->second = writtenIn({loop.block_begin(), loop.block_end()});
  return found->second;
}

const Regions& SourceFacts::writtenBy(const llvm::Function& function) {
  const auto [found, isNew] = written_.try_emplace(&function);
  const auto blocks = llvm::make_pointer_range(function);
  if (isNew) found->second = writtenIn({blocks.begin(), blocks.end()});
  return found->second;
}

}  // namespace secc::middle
