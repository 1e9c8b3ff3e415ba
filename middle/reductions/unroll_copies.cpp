#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "middle/analysis/private_values.h"
#include "middle/marks.h"
#include "middle/reductions/loop_facts.h"
#include "middle/reductions/reductions.h"

namespace secc::middle {
namespace {

using llvm::BasicBlock;

constexpr uint64_t kMostCopiedCells = 64;
constexpr uint64_t kMostColumns = 32;
constexpr size_t kMostStepsOfCopy = 48;

/// `for (k = 0; k < count; k++) to[k] = c ? from[k] : to[k]`, where the loop around it has one
/// `to`.
struct CopyLoop {
  llvm::Loop* loop;
  llvm::PHINode* counter;
  uint64_t count;
};

/// Whether `test` compares the cell that `store` writes, and the loop reads none of its neighbours.
bool comparesOwnCell(const LoopFacts& facts, llvm::Value* test, llvm::Instruction& store) {
  const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(test);
  if (comparison == nullptr || comparison->isEquality()) return false;
  bool compares = false;
  for (BasicBlock* block : facts.loop.blocks()) {
    for (llvm::Instruction& load : *block) {
      if (!llvm::isa<llvm::LoadInst>(load) || regionOf(load) != regionOf(store)) continue;
      if (!facts.isSame(undiverted(load.getOperand(0)), undiverted(store.getOperand(1))))
        return false;
      compares = compares || unextended(comparison->getOperand(0)) == &load ||
                 unextended(comparison->getOperand(1)) == &load;
    }
  }
  return compares;
}

std::optional<CopyLoop> copyLoopOf(const LoopNest& nest, llvm::Loop& loop,
                                   const PrivateValues& privateValues) {
  using namespace llvm::PatternMatch;
  BasicBlock* header = loop.getHeader();
  CopyLoop copy = {&loop, loop.getCanonicalInductionVariable(), 0};
  if (!loop.isInnermost() || loop.isOutermost() || copy.counter == nullptr ||
      !llvm::hasSingleElement(header->phis()) || loop.getExitingBlock() != header ||
      !loop.contains(header->getTerminator()->getSuccessor(0)) ||
      !match(header->getTerminator()->getOperand(0),
             m_SpecificICmp(llvm::ICmpInst::ICMP_SLT, m_Specific(copy.counter),
                            m_ConstantInt(copy.count))) ||
      copy.count > kMostCopiedCells) {
    return std::nullopt;
  }
  size_t steps = 0;
  bool copies = false;
  for (BasicBlock* block : loop.blocks()) {
    steps += block->size();
    for (llvm::Instruction& step : *block) {
      llvm::Value* test = nullptr;
      llvm::Value* address = nullptr;
      if (!match(&step, m_Store(m_Select(m_Value(test), m_Value(), m_Value()), m_Value(address))))
        continue;
      copies =
          copies ||
          (privateValues.contains(test) &&
           (loop.isLoopInvariant(test) ||
            (copy.count <= kMostColumns && comparesOwnCell(LoopFacts(nest, loop), test, step))) &&
           LoopFacts(nest, *loop.getParentLoop()).isInvariant(address, {copy.counter}));
    }
  }
  return copies && steps <= kMostStepsOfCopy ? std::optional(copy) : std::nullopt;
}

/// Puts each pass before the loop, which is left with none to make.
void unroll(const CopyLoop& copy) {
  BasicBlock* header = copy.loop->getHeader();
  BasicBlock* last = copy.loop->getLoopPreheader();
  BasicBlock* latch = copy.loop->getLoopLatch();
  const auto settle = [&](llvm::PHINode* counter, uint64_t value) {
    counter->replaceAllUsesWith(llvm::ConstantInt::get(counter->getType(), value));
    counter->eraseFromParent();
  };
  for (uint64_t pass = 0; pass < copy.count; ++pass) {
    llvm::ValueToValueMapTy clones;
    llvm::SmallVector<BasicBlock*> blocks;
    for (BasicBlock* block : copy.loop->blocks())
      clones[block] = blocks.emplace_back(CloneBasicBlock(block, clones, "", block->getParent()));
    llvm::remapInstructionsInBlocks(blocks, clones);
    BasicBlock* first = blocks.front();
    last->getTerminator()->replaceSuccessorWith(header, first);
    last = llvm::cast<BasicBlock>(clones[latch]);
    last->getTerminator()->replaceSuccessorWith(first, header);
    settle(llvm::cast<llvm::PHINode>(&first->front()), pass);
    llvm::ReplaceInstWithInst(first->getTerminator(),
                              llvm::BranchInst::Create(first->getTerminator()->getSuccessor(0)));
  }
  settle(copy.counter, copy.count);
}

}  // namespace

void unrollCopies(llvm::Module& module) {
  const PrivateValues privateValues(module);
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    const LoopNest nest(function);
    std::vector<CopyLoop> found;
    for (llvm::Loop* loop : nest.outerFirst()) {
      if (const auto copy = copyLoopOf(nest, *loop, privateValues)) found.push_back(*copy);
    }
    llvm::for_each(found, unroll);
  }
}

}  // namespace secc::middle
