#include <llvm/IR/PatternMatch.h>

#include "middle/marks.h"
#include "middle/reductions/loop_facts.h"
#include "middle/reductions/reductions.h"
#include "middle/specialise/specialise.h"

namespace secc::middle {
namespace {

constexpr uint64_t kMostCopiedCells = 64;
constexpr uint64_t kMostColumns = 32;
constexpr size_t kMostStepsOfCopy = 48;

/// Whether `test` compares the cell that `store` writes, and the loop reads none of its neighbours.
bool comparesOwnCell(const LoopFacts& facts, Value* test, Instruction& store) {
  const auto* comparison = dyn_cast<ICmpInst>(test);
  if (comparison == nullptr || comparison->isEquality()) return false;
  bool compares = false;
  for (Instruction& load : instructionsIn(facts.loop)) {
    if (!isa<LoadInst>(load) || regionOf(load) != regionOf(store)) continue;
    if (!facts.isSame(undiverted(load.getOperand(0)), undiverted(store.getOperand(1))))
      return false;
    compares = compares || unextended(comparison->getOperand(0)) == &load ||
               unextended(comparison->getOperand(1)) == &load;
  }
  return compares;
}

/// `for (k = 0; k < count; k++) to[k] = c ? from[k] : to[k]`, where the loop around it has one
/// `to`.
bool isShortCopy(const LoopNest& nest, llvm::Loop& loop, const PrivateValues& privateValues) {
  using namespace llvm::PatternMatch;
  BasicBlock* header = loop.getHeader();
  PHINode* counter = loop.getCanonicalInductionVariable();
  uint64_t count = 0;
  if (!loop.isInnermost() || loop.isOutermost() || counter == nullptr ||
      !llvm::hasSingleElement(header->phis()) || loop.getExitingBlock() != header ||
      !loop.contains(header->getTerminator()->getSuccessor(0)) ||
      !match(header->getTerminator()->getOperand(0),
             m_SpecificICmp(ICmpInst::ICMP_SLT, m_Specific(counter), m_ConstantInt(count))) ||
      count > kMostCopiedCells) {
    return false;
  }
  size_t steps = 0;
  bool copies = false;
  for (BasicBlock* block : loop.blocks()) {
    steps += block->size();
    for (Instruction& step : *block) {
      Value* test = nullptr;
      Value* address = nullptr;
      if (!match(&step, m_Store(m_Select(m_Value(test), m_Value(), m_Value()), m_Value(address))))
        continue;
      copies = copies ||
               (privateValues.contains(test) &&
                (loop.isLoopInvariant(test) ||
                 (count <= kMostColumns && comparesOwnCell(LoopFacts(nest, loop), test, step))) &&
                LoopFacts(nest, *loop.getParentLoop()).isInvariant(address, {counter}));
    }
  }
  return copies && steps <= kMostStepsOfCopy;
}

}  // namespace

bool unrollCopies(Module& module) {
  DenseSet<const BasicBlock*> headers;
  forEachLoop(module, [&](LoopNest& nest, llvm::Loop& loop, const PrivateValues& privateValues) {
    if (isShortCopy(nest, loop, privateValues)) headers.insert(loop.getHeader());
  });
  if (headers.empty()) return false;
  unrollLoops(module, [&](const BasicBlock& header) { return headers.contains(&header); });
  return true;
}

}  // namespace secc::middle
