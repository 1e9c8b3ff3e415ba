#include "middle/steering/steering.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <tuple>

#include "middle/steering/own_values.h"
#include "support/ir/intrinsics.h"
#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

using ir::Intrinsic;
using llvm::Instruction;

/// What a pass has made may have no line, and takes that of the code before it.
SourceLocation placeNear(const Instruction& instruction) {
  const Instruction* placed = &instruction;
  while (ir::locationOf(*placed).line == 0 && placed->getPrevNode() != nullptr)
    placed = placed->getPrevNode();
  return ir::locationOf(*placed);
}

bool isPrivateFault(const Instruction& instruction) {
  return ir::intrinsicOf(&instruction) == Intrinsic::PrivateFault;
}

/// The successor of a branch whose only effects are private faults, or null.
llvm::BasicBlock* faultArmOf(const OwnValues::Decision& decision) {
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(decision.place);
  if (branch == nullptr) return nullptr;
  llvm::BasicBlock* arm = branch->getSuccessor(0);
  const auto mayMove = [](const Instruction& step) {
    return isPrivateFault(step) || !(step.mayReadOrWriteMemory() || llvm::isa<llvm::PHINode>(step));
  };
  const bool onlyFaults = llvm::any_of(*arm, isPrivateFault) && llvm::all_of(*arm, mayMove);
  return onlyFaults && arm->getSinglePredecessor() != nullptr ? arm : nullptr;
}

void flatten(llvm::BasicBlock& arm) {
  auto* branch = llvm::cast<llvm::BranchInst>(arm.getSinglePredecessor()->getTerminator());
  while (!arm.front().isTerminator()) {
    Instruction& step = arm.front();
    step.moveBefore(branch);
    if (!isPrivateFault(step)) continue;
    llvm::IRBuilder<> builder(&step);
    llvm::Value* predicate = step.getOperand(0);
    llvm::Value* happens = builder.CreateZExt(branch->getCondition(), builder.getInt8Ty());
    step.setOperand(
        0, ir::emit(builder, Intrinsic::CipherScale, predicate->getType(), {predicate, happens}));
  }
}

}  // namespace

bool isSteered(llvm::Module& module) {
  return !OwnValues(module).decisions().empty();
}

void flattenOpenFaults(llvm::Module& module) {
  const OwnValues own(module);
  if (!llvm::all_of(own.decisions(), faultArmOf)) return;
  for (const OwnValues::Decision& decision : own.decisions()) {
    if (llvm::BasicBlock* arm = faultArmOf(decision)) flatten(*arm);
  }
}

void findSteering(ir::Program& program) {
  const OwnValues own(*program.module);
  for (const Intrinsic kind : {Intrinsic::CipherLift, Intrinsic::CipherScale}) {
    for (llvm::CallInst* call : ir::callsOf(*program.module, kind)) {
      if (own.contains(call->getArgOperand(call->arg_size() - 1))) ir::markHostsOwn(*call);
    }
  }
  if (own.decisions().empty()) return;
  const OwnValues::Decision first =
      std::ranges::min(own.decisions(), {}, [](const OwnValues::Decision& decision) {
        const SourceLocation place = placeNear(*decision.place);
        return std::tuple(faultArmOf(decision) != nullptr, place.line == 0, place);
      });
  program.manifest.steering = {program.manifest.inputs.at(first.input).name,
                               placeNear(*first.place)};
}

}  // namespace secc::middle
