#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>
#include <vector>

#include "middle/analysis/private_values.h"
#include "middle/analysis/value_ranges.h"
#include "middle/lower/lower.h"
#include "middle/marks.h"
#include "support/ir/intrinsics.h"
#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

using llvm::Instruction;
using llvm::LoadInst;
using llvm::Value;

constexpr unsigned kFewestBits = 4;
constexpr uint64_t kMostStaticCells = 1 << 16;

/// The array that an access is in, or null if that is not plain to see.
Value* arrayOf(Instruction& access) {
  Value* address = llvm::getLoadStorePointerOperand(&access);
  while (auto* step = llvm::dyn_cast<llvm::GEPOperator>(address))
    address = step->getPointerOperand();
  return ir::isObject(address) ? address : nullptr;
}

/// Zero for an allocation at run time.
uint64_t staticCellsOf(const Value& array) {
  return llvm::isa<llvm::CallInst>(array) ? 0 : ir::cellsOf(array);
}

/// Whether the passes of `loop` may give `value` different values, leaving inner counters aside.
bool variesWith(const Value* value, const llvm::Loop& loop, unsigned depth = 0) {
  constexpr unsigned kDeepestSearch = 12;
  const auto* instruction = llvm::dyn_cast<Instruction>(value);
  if (instruction == nullptr || !loop.contains(instruction)) return false;
  if (llvm::isa<llvm::PHINode>(instruction)) return instruction->getParent() == loop.getHeader();
  return depth == kDeepestSearch ||
         llvm::any_of(instruction->operand_values(),
                      [&](const Value* operand) { return variesWith(operand, loop, depth + 1); });
}

/// The cells of one array in one region.
using Cells = std::pair<Value*, unsigned>;

/// Finds the loads that loops take apart, and that may read a cell which was taken apart before.
class ReadFinder {
 public:
  ReadFinder(const PrivateValues& privateValues, const Target& target)
      : privateValues_(privateValues), productsNeedBits_(!target.hasProductAndSplit) {}

  void visit(llvm::Function& function) {
    const llvm::LoopInfo loops{llvm::DominatorTree(function)};
    for (Instruction& operation : llvm::instructions(function)) {
      const llvm::Loop* loop = loops.getLoopFor(operation.getParent());
      const bool isProduct = productsNeedBits_ && operation.getOpcode() == Instruction::Mul;
      if (loop == nullptr || !(isProduct || operation.isBitwiseLogicOp())) continue;
      const auto isNewSecret = [&](const Value* operand) {
        return privateValues_.contains(operand) && !loop->isLoopInvariant(operand);
      };
      if (!llvm::all_of(operation.operand_values(), isNewSecret)) continue;
      for (Value* operand : operation.operand_values()) add(operation, operand, loops);
    }
  }

  llvm::MapVector<Cells, llvm::SmallSetVector<LoadInst*, 4>> rereads() const {
    llvm::MapVector<Cells, llvm::SmallSetVector<LoadInst*, 4>> loads;
    const Instruction* served = nullptr;
    for (const Read& read : reads_) {
      if (read.operation == served || !(read.repeats || loadsOf_.at(read.cells).size() > 1))
        continue;
      loads[read.cells].insert(read.load);
      // A product takes only one factor apart.
      if (read.operation->getOpcode() == Instruction::Mul) served = read.operation;
    }
    return loads;
  }

 private:
  struct Read {
    const Instruction* operation;
    LoadInst* load;
    Cells cells;
    bool repeats = false;  ///< Some loop around the load comes back to the same cells.
  };

  void add(const Instruction& operation, Value* operand, const llvm::LoopInfo& loops) {
    while (auto* cast = llvm::dyn_cast<llvm::CastInst>(operand)) operand = cast->getOperand(0);
    auto* load = llvm::dyn_cast<LoadInst>(operand);
    Value* array = load != nullptr ? arrayOf(*load) : nullptr;
    if (array == nullptr || staticCellsOf(*array) > kMostStaticCells) return;
    Read read{&operation, load, {array, regionOf(*load)}};
    for (const llvm::Loop* loop = loops.getLoopFor(load->getParent()); loop != nullptr;
         loop = loop->getParentLoop()) {
      read.repeats = read.repeats || !variesWith(load->getPointerOperand(), *loop);
    }
    loadsOf_[read.cells].insert(load);
    reads_.push_back(read);
  }

  const PrivateValues& privateValues_;
  bool productsNeedBits_;
  std::vector<Read> reads_;
  llvm::DenseMap<Cells, llvm::SmallPtrSet<const LoadInst*, 4>> loadsOf_;
};

