#include "middle/analysis/private_values.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <utility>
#include <vector>

#include "middle/marks.h"
#include "support/ir/intrinsics.h"
#include "support/ir/reals.h"

namespace secc::middle {
namespace {

bool startsPrivacy(const llvm::Instruction& instruction) {
  if (const llvm::Function* callee = ir::calleeOf(instruction)) return hasPrivateResult(*callee);
  return ir::intrinsicOf(&instruction) == ir::Intrinsic::PrivateInput ||
         ir::intrinsicOf(&instruction) == ir::Intrinsic::PrivateConstant ||
         ir::intrinsicOf(&instruction) == ir::Intrinsic::Random ||
         ir::realOperationOf(&instruction) == ir::RealOperation::Fit;
}

}  // namespace

PrivateValues::PrivateValues(const llvm::Module& module) {
  std::vector<const llvm::Value*> pending;
  const auto add = [&](const llvm::Value* value) {
    if (!value->getType()->isVoidTy() && values_.insert(value).second) pending.push_back(value);
  };

  // A marked load stays open if nothing private is ever stored in its region.
  llvm::DenseMap<unsigned, std::vector<const llvm::Value*>> markedLoads;
  for (const llvm::Function& function : module) {
    for (const llvm::Argument& argument : function.args()) {
      if (isMarkedPrivate(argument)) add(&argument);
    }
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      if (startsPrivacy(instruction)) add(&instruction);
      if (llvm::isa<llvm::LoadInst>(instruction) && isMarkedPrivate(instruction)) {
        markedLoads[regionOf(instruction)].push_back(&instruction);
      }
    }
  }

  while (!pending.empty()) {
    const llvm::Value* value = pending.back();
    pending.pop_back();
    for (const llvm::User* user : value->users()) {
      const auto& instruction = llvm::cast<llvm::Instruction>(*user);
      if (!llvm::isa<llvm::StoreInst>(instruction)) {
        if (ir::calleeOf(instruction) == nullptr) add(&instruction);
      } else if (const unsigned region = regionOf(instruction); regions_.insert(region).second) {
        llvm::for_each(markedLoads[region], add);
      }
    }
  }
}

bool PrivateValues::findsPrivateCell(const llvm::Instruction& load) const {
  return isMarkedPrivate(load) && containsRegion(regionOf(load));
}

void PrivateValues::update(const llvm::Function& function) {
  const auto isPrivate = [&](const llvm::Value* value) { return contains(value); };
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    for (const llvm::Instruction& step : llvm::instructions(function)) {
      if (step.getType()->isVoidTy() || ir::calleeOf(step) != nullptr || contains(&step)) continue;
      const bool readsPrivate = llvm::isa<llvm::LoadInst>(step) && findsPrivateCell(step);
      if (readsPrivate || llvm::any_of(step.operand_values(), isPrivate)) {
        hasGrown = values_.insert(&step).second;
      }
    }
  }
}

}  // namespace secc::middle
