#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "middle/lower/lower.h"
#include "support/ir/intrinsics.h"
#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

using ir::Intrinsic;

/// With two gates both ways cost four calls, and the fused one has a single sign test.
constexpr size_t kMostGates = 2;

bool isOne(const llvm::Value* cipher) {
  return ir::intrinsicOf(cipher) == Intrinsic::CipherConstant &&
         llvm::cast<llvm::ConstantInt>(llvm::cast<llvm::CallInst>(cipher)->getArgOperand(0))
             ->isOne();
}

void fuse(llvm::CallInst& bit) {
  llvm::SmallVector<llvm::CallInst*> gates;
  for (const llvm::Use& use : bit.uses()) {
    auto* user = llvm::cast<llvm::Instruction>(use.getUser());
    const std::optional<Intrinsic> intrinsic = ir::intrinsicOf(user);
    // A fault in a block of its own is behind an open test, which almost never holds.
    if (intrinsic == Intrinsic::PrivateFault && user->getParent() != bit.getParent()) continue;
    if (intrinsic != Intrinsic::IfPositive || use.getOperandNo() != 0) return;
    gates.push_back(llvm::cast<llvm::CallInst>(user));
  }
  if (gates.size() > kMostGates) return;
  for (llvm::CallInst* gate : gates) {
    ir::setBounds(*gate, {ir::boundOf(bit, 0), ir::boundOf(*gate, 1)});
    gate->setCalledFunction(bit.getCalledFunction());
    gate->setArgOperand(0, bit.getArgOperand(0));
  }
}

}  // namespace

void fuseZeroTests(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (ir::intrinsicOf(&instruction) == Intrinsic::IfZero && isOne(instruction.getOperand(1))) {
        fuse(llvm::cast<llvm::CallInst>(instruction));
      }
    }
  }
}

}  // namespace secc::middle