/// For each cell of an array, an open flag and then the bits of its value, valid if the flag is
/// set.
class Shadow {
 public:
  Shadow(llvm::Module& module, Value& array, const llvm::ConstantRange& range,
         unsigned& regionCount)
      : builder_(module.getContext()),
        isSigned_(!range.isAllNonNegative()),
        count_(isSigned_ ? range.getMinSignedBits() : range.getActiveBits()),
        flagRegion_(regionCount++),
        bitRegion_(regionCount++) {
    auto* type = llvm::ArrayType::get(builder_.getInt64Ty(), staticCellsOf(array) * (count_ + 1));
    if (llvm::isa<llvm::GlobalVariable>(array)) {
      cells_ =
          new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::InternalLinkage,
                                   llvm::Constant::getNullValue(type), array.getName() + ".bits");
      return;
    }
    auto& made = llvm::cast<Instruction>(array);
    builder_.SetInsertPoint(&made);
    if (llvm::isa<llvm::CallInst>(made)) {
      cells_ = ir::emit(builder_, ir::Intrinsic::Allocate, made.getType(),
                        {stretched(made.getOperand(0))});
      return;
    }
    cells_ = builder_.CreateAlloca(type);
    for (llvm::User* user : array.users()) {
      if (ir::intrinsicOf(user) != ir::Intrinsic::Clear) continue;
      builder_.SetInsertPoint(llvm::cast<Instruction>(user));
      ir::emit(builder_, ir::Intrinsic::Clear, nullptr,
               {cells_, builder_.getInt64(type->getNumElements())});
    }
  }

  void invalidateAt(Instruction& store) {
    setRegion(*builder_.CreateStore(builder_.getFalse(), flagFor(store)), flagRegion_);
  }

  void readInsteadOf(LoadInst& load) {
    Value* flag = flagFor(load);
    const auto bitCell = [&](unsigned place) {
      return builder_.CreateConstGEP1_64(builder_.getInt64Ty(), flag, place + 1);
    };
    LoadInst* isValid = builder_.CreateLoad(builder_.getInt1Ty(), flag);
    setRegion(*isValid, flagRegion_);
    Instruction* refill = llvm::SplitBlockAndInsertIfElse(isValid, &load, false);

    builder_.SetInsertPoint(&load);
    std::vector<Value*> bits;
    for (unsigned place = 0; place < count_; ++place) {
      LoadInst* bit = builder_.CreateLoad(builder_.getInt1Ty(), bitCell(place));
      setRegion(*bit, bitRegion_);
      markPrivate(*bit);
      bits.push_back(builder_.CreateZExt(bit, builder_.getIntNTy(count_)));
    }
    load.replaceAllUsesWith(builder_.CreateIntCast(joined(bits), load.getType(), isSigned_));

    load.moveBefore(refill);
    builder_.SetInsertPoint(refill);
    for (unsigned place = 0; place < count_; ++place) {
      Value* bit = builder_.CreateTrunc(builder_.CreateLShr(&load, place), builder_.getInt1Ty());
      setRegion(*builder_.CreateStore(bit, bitCell(place)), bitRegion_);
    }
    setRegion(*builder_.CreateStore(builder_.getTrue(), flag), flagRegion_);
  }

 private:
  Value* stretched(Value* cells) {
    return builder_.CreateMul(cells, builder_.getInt64(count_ + 1));
  }

  /// Also moves the builder to `access`.
  Value* flagFor(Instruction& access) {
    builder_.SetInsertPoint(&access);
    Value* index = builder_.getInt64(0);
    Value* address = llvm::getLoadStorePointerOperand(&access);
    for (; llvm::isa<llvm::GEPOperator>(address);
         address = llvm::cast<llvm::User>(address)->getOperand(0)) {
      index = builder_.CreateAdd(llvm::cast<llvm::User>(address)->getOperand(1), index);
    }
    return builder_.CreateGEP(builder_.getInt64Ty(), cells_, stretched(index));
  }

  Value* joined(llvm::ArrayRef<Value*> bits) {
    if (bits.size() == 1) return bits.front();
    const size_t half = bits.size() / 2;
    Value* low = joined(bits.take_front(half));
    return builder_.CreateOr(low, builder_.CreateShl(joined(bits.drop_front(half)), half));
  }

  llvm::IRBuilder<> builder_;
  bool isSigned_;
  unsigned count_;
  unsigned flagRegion_;
  unsigned bitRegion_;
  Value* cells_ = nullptr;
};

}  // namespace

void rememberBits(llvm::Module& module, const Target& target) {
  const PrivateValues privateValues(module);
  ReadFinder finder(privateValues, target);
  std::map<unsigned, std::vector<Instruction*>> stores;
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) finder.visit(function);
    for (Instruction& instruction : llvm::instructions(function)) {
      if (llvm::isa<llvm::StoreInst>(instruction))
        stores[regionOf(instruction)].push_back(&instruction);
    }
  }
  const auto rereads = finder.rereads();
  if (rereads.empty()) return;

  const Carriers carriers(module);
  const ValueRanges ranges(module, carriers);
  unsigned regionCount = countRegions(module);
  for (const auto& [cells, loads] : rereads) {
    const auto& [array, region] = cells;
    const llvm::ConstantRange range = ranges.of(loads.front());
    const auto isPlainToSee = [](Instruction* store) { return arrayOf(*store) != nullptr; };
    if (range.getActiveBits() < kFewestBits || !llvm::all_of(stores[region], isPlainToSee))
      continue;
    Shadow shadow(module, *array, range, regionCount);
    for (Instruction* store : stores[region]) {
      if (arrayOf(*store) == array) shadow.invalidateAt(*store);
    }
    for (LoadInst* load : loads) shadow.readInsteadOf(*load);
  }
}

}  // namespace secc::middle
