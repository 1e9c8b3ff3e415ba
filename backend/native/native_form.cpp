#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <vector>

#include "backend/native/run_native.h"
#include "support/error.h"
#include "support/image/port_protocol.h"
#include "support/ir/heap.h"
#include "support/ir/intrinsics.h"
#include "support/ir/lowered.h"
#include "support/ir/reals.h"

namespace secc::backend {
namespace {

using ir::Intrinsic;
using llvm::Instruction;
using llvm::Value;

constexpr uint64_t kCellBytes = 8;

class Rewriter {
 public:
  explicit Rewriter(ir::Program& program)
      : program_(program),
        recursion_(*program.module),
        builder_(*program.context),
        cell_(builder_.getInt64Ty()),
        service_(program.module->getOrInsertFunction(kServiceName, builder_.getInt128Ty(), cell_,
                                                     builder_.getInt128Ty())),
        callsLeft_(counter(port::kMaxCallDepth)),
        cellsLeft_(counter(port::kMaxStackCells)) {}

  void rewrite(llvm::Function& function) {
    // Last first: splitting a block moves all that follows, so this keeps the time linear.
    std::vector<Instruction*> instructions;
    llvm::append_range(instructions, llvm::make_pointer_range(llvm::instructions(function)));
    for (Instruction* instruction : llvm::reverse(instructions)) {
      builder_.SetInsertPoint(instruction);
      auto* call = llvm::dyn_cast<llvm::CallInst>(instruction);
      if (const std::optional<Intrinsic> intrinsic = ir::intrinsicOf(instruction)) {
        replace(*call, expand(*call, *intrinsic));
      } else if (call != nullptr) {
        guardStack(*call);
      } else if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(instruction)) {
        local->setAlignment(llvm::Align(kCellBytes));  // `Address` counts in cells.
      } else if (llvm::isa<llvm::LoadInst>(instruction) && instruction->getType()->isIntegerTy(1)) {
        // An initial `true` is all ones, which no `i1` load may see.
        Value* byte = builder_.CreateLoad(builder_.getInt8Ty(), instruction->getOperand(0));
        replace(*instruction, builder_.CreateTrunc(byte, instruction->getType()));
      }
    }
  }

 private:
  llvm::GlobalVariable* counter(int64_t initial) {
    return new llvm::GlobalVariable(*program_.module, cell_, false,
                                    llvm::GlobalValue::InternalLinkage, builder_.getInt64(initial));
  }

  static void replace(Instruction& instruction, Value* result) {
    if (!instruction.use_empty()) instruction.replaceAllUsesWith(result);
    instruction.eraseFromParent();
  }

  Value* ask(Service service, Value* argument, bool isSigned = true) {
    return builder_.CreateCall(
        service_, {builder_.getInt64(static_cast<uint64_t>(service)),
                   builder_.CreateIntCast(argument, builder_.getInt128Ty(), isSigned)});
  }

  void faultIf(Value* happens, Value* site) {
    if (happens == builder_.getFalse()) return;
    Instruction* here = &*builder_.GetInsertPoint();
    builder_.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(happens, here, true));
    ask(Service::Fault, site);
    builder_.SetInsertPoint(here);
  }

  /// Gives the result, if there is one.
  Value* expand(llvm::CallInst& call, Intrinsic intrinsic) {
    const auto argument = [&](unsigned index) { return call.getArgOperand(index); };
    switch (intrinsic) {
      case Intrinsic::Input:
      case Intrinsic::PrivateInput:
        return builder_.CreateTrunc(ask(Service::Read, argument(0)), call.getType());
      case Intrinsic::Random:
        return builder_.CreateTrunc(ask(Service::Random, builder_.getInt64(0)), call.getType());
      case Intrinsic::Allocate:
        return builder_.CreateIntToPtr(ask(Service::Allocate, argument(0)), call.getType());
      case Intrinsic::Clear:
        return builder_.CreateMemSet(argument(0), builder_.getInt8(0),
                                     ir::constantArgument(call, 1) * kCellBytes,
                                     llvm::MaybeAlign());
      case Intrinsic::Print:
        return ask(Service::Print, argument(0));
      case Intrinsic::PrintValue:
        return ask(Service::Value, argument(0), ir::constantArgument(call, 1) != 0);
      case Intrinsic::Exit:
        return ask(Service::Exit, argument(0));
      case Intrinsic::Fault:
      case Intrinsic::Bound:
        faultIf(argument(0), argument(1));
        return nullptr;
      case Intrinsic::Alive:
        faultIf(argument(0), argument(2));
        return nullptr;
      case Intrinsic::Element:
        faultIf(builder_.CreateICmpUGE(argument(1), argument(2)), argument(4));
        return builder_.CreateGEP(cell_, argument(0), builder_.CreateMul(argument(1), argument(3)));
      case Intrinsic::Field:
        return builder_.CreateGEP(cell_, argument(0), argument(1));
      case Intrinsic::Address: {
        Value* base = builder_.CreatePtrToInt(builder_.CreateExtractValue(argument(0), 0), cell_);
        return builder_.CreateAdd(
            builder_.CreateUDiv(base, builder_.getInt64(kCellBytes)),
            builder_.CreateMul(builder_.CreateExtractValue(argument(0), 1), argument(1)));
      }
      case Intrinsic::Extent:
        return argument(1);
      case Intrinsic::Lifetime:
      case Intrinsic::OpenOr:
      case Intrinsic::Private:
      case Intrinsic::Open:
      case Intrinsic::OpenPointee:
        return argument(0);
      default:
        throw InternalError("the source form has only its own intrinsics");
    }
  }

