#include "middle/bounds/overflow_checks.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include <vector>

#include "middle/analysis/private_values.h"
#include "middle/marks.h"
#include "middle/secrecy/procedure.h"
#include "support/error.h"
#include "support/ir/annotations.h"
#include "support/ir/fresh_pages.h"
#include "support/ir/lowered.h"
#include "support/ir/overflow.h"
#include "support/ir/reals.h"

namespace secc::middle {
namespace {

constexpr const char* kRealMessage = "overflow: a real must stay below 2^48";

/// Where the program itself reaches `operation`. A header's function that can fault has one caller.
SourceLocation placeOf(const Instruction& operation) {
  SourceLocation place = ir::locationOf(operation);
  const Function& function = *operation.getFunction();
  if (!place.file.starts_with("<__") || function.use_empty()) return place;
  const auto& call = *cast<Instruction>(function.user_back());
  return call.getFunction() != &function ? placeOf(call) : place;
}

bool isOnReals(const Instruction& operation) {
  const std::optional<ir::RealOperation> kind = ir::realOperationOf(&operation);
  return kind ? !ir::isWide(kind)
              : isa<llvm::BinaryOperator>(operation) && ir::isReal(operation.getType());
}

void faultBefore(Instruction& operation, Value* happens, std::string message, Manifest& manifest) {
  IRBuilder<> builder(&operation);
  ir::emit(builder, Intrinsic::Fault, nullptr, {happens, builder.getInt32(manifest.faults.size())});
  manifest.faults.push_back({placeOf(operation), std::move(message)});
}

void checkOperand(Instruction& operation, Use& operand, Manifest& manifest) {
  IRBuilder<> builder(&operation);
  faultBefore(operation, ir::emit(builder, Intrinsic::OutOfRange, builder.getInt1Ty(), {operand}),
              ir::isReal(operand->getType())
                  ? kRealMessage
                  : "signed overflow: a value that is used here does not fit its type",
              manifest);
  operand.set(ir::emit(builder, Intrinsic::InRange, operand->getType(), {operand}));
}

void checkResult(Instruction& operation, Manifest& manifest) {
  IRBuilder<> builder(&operation);
  faultBefore(operation,
              ir::emitOverflowTest(builder, operation.getOpcode(), operation.getOperand(0),
                                   operation.getOperand(1)),
              ir::overflowMessage(operation.getOpcode()), manifest);
}

// A quotient has only the bits that fit, so its test is |x| / 2^47 >= 2 |y|.
void checkRealResult(Instruction& operation, Manifest& manifest) {
  IRBuilder<> builder(&operation);
  Type* type = operation.getType();
  if (ir::realOperationOf(&operation) == ir::RealOperation::Divide) {
    const auto magnitude = [&](Value* x) {
      Value* isNegative = builder.CreateIsNeg(x);
      return builder.CreateSelect(isNegative, builder.CreateNSWNeg(x), x);
    };
    Value* limit = builder.getInt(APInt::getOneBitSet(
        ir::kRealTypeBits, kRealWholeBits - 1 + ir::precisionOf(*operation.getModule())));
    Value* left = ir::emitReal(builder, ir::RealOperation::Divide, type,
                               {magnitude(operation.getOperand(0)), limit});
    Value* right = magnitude(operation.getOperand(1));
    faultBefore(operation, builder.CreateICmpSGE(left, builder.CreateNSWAdd(right, right)),
                kRealMessage, manifest);
  } else if (ir::isReal(type)) {
    Instruction& next = *operation.getNextNode();
    builder.SetInsertPoint(&next);
    builder.SetCurrentDebugLocation(operation.getDebugLoc());
    Instruction* checked = ir::emit(builder, Intrinsic::InRange, type, {&operation});
    operation.replaceUsesWithIf(checked, [&](Use& use) { return use.getUser() != checked; });
    builder.SetInsertPoint(checked);
    faultBefore(*checked,
                ir::emit(builder, Intrinsic::OutOfRange, builder.getInt1Ty(), {&operation}),
                kRealMessage, manifest);
  }
}

/// Whether `load` reads a global that is declared private throughout.
bool readsPrivateGlobal(const LoadInst& load) {
  const Value* object = addressRoot(load.getPointerOperand());
  if (!isa<GlobalVariable>(object) || ir::purposeOf(load)) return false;
  const std::optional<ir::Variable> variable = ir::variableOf(*object);
  return variable && !variable->leaves.empty() &&
         llvm::all_of(variable->leaves, [](const ir::Leaf& leaf) {
           return leaf.qualifier == ir::Qualifier::Private;
         });
}

}  // namespace

void dropPrivateRealChecks(Module& module) {
  if (ir::precisionOf(module) == 0) return;
  DenseSet<const Value*> hidden;
  const auto isHidden = [&](const Value* value) { return hidden.contains(value); };
  SmallVector<llvm::WeakTrackingVH> tests;
  const Value* never = ConstantInt::getFalse(module.getContext());
  for (Instruction* step : ir::inFlowOrder(module)) {
    const auto* load = dyn_cast<LoadInst>(step);
    if (load != nullptr
            ? ir::isReal(load->getType()) && readsPrivateGlobal(*load)
            : (isa<llvm::BinaryOperator, ICmpInst, SelectInst>(step) || isOnReals(*step)) &&
                  llvm::any_of(step->operand_values(), isHidden)) {
      hidden.insert(step);
    } else if (ir::intrinsicOf(step) == Intrinsic::OpenOr && isHidden(step->getOperand(0))) {
      step->replaceAllUsesWith(step->getOperand(1));
      tests.emplace_back(step);
    } else if (ir::intrinsicOf(step) == Intrinsic::Fault && step->getOperand(0) == never) {
      step->eraseFromParent();
    }
  }
  llvm::RecursivelyDeleteTriviallyDeadInstructionsPermissive(tests);
}

bool numberOperations(Module& module) {
  unsigned count = 0;
  bool mayOverflow = false;
  for (Instruction& operation : instructionsIn(module)) {
    if (!isa<llvm::BinaryOperator, CastInst, ICmpInst>(operation) &&
        ir::intrinsicOf(&operation) != Intrinsic::PrintValue && !isOnReals(operation)) {
      continue;
    }
    // An integer is checked before it enters the routines of floating point, which all callers
    // share.
    if (ir::locationOf(operation).file.starts_with("<__float")) continue;
    const std::optional<ir::Purpose> purpose = ir::purposeOf(operation);
    const bool isUnchecked = purpose && purpose->role == ir::Role::SignedArithmetic;
    setOrigin(operation, Origin{count++, isUnchecked});
    mayOverflow = mayOverflow || isUnchecked || isOnReals(operation);
  }
  return mayOverflow;
}

std::unique_ptr<Module> copyOf(const Module& module) {
  ir::useFreshPages();
  llvm::ValueToValueMapTy globals;
  for (llvm::DICompileUnit* unit : module.debug_compile_units()) globals.MD()[unit].reset(unit);
  const auto isVariable = [](const llvm::GlobalValue* each) { return !isa<Function>(each); };
  std::unique_ptr<Module> copy = llvm::CloneModule(module, globals, isVariable);
  for (const auto& [function, made] : llvm::zip(module, *copy)) {
    made.setLinkage(function.getLinkage());
    if (function.isDeclaration()) continue;
    made.copyMetadata(&function, 0);
    DenseMap<const Value*, Value*> locals;
    for (const auto& [old, fresh] : llvm::zip(function.args(), made.args())) {
      fresh.setName(old.getName());
      locals[&old] = &fresh;
    }
    for (const BasicBlock& block : function) {
      IRBuilder<> builder(BasicBlock::Create(module.getContext(), block.getName(), &made));
      locals[&block] = builder.GetInsertBlock();
      for (const Instruction& step : block)
        locals[&step] = builder.Insert(step.clone(), step.getName());
    }
    for (Instruction& step : llvm::instructions(made)) {
      for (Use& use : step.operands()) {
        if (isa<llvm::ConstantData>(use)) continue;
        use.set(isa<Constant>(use) ? llvm::MapValue(use, globals) : locals.at(use));
      }
      ensure(!isa<PHINode>(step), "the source form has no `phi`");
    }
  }
  return copy;
}

void insertOverflowChecks(ir::Program& program, const OverflowChecks& checks) {
  std::vector<Instruction*> operations;
  for (Instruction& step : instructionsIn(*program.module)) operations.push_back(&step);
  for (Instruction* operation : operations) {
    for (const auto& [number, isUnchecked] : originsOf(*operation)) {
      for (Use& operand : operation->operands()) {
        if (checks.operands.contains({number, operand.getOperandNo()}))
          checkOperand(*operation, operand, program.manifest);
      }
      if (!checks.coversAllResults && !checks.results.contains(number)) continue;
      if (isOnReals(*operation)) {
        checkRealResult(*operation, program.manifest);
        setOrigin(*operation, std::nullopt);
      } else if (isUnchecked) {
        checkResult(*operation, program.manifest);
        setOrigin(*operation, Origin{number, false});
      }
    }
  }
}

void dropOpenOperandChecks(Module& module) {
  std::vector<CallInst*> checks = ir::callsOf(module, Intrinsic::OutOfRange);
  llvm::append_range(checks, ir::callsOf(module, Intrinsic::InRange));
  if (checks.empty()) return;
  const PrivateValues privateValues(module);
  for (Instruction* check : checks) {
    if (privateValues.contains(check)) continue;
    check->replaceAllUsesWith(ir::intrinsicOf(check) == Intrinsic::InRange
                                  ? check->getOperand(0)
                                  : ConstantInt::getFalse(module.getContext()));
    check->eraseFromParent();
  }
}

}  // namespace secc::middle
