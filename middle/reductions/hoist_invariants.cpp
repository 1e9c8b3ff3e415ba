#include <llvm/IR/PatternMatch.h>

#include "middle/reductions/loop_facts.h"
#include "middle/reductions/reductions.h"

namespace secc::middle {
namespace {

/// Whether a private `step` may take a request.
bool isCostly(const Instruction& step) {
  return !isa<llvm::AddOperator, llvm::SubOperator, CastInst, LoadInst>(step) ||
         (isa<LoadInst>(step) &&
          ir::intrinsicOf(undiverted(step.getOperand(0))) == Intrinsic::Subscript);
}

/// The check of a private index is (below && p) + (above && p). If only the predicate p changes,
/// (below + above) && p takes one call in each iteration, not two.
void joinBoundsTests(Instruction& fault, Invariants& invariants) {
  using namespace llvm::PatternMatch;
  Value* below = nullptr;
  Value* above = nullptr;
  Value* predicate = nullptr;
  Value* sum = fault.getOperand(0);
  if (!match(sum, m_NUWAdd(m_Select(m_Value(below), m_Value(predicate), m_Zero()),
                           m_Select(m_Value(above), m_Deferred(predicate), m_Zero()))) ||
      !invariants.contains(below) || !invariants.contains(above) ||
      invariants.contains(predicate)) {
    return;
  }
  IRBuilder<> builder(cast<Instruction>(sum));
  sum->replaceAllUsesWith(builder.CreateLogicalAnd(builder.CreateNUWAdd(below, above), predicate));
}

/// (p && a) && b is p && (a && b), which takes one call in each iteration if only p changes.
void joinFilters(Instruction& outer, const LoopFacts& facts, Invariants& invariants) {
  using namespace llvm::PatternMatch;
  Value* first = nullptr;
  Value* second = nullptr;
  Value* predicate = nullptr;
  const auto inner = m_OneUse(m_Select(m_Value(first), m_Value(predicate), m_Zero()));
  if (!outer.getType()->isIntegerTy(1) ||
      !match(&outer, m_Select(m_Value(second), inner, m_Zero())) || !invariants.contains(first) ||
      !invariants.contains(second) || invariants.contains(predicate)) {
    return;
  }
  IRBuilder<> builder(facts.loop.getLoopPreheader()->getTerminator());
  builder.SetCurrentDebugLocation(outer.getDebugLoc());
  outer.setOperand(0, builder.CreateLogicalAnd(invariants.hoist(second), invariants.hoist(first)));
  outer.setOperand(1, predicate);
}

void hoistFrom(const LoopFacts& facts, const PrivateValues& privateValues) {
  Invariants invariants(facts);
  // The rest needs no load, so `placeComputations` moves it once the lowering has fused what it
  // can.
  ValueSet needsLoad;
  std::vector<Instruction*> work;
  for (Instruction& step : instructionsIn(facts.loop)) {
    const auto isListed = [&](const Value* value) { return needsLoad.contains(value); };
    if (!invariants.contains(&step) ||
        !(isa<LoadInst>(step) || llvm::any_of(step.operand_values(), isListed))) {
      continue;
    }
    needsLoad.insert(&step);
    if (privateValues.contains(&step) && isCostly(step)) work.push_back(&step);
  }
  for (Instruction* step : work) {
    if (Value* hoisted = invariants.hoist(step); hoisted != step) step->replaceAllUsesWith(hoisted);
  }
  for (Instruction& step : instructionsIn(facts.loop)) {
    if (ir::intrinsicOf(&step) == Intrinsic::PrivateFault) joinBoundsTests(step, invariants);
    if (privateValues.contains(&step)) joinFilters(step, facts, invariants);
  }
}

}  // namespace

bool hoistInvariants(Module& module) {
  return forEachLoop(module, [&](LoopNest& nest, llvm::Loop& loop, const auto& privateValues) {
    hoistFrom(LoopFacts(nest, loop), privateValues);
  });
}

}  // namespace secc::middle
