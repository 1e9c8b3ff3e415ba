#include "middle/analysis/value_ranges.h"

#include <gtest/gtest.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/NoFolder.h>

#include <array>
#include <map>
#include <random>
#include <vector>

#include "middle/fold.h"
#include "middle/marks.h"
#include "support/ir/intrinsics.h"

namespace secc::middle {
namespace {

using llvm::APInt;
using llvm::ConstantInt;
using llvm::Instruction;
using llvm::Value;

constexpr std::array kWidths = {8U, 16U, 32U, 64U};

/// A loop of random operations on inputs, `phi` nodes and one cell of memory.
class RandomLoop {
 public:
  explicit RandomLoop(unsigned seed) : random_(seed) {
    auto* function = llvm::Function::Create(llvm::FunctionType::get(builder_.getVoidTy(), false),
                                            llvm::Function::ExternalLinkage, "loop", module_);
    entry_ = llvm::BasicBlock::Create(context_, "", function);
    body_ = llvm::BasicBlock::Create(context_, "", function);
    builder_.SetInsertPoint(entry_);
    Value* cell = builder_.CreateAlloca(builder_.getInt64Ty());
    for (const unsigned width : kWidths) {
      values_.push_back(ir::emit(builder_, ir::Intrinsic::Input, builder_.getIntNTy(width), {}));
    }
    builder_.CreateBr(body_);

    builder_.SetInsertPoint(body_);
    for (const unsigned width : kWidths) {
      llvm::PHINode* phi = builder_.CreatePHI(builder_.getIntNTy(width), 2);
      phi->addIncoming(builder_.getInt(anyNumber(width)), entry_);
      values_.push_back(phi);
    }
    llvm::LoadInst* load = builder_.CreateLoad(builder_.getInt16Ty(), cell);
    setRegion(*load, 0);
    values_.push_back(load);
    for (unsigned count = 0; count < 14; ++count) values_.push_back(anyOperation());
    setRegion(*builder_.CreateStore(anyValue(16), cell), 0);
    for (llvm::PHINode& phi : body_->phis()) phi.addIncoming(anyValue(widthOf(&phi)), body_);
    builder_.CreateBr(body_);
  }

  const llvm::Module& module() const { return module_; }

  /// Runs some passes, or until an operation is undefined, and shows each result to `observe`.
  void run(llvm::function_ref<void(const Instruction&, const APInt&)> observe) {
    std::map<const Value*, Value*> state;
    const auto valueOf = [&](Value* value) {
      return llvm::isa<ConstantInt>(value) ? value : state[value];
    };
    for (const Instruction& input : *entry_) {
      if (widthOf(&input) != 0) state[&input] = builder_.getInt(anyNumber(widthOf(&input)));
    }
    Value* cell = builder_.getInt16(0);
    for (unsigned pass = 0; pass < 12; ++pass) {
      std::map<const Value*, Value*> carried;
      for (const llvm::PHINode& phi : body_->phis()) {
        carried[&phi] = valueOf(phi.getIncomingValueForBlock(pass == 0 ? entry_ : body_));
      }
      for (const Instruction& instruction : *body_) {
        if (llvm::isa<llvm::StoreInst>(instruction)) cell = valueOf(instruction.getOperand(0));
        if (instruction.getType()->isVoidTy()) continue;
        Value* result = llvm::isa<llvm::LoadInst>(instruction) ? cell : carried[&instruction];
        if (result == nullptr) {
          std::vector<Value*> operands;
          for (Value* operand : instruction.operands()) operands.push_back(valueOf(operand));
          if (instruction.isBinaryOp() &&
              isUndefined(instruction, number(operands[0]), number(operands[1])))
            return;
          result = fold(instruction, operands);
        }
        state[&instruction] = result;
        observe(instruction, number(result));
      }
    }
  }

 private:
  static const APInt& number(const Value* value) {
    return llvm::cast<ConstantInt>(value)->getValue();
  }

