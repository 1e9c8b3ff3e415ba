#include "middle/linearise/rewrites.h"

namespace secc::middle {
namespace {

/// These keep the search short; past them a store only costs more.
constexpr size_t kRememberedReads = 32;
constexpr unsigned kDeepestExpression = 10;

}  // namespace

Rewrites::Rewrites(const Instance& instance, const BasicBlock& block) : instance_(instance) {
  for (const Instruction& instruction : block) {
    const auto* store = dyn_cast<StoreInst>(&instruction);
    if (store != nullptr) visitStore(*store);
    const bool alwaysWrites = store != nullptr ? !instance[*store].isControlled
                                               : ir::calleeOf(instruction) != nullptr ||
                                                     isIntrinsic(&instruction, Intrinsic::Clear);
    if (alwaysWrites) reads_.clear();
    if (alwaysWrites || store != nullptr) staleReads_ = reads_.size();

    if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
      if (reads_.size() == kRememberedReads) {
        reads_.erase(reads_.begin());
        staleReads_ -= staleReads_ > 0 ? 1 : 0;
      }
      reads_.push_back(load);
    }
  }
}

void Rewrites::visitStore(const StoreInst& store) {
  if (isAddressLike(store.getValueOperand()->getType())) return;
  if (instance_.isPrivate(store.getPointerOperand())) {
    Steps steps;
    if (!findSteps(store.getValueOperand(), store, steps, kDeepestExpression)) return;
    isStep_.insert(steps.begin(), steps.end());
    steps_[&store] = std::move(steps);
  } else if (instance_[store].isControlled) {
    const auto found = llvm::find_if(reads_, [&](const LoadInst* load) {
      return isSame(load->getPointerOperand(), store.getPointerOperand(), kDeepestExpression);
    });
    if (found != reads_.end()) earlierReads_[&store] = *found;
  }
}

bool Rewrites::findSteps(const Value* value, const StoreInst& store, Steps& steps,
                         unsigned depth) const {
  const auto* step = dyn_cast<Instruction>(value);
  if (step == nullptr || !step->hasOneUse() || depth == 0) return false;
  const auto continuesAt = [&](unsigned operand) {
    return findSteps(step->getOperand(operand), store, steps, depth - 1);
  };
  bool found = false;
  if (const auto* load = dyn_cast<LoadInst>(step)) {
    found = llvm::is_contained(llvm::drop_begin(reads_, staleReads_), load) &&
            isSame(load->getPointerOperand(), store.getPointerOperand(), kDeepestExpression);
  } else if (step->getOpcode() == Instruction::Add) {
    found = continuesAt(0) || continuesAt(1);
  } else if (step->getOpcode() == Instruction::Sub || step->isCast() ||
             isIntrinsic(step, Intrinsic::Private)) {
    found = continuesAt(0);
  }
  if (found) steps.push_back(step);
  return found;
}

bool Rewrites::isSame(const Value* first, const Value* second, unsigned depth) const {
  first = originOf(first);
  second = originOf(second);
  if (first == second) return true;
  const auto* left = dyn_cast<Instruction>(first);
  const auto* right = dyn_cast<Instruction>(second);
  if (left == nullptr || right == nullptr || depth == 0 || !left->isSameOperationAs(right)) {
    return false;
  }
  unsigned operands = left->getNumOperands();
  if (isa<LoadInst>(left)) {
    // A controlled store changes no open cell.
    const auto steady = llvm::drop_begin(reads_, instance_.isPrivate(left) ? staleReads_ : 0);
    if (!llvm::is_contained(steady, left) || !llvm::is_contained(steady, right)) return false;
  } else if (isIntrinsic(left, Intrinsic::Element) && isIntrinsic(right, Intrinsic::Element)) {
    operands = cast<CallInst>(left)->arg_size() - 1;  // All but the fault site.
  } else if (isa<PHINode, AllocaInst>(left) ||
             (left->mayHaveSideEffects() && !isIntrinsic(left, Intrinsic::Extent))) {
    return false;
  }
  for (unsigned operand = 0; operand < operands; ++operand) {
    if (!isSame(left->getOperand(operand), right->getOperand(operand), depth - 1)) return false;
  }
  return true;
}

}  // namespace secc::middle
