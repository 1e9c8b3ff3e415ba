#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/NoFolder.h>

#include <array>
#include <map>
#include <random>
#include <vector>

#include "middle/analysis/carriers.h"
#include "middle/fold.h"
#include "middle/marks.h"
#include "support/ir/intrinsics.h"

namespace secc::middle {

/// A loop in predicated form, of random operations on private inputs, `phi` nodes and one cell of
/// memory, with a plain interpreter to hold an analysis against.
class RandomLoop {
  using APInt = llvm::APInt;
  using Instruction = llvm::Instruction;
  using Value = llvm::Value;

 public:
  enum class Operations { Any, MostlySums };

  explicit RandomLoop(unsigned seed, Operations operations = Operations::Any) : random_(seed) {
    auto* function = llvm::Function::Create(llvm::FunctionType::get(builder_.getVoidTy(), false),
                                            llvm::Function::ExternalLinkage, "loop", module_);
    entry_ = llvm::BasicBlock::Create(context_, "", function);
    body_ = llvm::BasicBlock::Create(context_, "", function);
    builder_.SetInsertPoint(entry_);
    Value* cell = builder_.CreateAlloca(builder_.getInt64Ty());
    for (const unsigned width : kWidths) values_.push_back(newInput(width));
    coin_ = newInput(1);
    builder_.CreateBr(body_);

    builder_.SetInsertPoint(body_);
    for (const unsigned width : kWidths) {
      llvm::PHINode* phi = builder_.CreatePHI(builder_.getIntNTy(width), 2);
      phi->addIncoming(builder_.getInt(anyNumber(width)), entry_);
      values_.push_back(phi);
    }
    llvm::LoadInst* load = builder_.CreateLoad(builder_.getInt16Ty(), cell);
    setRegion(*load, 0);
    markPrivate(*load);
    values_.push_back(load);
    const bool isAny = operations == Operations::Any;
    for (unsigned count = 0; count < (isAny ? 14 : 5); ++count) {
      values_.push_back(isAny ? anyOperation() : anySum());
    }
    for (unsigned count = 0; count < 3; ++count) printAnyValue();
    setRegion(*builder_.CreateStore(anyValue(16), cell), 0);
    for (llvm::PHINode& phi : body_->phis()) phi.addIncoming(anyValue(widthOf(&phi)), body_);
    builder_.CreateBr(body_);
    drawInputs();
  }

  llvm::Module& module() { return module_; }
  const llvm::BasicBlock& body() const { return *body_; }

  void drawInputs() {
    for (const Instruction& input : *entry_) {
      if (widthOf(&input) != 0) state_[&input] = builder_.getInt(anyNumber(widthOf(&input)));
    }
  }

  /// During a run, the latest result of `value`.
  const APInt& valueOf(const Value* value) const {
    return number(llvm::isa<llvm::ConstantInt>(value) ? value : state_.at(value));
  }

  /// Gives `value` another result, until it runs again.
  void replace(const Value* value, const APInt& result) { state_[value] = builder_.getInt(result); }

  enum class IfUndefined { Stop, GoOn };

  /// Runs some passes, and calls `visit` after each instruction.
  void run(llvm::function_ref<void(const Instruction&)> visit,
           IfUndefined ifUndefined = IfUndefined::Stop) {
    APInt cell(16, 0);
    for (unsigned pass = 0; pass < 12; ++pass) {
      std::map<const Value*, APInt> carried;
      for (const llvm::PHINode& phi : body_->phis()) {
        carried[&phi] = valueOf(phi.getIncomingValueForBlock(pass == 0 ? entry_ : body_));
      }
      for (const Instruction& instruction : *body_) {
        if (llvm::isa<llvm::StoreInst>(instruction)) {
          cell = valueOf(instruction.getOperand(0));
        } else if (llvm::isa<llvm::LoadInst, llvm::PHINode>(instruction)) {
          replace(&instruction, carried.contains(&instruction) ? carried[&instruction] : cell);
        } else if (!instruction.getType()->isVoidTy()) {
          std::vector<Value*> operands;
          for (const Value* operand : instruction.operands()) {
            operands.push_back(builder_.getInt(valueOf(operand)));
          }
          if (ifUndefined == IfUndefined::Stop && instruction.isBinaryOp() &&
              isUndefined(instruction, number(operands[0]), number(operands[1])))
            return;
          state_[&instruction] = fold(instruction, operands);
        }
        visit(instruction);
      }
    }
  }

 private:
  static constexpr std::array kWidths = {8U, 16U, 32U, 64U};

  static const APInt& number(const Value* value) {
    return llvm::cast<llvm::ConstantInt>(value)->getValue();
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
    APInt nearZero = (APInt(64, below(8)) - 2).zextOrTrunc(width);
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

  Value* anySum() {
    const unsigned width = kWidths[below(kWidths.size())];
    Value* left = anyValue(width);
    Value* right = anyValue(width);
    if (below(4) == 0) return builder_.CreateSelect(coin_, left, right);
    constexpr std::array kOpcodes = {Instruction::Add, Instruction::Sub, Instruction::Mul,
                                     Instruction::Xor};
    return builder_.CreateBinOp(kOpcodes[below(below(2) == 0 ? 2 : 4)], left, right);
  }

  Value* newInput(unsigned width) {
    return ir::emit(builder_, ir::Intrinsic::PrivateInput, builder_.getIntNTy(width),
                    {builder_.getInt32(0), builder_.getFalse()});
  }

  void printAnyValue() {
    const unsigned kind = 2 + below(2);
    ir::emit(builder_, ir::Intrinsic::PrintValue, nullptr,
             {anyValue(kWidths[kind]), builder_.getInt1(below(2) == 0),
              builder_.getInt32(kWidths[below(kind + 1)])});
  }

  std::mt19937_64 random_;
  llvm::LLVMContext context_;
  llvm::Module module_{"random", context_};
  llvm::IRBuilder<llvm::NoFolder> builder_{context_};
  llvm::BasicBlock* entry_ = nullptr;
  llvm::BasicBlock* body_ = nullptr;
  Value* coin_ = nullptr;
  std::vector<Value*> values_;
  std::map<const Value*, Value*> state_;
};

}  // namespace secc::middle