  static bool isUndefined(const Instruction& operation, const APInt& left, const APInt& right) {
    if (operation.isShift()) return right.uge(left.getBitWidth());
    if (operation.isIntDivRem())
      return right.isZero() || (left.isMinSignedValue() && right.isAllOnes());
    if (operation.isBitwiseLogicOp() || !operation.hasNoSignedWrap()) return false;
    bool overflows = false;
    if (operation.getOpcode() == Instruction::Add) std::ignore = left.sadd_ov(right, overflows);
    if (operation.getOpcode() == Instruction::Sub) std::ignore = left.ssub_ov(right, overflows);
    if (operation.getOpcode() == Instruction::Mul) std::ignore = left.smul_ov(right, overflows);
    return overflows;
  }

  unsigned below(size_t limit) { return static_cast<unsigned>(random_() % limit); }

  APInt anyNumber(unsigned width) {
    APInt nearZero = APInt(width, below(8)) - 2;
    if (below(4) != 0) return nearZero;
    return below(2) == 0 ? APInt::getSignedMaxValue(width) + nearZero
                         : APInt(64, random_()).zextOrTrunc(width);
  }

  Value* anyValue(unsigned width) {
    if (below(4) == 0) return builder_.getInt(anyNumber(width));
    Value* value = values_[values_.size() - 1 - below(std::min<size_t>(values_.size(), 9))];
    return builder_.CreateIntCast(value, builder_.getIntNTy(width), below(2) == 0);
  }

  Value* anyOperation() {
    constexpr std::array kOpcodes = {Instruction::Add,  Instruction::Sub,  Instruction::Mul,
                                     Instruction::UDiv, Instruction::SDiv, Instruction::URem,
                                     Instruction::SRem, Instruction::Shl,  Instruction::LShr,
                                     Instruction::AShr, Instruction::And,  Instruction::Or,
                                     Instruction::Xor};
    const unsigned width = kWidths[below(kWidths.size())];
    Value* left = anyValue(width);
    Value* right = anyValue(width);
    const unsigned kind = below(2) == 0 ? below(3) : below(kOpcodes.size());
    auto* result = llvm::cast<Instruction>(builder_.CreateBinOp(kOpcodes[kind], left, right));
    if (kind < 3 && below(2) == 0) result->setHasNoSignedWrap(true);
    if (below(2) == 0) return result;
    // The arms reuse what is tested, as in a minimum or an absolute value.
    const auto predicate =
        static_cast<llvm::CmpInst::Predicate>(llvm::CmpInst::ICMP_EQ + below(10));
    return builder_.CreateSelect(builder_.CreateICmp(predicate, left, right), result,
                                 below(2) == 0 ? left : right);
  }

  std::mt19937_64 random_;
  llvm::LLVMContext context_;
  llvm::Module module_{"random", context_};
  llvm::IRBuilder<llvm::NoFolder> builder_{context_};
  llvm::BasicBlock* entry_ = nullptr;
  llvm::BasicBlock* body_ = nullptr;
  std::vector<Value*> values_;
};

TEST(ValueRanges, ConcreteValuesFallInsideTheirRanges) {
  size_t narrowed = 0;
  for (unsigned seed = 0; seed < 2000; ++seed) {
    RandomLoop loop(seed);
    const Carriers carriers(loop.module());
    const ValueRanges ranges(loop.module(), carriers);
    for (unsigned run = 0; run < 8; ++run) {
      loop.run([&](const Instruction& instruction, const APInt& value) {
        const llvm::ConstantRange range = ranges.of(&instruction);
        narrowed += range.isFullSet() ? 0 : 1;
        ASSERT_TRUE(range.contains(value))
            << "seed " << seed << ": " << instruction.getOpcodeName();
      });
    }
  }
  EXPECT_GT(narrowed, 100'000U) << "ranges that say nothing are trivially sound";
}

}  // namespace
}  // namespace secc::middle
