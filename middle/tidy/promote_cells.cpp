#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>
#include <vector>

#include "middle/fold.h"
#include "middle/tidy/tidy.h"
#include "support/ir/program.h"

namespace secc::middle {
namespace {

/// Each clear becomes a store for each cell that is loaded.
constexpr size_t kMostStoresForClears = 16'384;
/// LLVM's promotion takes time in cells times blocks. This much of it for each instruction.
constexpr size_t kWorkPerInstruction = 128;

struct PromotableCell {
  Type* loadedAs = nullptr;
  std::vector<Use*> addresses;
};

struct Uses {
  std::map<int64_t, PromotableCell> cells;
  std::vector<Instruction*> clears;
};

/// Gives false unless `address` only serves loads, stores and clears in `function`.
bool collect(Value& address, int64_t offset, const Function& function, Uses& uses) {
  for (Use& use : address.uses()) {
    auto* user = dyn_cast<Instruction>(use.getUser());
    if (user == nullptr || user->getFunction() != &function) return false;
    if (isa<llvm::GetElementPtrInst>(user)) {
      const auto* index = dyn_cast<ConstantInt>(user->getOperand(1));
      if (index == nullptr || !collect(*user, offset + index->getSExtValue(), function, uses)) {
        return false;
      }
    } else if (ir::intrinsicOf(user) == Intrinsic::Clear) {
      uses.clears.push_back(user);
    } else if (isa<LoadInst>(user)) {
      uses.cells[offset].loadedAs = user->getType();
      uses.cells[offset].addresses.push_back(&use);
    } else if (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex()) {
      uses.cells[offset].addresses.push_back(&use);
    } else {
      return false;
    }
  }
  return true;
}

/// Gives each cell of `object` that is ever loaded an `alloca` of its own, if `slots` has room.
void split(Value& object, Function& function, size_t mostSlots, std::vector<AllocaInst*>& slots) {
  Uses uses;
  if (!collect(object, 0, function, uses)) return;
  const size_t loaded =
      llvm::count_if(uses.cells, [](const auto& cell) { return cell.second.loadedAs; });
  if (loaded * uses.clears.size() > kMostStoresForClears || slots.size() + loaded > mostSlots)
    return;

  for (const auto& [offset, cell] : uses.cells) {
    if (cell.loadedAs == nullptr) {
      for (const Use* address : cell.addresses) {
        cast<Instruction>(address->getUser())->eraseFromParent();
      }
      continue;
    }
    IRBuilder<> builder(&function.getEntryBlock().front());
    AllocaInst* slot = slots.emplace_back(builder.CreateAlloca(cell.loadedAs));
    Value* zero = Constant::getNullValue(cell.loadedAs);
    Value* initial =
        isa<GlobalVariable>(object) ? initialValue(object, offset, cell.loadedAs) : nullptr;
    builder.CreateStore(initial != nullptr ? initial : zero, slot);
    for (Use* address : cell.addresses) address->set(slot);
    for (Instruction* clear : uses.clears) IRBuilder<>(clear).CreateStore(zero, slot);
  }
  for (Instruction* clear : uses.clears) clear->eraseFromParent();
}

}  // namespace

void promoteCells(Module& module) {
  for (Function& function : definitionsIn(module)) {
    std::vector<Value*> objects;
    for (Instruction& instruction : function.getEntryBlock()) {
      if (isa<AllocaInst>(instruction)) objects.push_back(&instruction);
    }
    // The entry runs once, so a global that only it uses is as good as its local.
    if (function.getName() == ir::kEntryName) {
      for (GlobalVariable& global : module.globals()) {
        global.removeDeadConstantUsers();
        objects.push_back(&global);
      }
    }
    std::vector<AllocaInst*> slots;
    const size_t mostSlots = kWorkPerInstruction * function.getInstructionCount() / function.size();
    for (Value* object : objects) split(*object, function, mostSlots, slots);
    if (slots.empty()) continue;
    llvm::DominatorTree dominators(function);
    llvm::PromoteMemToReg(slots, dominators);
  }
}

}  // namespace secc::middle