  /// Adds `amount` to a counter, and tells whether that is now negative.
  Value* adjust(llvm::GlobalVariable* counter, int64_t amount) {
    Value* left =
        builder_.CreateAdd(builder_.CreateLoad(cell_, counter), builder_.getInt64(amount));
    builder_.CreateStore(left, counter);
    return builder_.CreateIsNeg(left);
  }

  void guardStack(llvm::CallInst& call) {
    const std::optional<uint64_t> frame = recursion_.stackCells(*call.getCalledFunction());
    if (!frame) return;
    const auto cells = static_cast<int64_t>(*frame);
    std::vector<FaultSite>& sites = program_.manifest.faults;
    sites.push_back({ir::locationOf(call), ir::kStackFaultMessage});
    Value* isTooDeep = adjust(callsLeft_, -1);
    faultIf(builder_.CreateOr(isTooDeep, adjust(cellsLeft_, -cells)),
            builder_.getInt64(sites.size() - 1));
    builder_.SetInsertPoint(call.getNextNode());
    adjust(callsLeft_, 1);
    adjust(cellsLeft_, cells);
  }

  ir::Program& program_;
  ir::Recursion recursion_;
  llvm::IRBuilder<> builder_;
  llvm::Type* cell_;
  llvm::FunctionCallee service_;
  llvm::GlobalVariable* callsLeft_;
  llvm::GlobalVariable* cellsLeft_;
};

}  // namespace

void makeNative(ir::Program& program) {
  ir::expandHeap(*program.module);
  ir::expandPrivateConstants(*program.module, program.privateConstants);
  ir::expandReals(*program.module);
  Rewriter rewriter(program);
  for (llvm::Function& function : *program.module) {
    rewriter.rewrite(function);
    if (function.isDeclaration()) continue;
    // Private, so that a user's `memset` or `abs` never stands in for the C library's.
    const bool isEntry = function.getName() == ir::kEntryName;
    function.setLinkage(isEntry ? llvm::GlobalValue::ExternalLinkage
                                : llvm::GlobalValue::PrivateLinkage);
    function.addFnAttr("probe-stack", "inline-asm");
  }
  // As on the machine, where every cell can be written.
  for (llvm::GlobalVariable& global : program.module->globals()) global.setConstant(false);
  llvm::StripDebugInfo(*program.module);
}

void limitIterations(ir::Program& program, uint64_t most) {
  llvm::IRBuilder<> builder(*program.context);
  auto* left = new llvm::GlobalVariable(*program.module, builder.getInt64Ty(), false,
                                        llvm::GlobalValue::InternalLinkage, builder.getInt64(most));
  llvm::Value* site = builder.getInt32(program.manifest.faults.size());
  program.manifest.faults.push_back({{}, "the run is too long"});
  for (llvm::Function& function : *program.module) {
    llvm::DenseSet<const llvm::BasicBlock*> earlier;
    for (llvm::BasicBlock& block : function) {
      earlier.insert(&block);
      const auto leadsBack = [&](const llvm::BasicBlock* next) { return earlier.contains(next); };
      if (llvm::none_of(llvm::successors(&block), leadsBack)) continue;
      builder.SetInsertPoint(block.getTerminator());
      llvm::Value* count = builder.CreateLoad(builder.getInt64Ty(), left);
      builder.CreateStore(builder.CreateSub(count, builder.getInt64(1)), left);
      ir::emit(builder, ir::Intrinsic::Fault, nullptr, {builder.CreateIsNull(count), site});
    }
  }
}

}  // namespace secc::backend
