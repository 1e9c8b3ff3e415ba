#include "middle/reductions/invariants.h"

#include <llvm/Analysis/ValueTracking.h>

#include "middle/analysis/private_access.h"
#include "middle/marks.h"
#include "support/ir/intrinsics.h"

namespace secc::middle {

using llvm::Instruction;
using llvm::Value;

Invariants::Invariants(const LoopFacts& facts) : facts_(facts) {
  for (llvm::BasicBlock* block : facts.loop.blocks()) {
    for (const Instruction& step : *block)
      clears_ |= ir::intrinsicOf(&step) == ir::Intrinsic::Clear;
  }
  // The blocks are in reverse post-order, so operands come first.
  for (llvm::BasicBlock* block : facts.loop.blocks()) {
    for (Instruction& step : *block) {
      if (!llvm::all_of(step.operand_values(), [&](const Value* value) { return contains(value); }))
        continue;
      const bool isUnchangedCell = llvm::isa<llvm::LoadInst>(step) &&
                                   !facts.writes(regionOf(step)) && !mayClear(step.getOperand(0));
      if (isPure(step) || isUnchangedCell) inside_.insert(&step);
      if (ir::intrinsicOf(&step) == ir::Intrinsic::Fault) faults_.push_back(&step);
    }
  }
}

bool Invariants::contains(const Value* value) const {
  const auto* instruction = llvm::dyn_cast<Instruction>(value);
  return instruction == nullptr || !facts_.loop.contains(instruction) || inside_.contains(value);
}

bool Invariants::mayClear(Value* address) const {
  if (!clears_) return false;
  const std::optional<PrivateAccess> access = PrivateAccess::at(address);
  const Value* object = llvm::getUnderlyingObject(access ? access->base : undiverted(address));
  const auto isCleared = [&](const llvm::User* user) {
    return ir::intrinsicOf(user) == ir::Intrinsic::Clear &&
           facts_.loop.contains(llvm::cast<Instruction>(user));
  };
  return !ir::isObject(object) || llvm::any_of(object->users(), isCleared);
}

Value* Invariants::hoist(Value* value) {
  if (Value* known = hoisted_.lookup(value)) return known;
  auto* source = llvm::dyn_cast<Instruction>(value);
  if (source == nullptr || !facts_.loop.contains(source)) return value;
  llvm::IRBuilder<> builder(facts_.loop.getLoopPreheader()->getTerminator());
  Instruction* made = source;
  if (llvm::isa<llvm::LoadInst>(source)) {
    Value* address = hoist(undiverted(source->getOperand(0)));
    source->setOperand(0, divertedIf(builder, isBarred(*source), address, regionOf(*source)));
    source->removeFromParent();
  } else {
    made = source->clone();
    for (llvm::Use& operand : made->operands()) operand.set(hoist(operand));
  }
  made->insertBefore(&*builder.GetInsertPoint());
  return hoisted_[value] = made;
}

Value* Invariants::isBarred(Instruction& access) {
  llvm::SmallSetVector<std::pair<Value*, unsigned>, 4> tests;  // Each with the outcome that bars.
  Value* address = llvm::getLoadStorePointerOperand(&access);
  if (address != undiverted(address))
    tests.insert({llvm::cast<Instruction>(address)->getOperand(0), 1});
  auto branches = facts_.nest.testsBefore(*access.getParent());
  branches.pop_back_n(facts_.nest.testsBefore(*facts_.loop.getHeader()).size());
  for (const auto& [test, holds] : branches) tests.insert({test, holds ? 0 : 1});
  for (Instruction* fault : faults_) {
    if (facts_.nest.dominators.dominates(fault, &access)) tests.insert({fault->getOperand(0), 1});
  }
  llvm::IRBuilder<> builder(facts_.loop.getLoopPreheader()->getTerminator());
  Value* barred = builder.getFalse();
  for (const auto& [test, outcome] : tests) {
    if (!contains(test)) continue;
    barred = builder.CreateOr(outcome == 1 ? hoist(test) : builder.CreateNot(hoist(test)), barred);
  }
  return barred;
}

}  // namespace secc::middle
