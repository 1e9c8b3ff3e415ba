#include "middle/bounds/overflow_checks.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <vector>

#include "middle/analysis/private_values.h"
#include "middle/marks.h"
#include "support/ir/annotations.h"
#include "support/ir/intrinsics.h"
#include "support/ir/lowered.h"
#include "support/ir/overflow.h"

namespace secc::middle {
namespace {

using ir::Intrinsic;
using llvm::Instruction;
using llvm::Value;

std::vector<Instruction*> instructionsIn(llvm::Module& module) {
  std::vector<Instruction*> all;
  for (llvm::Function& function : module)
    llvm::append_range(all, llvm::make_pointer_range(llvm::instructions(function)));
  return all;
}

void faultBefore(Instruction& operation, Value* happens, std::string message, Manifest& manifest) {
  llvm::IRBuilder<> builder(&operation);
  ir::emit(builder, Intrinsic::Fault, nullptr, {happens, builder.getInt32(manifest.faults.size())});
  manifest.faults.push_back({ir::locationOf(operation), std::move(message)});
}

void checkOperand(Instruction& operation, llvm::Use& operand, Manifest& manifest) {
  llvm::IRBuilder<> builder(&operation);
  faultBefore(operation, ir::emit(builder, Intrinsic::OutOfRange, builder.getInt1Ty(), {operand}),
              "signed overflow: a value that is used here does not fit its type", manifest);
  operand.set(ir::emit(builder, Intrinsic::InRange, operand->getType(), {operand}));
}

void checkResult(Instruction& operation, Manifest& manifest) {
  llvm::IRBuilder<> builder(&operation);
  faultBefore(operation,
              ir::emitOverflowTest(builder, operation.getOpcode(), operation.getOperand(0),
                                   operation.getOperand(1)),
              ir::overflowMessage(operation.getOpcode()), manifest);
}

}  // namespace

bool numberOperations(llvm::Module& module) {
  unsigned count = 0;
  bool mayOverflow = false;
  for (Instruction* operation : instructionsIn(module)) {
    if (!llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::ICmpInst>(operation) &&
        ir::intrinsicOf(operation) != Intrinsic::PrintValue) {
      continue;
    }
    const std::optional<ir::Purpose> purpose = ir::purposeOf(*operation);
    const bool isUnchecked = purpose && purpose->role == ir::Role::SignedArithmetic;
    setOrigins(*operation, {{count++, isUnchecked}});
    mayOverflow = mayOverflow || isUnchecked;
  }
  return mayOverflow;
}

void insertOverflowChecks(ir::Program& program, const OverflowChecks& checks) {
  for (Instruction* operation : instructionsIn(*program.module)) {
    for (const auto& [number, isUnchecked] : originsOf(*operation)) {
      for (llvm::Use& operand : operation->operands()) {
        if (checks.operands.contains({number, operand.getOperandNo()}))
          checkOperand(*operation, operand, program.manifest);
      }
      if (!isUnchecked || !(checks.coversAllResults || checks.results.contains(number))) continue;
      checkResult(*operation, program.manifest);
      setOrigins(*operation, {{number, false}});
    }
  }
}

void dropOpenOperandChecks(llvm::Module& module) {
  std::vector<llvm::CallInst*> checks = ir::callsOf(module, Intrinsic::OutOfRange);
  llvm::append_range(checks, ir::callsOf(module, Intrinsic::InRange));
  if (checks.empty()) return;
  const PrivateValues privateValues(module);
  for (Instruction* check : checks) {
    if (privateValues.contains(check)) continue;
    check->replaceAllUsesWith(ir::intrinsicOf(check) == Intrinsic::InRange
                                  ? check->getOperand(0)
                                  : llvm::ConstantInt::getFalse(module.getContext()));
    check->eraseFromParent();
  }
}

}  // namespace secc::middle
