#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>
#include <optional>
#include <vector>

#include "middle/fold.h"
#include "middle/tidy/tidy.h"
#include "support/ir/intrinsics.h"
#include "support/ir/program.h"

namespace secc::middle {
namespace {

/// Each clear becomes a store for each cell that is loaded.
constexpr size_t kMostStoresForClears = 16'384;
/// LLVM's promotion takes time in cells times blocks. This much of it for each instruction.
constexpr size_t kWorkPerInstruction = 128;

struct PromotableCell {
  llvm::Type* loadedAs = nullptr;
  std::vector<llvm::Use*> addresses;
};

struct Uses {
  std::map<int64_t, PromotableCell> cells;
  std::vector<llvm::Instruction*> clears;
};

/// Gives false unless `address` only serves loads, stores and clears in `function`.
bool collect(llvm::Value& address, int64_t offset, const llvm::Function& function, Uses& uses) {
  for (llvm::Use& use : address.uses()) {
    auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    if (user == nullptr || user->getFunction() != &function) return false;
    if (llvm::isa<llvm::GetElementPtrInst>(user)) {
      const auto* index = llvm::dyn_cast<llvm::ConstantInt>(user->getOperand(1));
      if (index == nullptr || !collect(*user, offset + index->getSExtValue(), function, uses)) {
        return false;
      }
    } else if (ir::intrinsicOf(user) == ir::Intrinsic::Clear) {
      uses.clears.push_back(user);
    } else if (llvm::isa<llvm::LoadInst>(user)) {
      uses.cells[offset].loadedAs = user->getType();
      uses.cells[offset].addresses.push_back(&use);
    } else if (llvm::isa<llvm::StoreInst>(user) &&
               use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex()) {
      uses.cells[offset].addresses.push_back(&use);
    } else {
      return false;
    }
  }
  return true;
}

/// Gives each cell of `object` that is ever loaded an `alloca` of its own, if `slots` has room.
void split(llvm::Value& object, llvm::Function& function, size_t mostSlots,
           std::vector<llvm::AllocaInst*>& slots) {
  Uses uses;
  if (!collect(object, 0, function, uses)) return;
  const size_t loaded =
      llvm::count_if(uses.cells, [](const auto& cell) { return cell.second.loadedAs; });
  if (loaded * uses.clears.size() > kMostStoresForClears || slots.size() + loaded > mostSlots)
    return;

  for (const auto& [offset, cell] : uses.cells) {
    if (cell.loadedAs == nullptr) {
      for (const llvm::Use* address : cell.addresses) {
        llvm::cast<llvm::Instruction>(address->getUser())->eraseFromParent();
      }
      continue;
    }
    llvm::IRBuilder<> builder(&function.getEntryBlock().front());
    llvm::AllocaInst* slot = slots.emplace_back(builder.CreateAlloca(cell.loadedAs));
    llvm::Value* zero = llvm::Constant::getNullValue(cell.loadedAs);
    llvm::Value* initial = llvm::isa<llvm::GlobalVariable>(object)
                               ? initialValue(object, offset, cell.loadedAs)
                               : nullptr;
    builder.CreateStore(initial != nullptr ? initial : zero, slot);
    for (llvm::Use* address : cell.addresses) address->set(slot);
    for (llvm::Instruction* clear : uses.clears) llvm::IRBuilder<>(clear).CreateStore(zero, slot);
  }
  for (llvm::Instruction* clear : uses.clears) clear->eraseFromParent();
}

}  // namespace

void promoteCells(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    std::vector<llvm::Value*> objects;
    for (llvm::Instruction& instruction : function.getEntryBlock()) {
      if (llvm::isa<llvm::AllocaInst>(instruction)) objects.push_back(&instruction);
    }
    // The entry runs once, so a global that only it uses is as good as its local.
    if (function.getName() == ir::kEntryName) {
      for (llvm::GlobalVariable& global : module.globals()) {
        global.removeDeadConstantUsers();
        objects.push_back(&global);
      }
    }
    std::vector<llvm::AllocaInst*> slots;
    const size_t mostSlots = kWorkPerInstruction * function.getInstructionCount() / function.size();
    for (llvm::Value* object : objects) split(*object, function, mostSlots, slots);
    llvm::DominatorTree dominators(function);
    llvm::PromoteMemToReg(slots, dominators);
  }
}

}  // namespace secc::middle
