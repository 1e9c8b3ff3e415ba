#include "frontend/irgen/reachability.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>

#include "support/ir/intrinsics.h"

namespace secc::frontend {
namespace {

bool endsTheRun(const llvm::Instruction& instruction) {
  const std::optional<ir::Intrinsic> intrinsic = ir::intrinsicOf(&instruction);
  return intrinsic == ir::Intrinsic::Exit ||
         (intrinsic == ir::Intrinsic::Fault &&
          instruction.getOperand(0) == llvm::ConstantInt::getTrue(instruction.getContext()));
}

bool isBound(const llvm::Instruction& instruction) {
  return ir::intrinsicOf(&instruction) == ir::Intrinsic::Bound;
}

}  // namespace

bool mayRunThrough(const llvm::BasicBlock& target) {
  llvm::DenseSet<const llvm::BasicBlock*> seen;
  std::vector<const llvm::BasicBlock*> pending = {&target.getParent()->getEntryBlock()};
  while (!pending.empty()) {
    const llvm::BasicBlock* block = pending.back();
    pending.pop_back();
    if (!seen.insert(block).second || llvm::any_of(*block, endsTheRun)) continue;
    if (block == &target) return true;
    const int faultingSides = llvm::any_of(*block, isBound) ? 1 : 0;
    llvm::append_range(pending, llvm::drop_begin(llvm::successors(block), faultingSides));
  }
  return false;
}

}  // namespace secc::frontend
