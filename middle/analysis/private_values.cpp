#include "middle/analysis/private_values.h"

#include <utility>
#include <vector>

#include "middle/marks.h"
#include "support/ir/reals.h"

namespace secc::middle {
namespace {

bool startsPrivacy(const Instruction& instruction) {
  if (const Function* callee = ir::calleeOf(instruction)) return hasPrivateResult(*callee);
  return ir::intrinsicOf(&instruction) == Intrinsic::PrivateInput ||
         ir::intrinsicOf(&instruction) == Intrinsic::PrivateConstant ||
         ir::intrinsicOf(&instruction) == Intrinsic::Random ||
         ir::realOperationOf(&instruction) == ir::RealOperation::Fit;
}

}  // namespace

PrivateValues::PrivateValues(const Module& module) {
  SmallVector<const Value*> pending;
  const auto add = [&](const Value* value) {
    if (!value->getType()->isVoidTy() && values_.insert(value).second) pending.push_back(value);
  };

  // A marked load stays open if nothing private is ever stored in its region.
  DenseMap<unsigned, std::vector<const Value*>> markedLoads;
  for (const Function& function : module) {
    for (const Argument& argument : function.args()) {
      if (isMarkedPrivate(argument)) add(&argument);
    }
    for (const Instruction& instruction : llvm::instructions(function)) {
      if (startsPrivacy(instruction)) add(&instruction);
      if (isa<LoadInst>(instruction) && isMarkedPrivate(instruction)) {
        markedLoads[regionOf(instruction)].push_back(&instruction);
      }
    }
  }

  while (!pending.empty()) {
    const Value* value = pending.pop_back_val();
    for (const User* user : value->users()) {
      const auto& instruction = cast<Instruction>(*user);
      if (!isa<StoreInst>(instruction)) {
        if (ir::calleeOf(instruction) == nullptr) add(&instruction);
      } else if (const unsigned region = regionOf(instruction); regions_.insert(region).second) {
        llvm::for_each(markedLoads[region], add);
      }
    }
  }
}

bool PrivateValues::findsPrivateCell(const Instruction& load) const {
  return isMarkedPrivate(load) && containsRegion(regionOf(load));
}

void PrivateValues::update(ArrayRef<BasicBlock*> blocks) {
  const auto isPrivate = [&](const Value* value) { return contains(value); };
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    for (const Instruction& step : instructionsIn(blocks)) {
      if (step.getType()->isVoidTy() || ir::calleeOf(step) != nullptr || contains(&step)) continue;
      const bool readsPrivate = isa<LoadInst>(step) && findsPrivateCell(step);
      if (readsPrivate || llvm::any_of(step.operand_values(), isPrivate)) {
        hasGrown = values_.insert(&step).second;
      }
    }
  }
}

}  // namespace secc::middle
