#include "middle/analysis/private_access.h"

#include "middle/marks.h"

namespace secc::middle {

namespace {

bool isDiversion(Value* address) {
  return undiverted(address) != address;
}

/// Loop-closed form hands a private address out of its loop through a `phi`; no other `phi` takes
/// one. Those others must stay, since the specialiser asks while they still lack their back edges.
Value* stripLoopExits(Value* address) {
  Value* source = address;
  while (const auto* phi = llvm::dyn_cast_or_null<PHINode>(source))
    source = phi->hasConstantValue();
  const bool isPart =
      source != nullptr && (isDiversion(source) || ir::intrinsicOf(source) == Intrinsic::Subscript);
  return isPart ? source : address;
}

}  // namespace

std::optional<PrivateAccess> PrivateAccess::at(Value* address) {
  PrivateAccess access;
  address = stripLoopExits(address);
  const auto operand = [&](unsigned index) {
    Value* value = cast<Instruction>(address)->getOperand(index);
    return value->getType()->isPointerTy() ? stripLoopExits(value) : value;
  };
  if (isDiversion(address)) {
    access.diversion = cast<SelectInst>(address);
    address = operand(2);
  }
  if (ir::intrinsicOf(address) == Intrinsic::Masked) {
    access.enabled = operand(1);
    address = operand(0);
  }
  access.subscript = dyn_cast<Instruction>(address);
  for (; ir::intrinsicOf(address) == Intrinsic::Subscript; address = operand(0))
    access.dimensions.insert(access.dimensions.begin(), {operand(1), operand(2), operand(3)});
  access.base = address;
  return access.dimensions.empty() ? std::nullopt : std::optional(access);
}

std::optional<PrivateAccess> PrivateAccess::of(Instruction& instruction) {
  Value* address = llvm::getLoadStorePointerOperand(&instruction);
  return address != nullptr ? at(address) : std::nullopt;
}

Value* PrivateAccess::diverted(llvm::IRBuilderBase& builder, Value* cell) const {
  if (diversion == nullptr) return cell;
  return builder.CreateSelect(diversion->getCondition(), diversion->getTrueValue(), cell);
}

SmallVector<Instruction*, 4> updateStepsOf(Instruction& store) {
  SmallVector<Instruction*, 4> steps;
  for (User* user : store.getOperand(1)->users()) {
    Instruction* step = dyn_cast<LoadInst>(user);
    for (; step != nullptr && step != &store; step = step->user_back()) steps.push_back(step);
  }
  return steps;
}

Value* elementAt(llvm::IRBuilderBase& builder, Value* base, Value* index, Value* stride) {
  Value* cells = stride == builder.getInt64(1) ? index : builder.CreateMul(index, stride);
  if (cells == builder.getInt64(0)) return base;
  // Inserted directly: the builder would fold an offset into a global to a constant expression.
  return builder.Insert(llvm::GetElementPtrInst::Create(builder.getInt64Ty(), base, cells));
}

}  // namespace secc::middle
