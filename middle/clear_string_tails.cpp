#include "middle/clear_string_tails.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <vector>

#include "middle/analysis/private_values.h"
#include "middle/decide_protection.h"
#include "middle/lower/lower.h"
#include "middle/tidy/tidy.h"
#include "support/ir/intrinsics.h"

namespace secc::middle {
namespace {

using ir::Intrinsic;
using llvm::Instruction;
using llvm::Value;

bool isPrint(const Instruction& instruction) {
  return ir::intrinsicOf(&instruction) == Intrinsic::PrintValue;
}

bool printsCharacter(const Instruction& instruction) {
  return isPrint(instruction) && instruction.getOperand(0)->getType()->isIntegerTy(8);
}

/// Only the lowering knows, so this lowers a copy.
bool willNeedOracle(const llvm::Module& module, const Target& target) {
  const std::unique_ptr<llvm::Module> copy = llvm::CloneModule(module);
  lowerPrivateIntegers(*copy, target);
  removeDeadCode(*copy);
  return needsOracle(*copy);
}

// sent = zeros > 0 ? 0 : c, then zeros += (c == 0). The count is a sum, so no test waits for
// another: a string of any length takes two round trips, and at most three G calls a character.
void clearTails(llvm::Function& function, llvm::function_ref<bool(const Value*)> mayTest) {
  llvm::IRBuilder<> builder(&function.getEntryBlock().front());
  llvm::AllocaInst* count = builder.CreateAlloca(builder.getInt32Ty());
  builder.CreateStore(builder.getInt32(0), count);
  for (Instruction& print : llvm::make_filter_range(llvm::instructions(function), isPrint)) {
    builder.SetInsertPoint(&print);
    if (!printsCharacter(print)) {
      builder.CreateStore(builder.getInt32(0), count);
      continue;
    }
    Value* character = print.getOperand(0);
    Value* zeros = builder.CreateLoad(builder.getInt32Ty(), count);
    Value* hasEnded = builder.CreateICmpSGT(zeros, builder.getInt32(0));
    print.setOperand(0, builder.CreateSelect(hasEnded, builder.getInt8(0), character));
    if (!mayTest(character)) continue;
    Value* isZero = builder.CreateZExt(builder.CreateIsNull(character), builder.getInt32Ty());
    builder.CreateStore(builder.CreateNSWAdd(zeros, isZero), count);
  }
  llvm::DominatorTree dominators(function);
  llvm::PromoteMemToReg({count}, dominators);
}

}  // namespace

void clearStringTails(llvm::Module& module, const Target& target) {
  std::vector<llvm::Function*> printers;
  for (llvm::Function& function : module) {
    if (llvm::any_of(llvm::instructions(function), printsCharacter)) printers.push_back(&function);
  }
  if (printers.empty()) return;

  const PrivateValues privateValues(module);
  const auto printsPrivate = [&](const Instruction& instruction) {
    return printsCharacter(instruction) && privateValues.contains(instruction.getOperand(0));
  };
  const auto hasPrivateString = [&](const llvm::Function* function) {
    return llvm::any_of(llvm::instructions(*function), printsPrivate);
  };
  const bool testsPrivate =
      llvm::any_of(printers, hasPrivateString) && willNeedOracle(module, target);
  for (llvm::Function* function : printers) {
    clearTails(*function, [&](const Value* character) {
      return testsPrivate || !privateValues.contains(character);
    });
  }
  foldIdentities(module);
  removeDeadCode(module);
}

}  // namespace secc::middle
