
#include "middle/lower/lower.h"
#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

/// With two gates both ways cost four calls, and the fused one has a single sign test.
constexpr size_t kMostGates = 2;

bool isOne(const Value* cipher) {
  return ir::intrinsicOf(cipher) == Intrinsic::CipherConstant &&
         cast<ConstantInt>(cast<CallInst>(cipher)->getArgOperand(0))->isOne();
}

void fuse(CallInst& bit) {
  SmallVector<CallInst*> gates;
  for (const Use& use : bit.uses()) {
    auto* user = cast<Instruction>(use.getUser());
    const std::optional<Intrinsic> intrinsic = ir::intrinsicOf(user);
    // A fault in a block of its own is behind an open test, which almost never holds.
    if (intrinsic == Intrinsic::PrivateFault && user->getParent() != bit.getParent()) continue;
    if (intrinsic != Intrinsic::IfPositive || use.getOperandNo() != 0) return;
    gates.push_back(cast<CallInst>(user));
  }
  if (gates.size() > kMostGates) return;
  for (CallInst* gate : gates) {
    ir::setBounds(*gate, {ir::boundOf(bit, 0), ir::boundOf(*gate, 1)});
    gate->setCalledFunction(bit.getCalledFunction());
    gate->setArgOperand(0, bit.getArgOperand(0));
  }
}

}  // namespace

bool fuseZeroTests(Module& module) {
  std::vector<CallInst*> bits = ir::callsOf(module, Intrinsic::IfZero);
  llvm::erase_if(bits, [](const CallInst* test) { return !isOne(test->getOperand(1)); });
  for (CallInst* bit : bits) fuse(*bit);
  return !bits.empty();
}

}  // namespace secc::middle
