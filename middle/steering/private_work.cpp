#include "middle/steering/private_work.h"

#include <llvm/IR/CFG.h>

#include "support/image/real_format.h"
#include "support/ir/lowered.h"

namespace secc::middle {

bool endsRun(const BasicBlock& block) {
  return llvm::any_of(
      block, [](const Instruction& step) { return ir::intrinsicOf(&step) == Intrinsic::Exit; });
}

PrivateWork::PrivateWork(std::span<Function* const> functions) {
  SmallVector<const BasicBlock*> pending;
  for (const Function* function : functions) {
    for (const BasicBlock& block : *function) {
      if (llvm::any_of(block, [&](const Instruction& step) { return isWork(step); }))
        pending.push_back(&block);
    }
  }
  while (!pending.empty()) {
    const BasicBlock* block = pending.pop_back_val();
    working_.insert(block);
    if (!workers_.insert(block->getParent()).second) continue;
    for (const User* call : block->getParent()->users())
      pending.push_back(cast<Instruction>(call)->getParent());
  }
  findLeading();
}

bool PrivateWork::isWork(const Instruction& instruction) const {
  if (const Function* callee = ir::calleeOf(instruction)) return workers_.contains(callee);
  const std::optional<Intrinsic> kind = ir::intrinsicOf(&instruction);
  if (isa<PHINode>(instruction) || kind == Intrinsic::CipherConstant) return false;
  if (kind == Intrinsic::Output) {
    const uint64_t code = ir::constantArgument(cast<CallInst>(instruction), 0);
    return port::ValueScale::formatIn(static_cast<int64_t>(code)).isPrivate;
  }
  return ir::isCipher(instruction.getType()) ||
         llvm::any_of(instruction.operand_values(),
                      [](const Value* operand) { return ir::isCipher(operand->getType()); });
}

// Backwards from the work, along edges and into each callee that returns before it.
void PrivateWork::findLeading() {
  struct Visit {
    const BasicBlock* block;
    bool isFollowed;  ///< Work comes after the block, and not only in it.
  };
  SmallVector<Visit> pending;
  for (const BasicBlock* block : working_) pending.push_back({block, false});
  DenseSet<const BasicBlock*> followed;
  DenseSet<const Function*> returning;
  const auto follow = [&](const BasicBlock* block) {
    if (!endsRun(*block) && followed.insert(block).second) pending.push_back({block, true});
  };
  while (!pending.empty()) {
    auto [block, isFollowed] = pending.pop_back_val();
    leading_.insert(block);
    llvm::for_each(llvm::predecessors(block), follow);
    for (const Instruction& step : llvm::reverse(*block)) {
      const Function* callee = ir::calleeOf(step);
      if (isFollowed && callee != nullptr && returning.insert(callee).second) {
        for (const BasicBlock& last : *callee) {
          if (isa<ReturnInst>(last.getTerminator())) follow(&last);
        }
      }
      isFollowed = isFollowed || isWork(step);
    }
  }
}

}  // namespace secc::middle
