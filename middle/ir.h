#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <ranges>
#include <span>

#include "support/ir/values.h"

/// The core of the IR, which every pass uses: its short names, and the ways to walk it.
namespace secc::middle {

using ir::Intrinsic;
using ir::isChoice;
using ir::widthOf;
using llvm::AllocaInst;
using llvm::APInt;
using llvm::Argument;
using llvm::ArrayRef;
using llvm::BasicBlock;
using llvm::BranchInst;
using llvm::CallInst;
using llvm::cast;
using llvm::CastInst;
using llvm::Constant;
using llvm::ConstantInt;
using llvm::ConstantRange;
using llvm::DenseMap;
using llvm::DenseSet;
using llvm::dyn_cast;
using llvm::Function;
using llvm::GlobalVariable;
using llvm::ICmpInst;
using llvm::Instruction;
using llvm::IRBuilder;
using llvm::isa;
using llvm::LoadInst;
using llvm::Module;
using llvm::PHINode;
using llvm::ReturnInst;
using llvm::SelectInst;
using llvm::SmallVector;
using llvm::StoreInst;
using llvm::Type;
using llvm::Use;
using llvm::User;
using llvm::Value;

inline auto definitionsIn(Module& module) {
  return llvm::make_filter_range(
      module, [](const Function& function) { return !function.isDeclaration(); });
}

inline auto instructionsIn(Module& module) {
  return module | std::views::join | std::views::join;
}
inline auto instructionsIn(const Module& module) {
  return module | std::views::join | std::views::join;
}

inline auto instructionsIn(ArrayRef<BasicBlock*> blocks) {
  const auto whole = [](BasicBlock* block) -> BasicBlock& { return *block; };
  return std::span(blocks.data(), blocks.size()) | std::views::transform(whole) | std::views::join;
}

inline bool hasLoop(const Function& function) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> backEdges;
  llvm::FindFunctionBackedges(function, backEdges);
  return !backEdges.empty();
}
/// Most long functions have none, which is far quicker to see than their dominators are to find.
inline llvm::LoopInfo loopsOf(Function& function) {
  return hasLoop(function) ? llvm::LoopInfo(llvm::DominatorTree(function)) : llvm::LoopInfo();
}
inline bool hasAnyLoop(Module& module) {
  return llvm::any_of(definitionsIn(module), hasLoop);
}

}  // namespace secc::middle
