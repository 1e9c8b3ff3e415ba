#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>
#include <vector>

#include "middle/analysis/private_values.h"
#include "middle/analysis/value_ranges.h"
#include "middle/lower/lower.h"
#include "middle/marks.h"
#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

constexpr unsigned kFewestBits = 4;
constexpr size_t kMostComparedReads = 64;
constexpr uint64_t kMostStaticCells = 1 << 16;
constexpr uint64_t kMostCellsOnAGuess = 1 << 10;

/// The cells that are remembered of an array which is read once, through a sliding window.
constexpr uint64_t kWindowCells = 256;

/// The array that an access is in, or null if that is not plain to see.
Value* arrayOf(Instruction& access) {
  Value* address = llvm::getLoadStorePointerOperand(&access);
  while (auto* step = dyn_cast<llvm::GEPOperator>(address)) address = step->getPointerOperand();
  return ir::isObject(address) ? address : nullptr;
}

/// Zero for an allocation at run time.
uint64_t staticCellsOf(const Value& array) {
  return isa<CallInst>(array) ? 0 : ir::cellsOf(array);
}

/// Whether the iterations of `loop` may give `value` different values, leaving inner counters
/// aside.
bool variesWith(const Value* value, const llvm::Loop& loop, unsigned depth = 0) {
  constexpr unsigned kDeepestSearch = 12;
  const auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || !loop.contains(instruction)) return false;
  if (isa<PHINode>(instruction)) return instruction->getParent() == loop.getHeader();
  return depth == kDeepestSearch ||
         llvm::any_of(instruction->operand_values(),
                      [&](const Value* operand) { return variesWith(operand, loop, depth + 1); });
}

/// The cells of one array in one region.
using Cells = std::pair<Value*, unsigned>;

/// How much of an array must be remembered for a load to find its bits again.
enum class Reach { Nothing, Window, Whole };

/// For two loads of one array. Where it is unknown whether they meet, only a small one is worth it.
Reach reachBetween(LoadInst& first, LoadInst& second, llvm::ScalarEvolution& evolution) {
  const uint64_t cells = staticCellsOf(*arrayOf(first));
  const Reach ifFar = cells != 0 && cells <= kMostCellsOnAGuess ? Reach::Whole : Reach::Nothing;
  if (first.getFunction() != second.getFunction()) return ifFar;
  const llvm::SCEV* address = evolution.getSCEV(first.getPointerOperand());
  const auto* walk = dyn_cast<llvm::SCEVAddRecExpr>(address);
  if (walk == nullptr || !walk->getLoop()->contains(&second)) return ifFar;
  const auto* stride = dyn_cast<llvm::SCEVConstant>(walk->getOperand(1));
  const auto* distance = dyn_cast<llvm::SCEVConstant>(
      evolution.getMinusSCEV(address, evolution.getSCEV(second.getPointerOperand())));
  if (stride == nullptr || distance == nullptr) return ifFar;
  // As with a[2 * i] and a[2 * i + 1].
  if (!distance->getAPInt().srem(stride->getAPInt()).isZero()) return Reach::Nothing;
  const bool isNear = distance->getAPInt().abs().ult(kWindowCells * sizeof(int64_t));
  return isNear && ifFar == Reach::Nothing ? Reach::Window : ifFar;
}

struct Rereads {
  llvm::SmallSetVector<LoadInst*, 4> loads;
  Reach reach = Reach::Nothing;
};

/// Finds the loads that loops take apart, and that may read a cell which was taken apart before.
class ReadFinder {
 public:
  ReadFinder(const PrivateValues& privateValues, const Target& target)
      : privateValues_(privateValues), productsNeedBits_(!target.hasProductAndSplit) {}

  void visit(Function& function) {
    llvm::DominatorTree dominators(function);
    llvm::LoopInfo loops(dominators);
    const llvm::TargetLibraryInfoImpl noLibrary;
    llvm::TargetLibraryInfo library(noLibrary);
    llvm::AssumptionCache assumptions(function);
    llvm::ScalarEvolution evolution(function, library, assumptions, dominators, loops);
    for (Instruction& operation : llvm::instructions(function)) {
      const llvm::Loop* loop = loops.getLoopFor(operation.getParent());
      const bool isProduct = productsNeedBits_ && operation.getOpcode() == Instruction::Mul;
      if (loop == nullptr || !(isProduct || operation.isBitwiseLogicOp())) continue;
      const auto isNewSecret = [&](const Value* operand) {
        return privateValues_.contains(operand) && !loop->isLoopInvariant(operand);
      };
      if (!llvm::all_of(operation.operand_values(), isNewSecret)) continue;
      for (Value* operand : operation.operand_values()) add(operation, operand, loops, evolution);
    }
  }

  llvm::MapVector<Cells, Rereads> rereads() const {
    llvm::MapVector<Cells, Rereads> found;
    const Instruction* served = nullptr;
    for (const Read& read : reads_) {
      if (read.operation == served || read.reach == Reach::Nothing) continue;
      Rereads& rereads = found[read.cells];
      rereads.loads.insert(read.load);
      rereads.reach = std::max(rereads.reach, read.reach);
      // A product takes only one factor apart.
      if (read.operation->getOpcode() == Instruction::Mul) served = read.operation;
    }
    return found;
  }

 private:
  struct Read {
    const Instruction* operation;
    LoadInst* load;
    Cells cells;
    Reach reach = Reach::Nothing;
  };

  void add(const Instruction& operation, Value* operand, const llvm::LoopInfo& loops,
           llvm::ScalarEvolution& evolution) {
    while (auto* conversion = dyn_cast<CastInst>(operand)) operand = conversion->getOperand(0);
    auto* load = dyn_cast<LoadInst>(operand);
    Value* array = load != nullptr ? arrayOf(*load) : nullptr;
    if (array == nullptr || staticCellsOf(*array) > kMostStaticCells) return;
    Read read{&operation, load, {array, regionOf(*load)}};
    for (const llvm::Loop* loop = loops.getLoopFor(load->getParent()); loop != nullptr;
         loop = loop->getParentLoop()) {
      if (!variesWith(load->getPointerOperand(), *loop)) read.reach = Reach::Whole;
    }
    // A product shares its sign tests with the decomposition, so stored bits cost it one more each.
    // Only a loop that comes back to the cells makes up for that.
    if (operation.getOpcode() != Instruction::Mul) {
      std::vector<size_t>& earlier = bitwiseReads_[read.cells];
      for (const size_t number : ArrayRef(earlier).take_back(kMostComparedReads)) {
        Read& other = reads_[number];
        if (other.load == load) continue;
        const Reach reach = reachBetween(*load, *other.load, evolution);
        other.reach = std::max(other.reach, reach);
        read.reach = std::max(read.reach, reach);
      }
      earlier.push_back(reads_.size());
    }
    reads_.push_back(read);
  }

  const PrivateValues& privateValues_;
  bool productsNeedBits_;
  std::vector<Read> reads_;
  DenseMap<Cells, std::vector<size_t>> bitwiseReads_;
};

/// For each cell of an array, an open tag and then the bits of its value, valid if the tag is the
/// cell's index plus 1. In a window, cells that lie `kWindowCells` apart take turns.
class Shadow {
 public:
  Shadow(Module& module, Value& array, Reach reach, const ConstantRange& range,
         unsigned& regionCount)
      : builder_(module.getContext()),
        isWindow_(reach == Reach::Window),
        isSigned_(!range.isAllNonNegative()),
        count_(isSigned_ ? range.getMinSignedBits() : range.getActiveBits()),
        tagRegion_(regionCount++),
        bitRegion_(regionCount++) {
    const uint64_t length = isWindow_ ? kWindowCells : staticCellsOf(array);
    auto* type = llvm::ArrayType::get(builder_.getInt64Ty(), length * (count_ + 1));
    if (length != 0 && !isa<AllocaInst>(array)) {
      cells_ = newBuffer(module, type->getNumElements(), array.getName() + ".bits");
      return;
    }
    auto& made = cast<Instruction>(array);
    builder_.SetInsertPoint(&made);
    if (isa<CallInst>(made)) {
      cells_ =
          ir::emit(builder_, Intrinsic::Allocate, made.getType(), {stretched(made.getOperand(0))});
      return;
    }
    cells_ = builder_.CreateAlloca(type);
    for (User* user : array.users()) {
      if (ir::intrinsicOf(user) != Intrinsic::Clear) continue;
      builder_.SetInsertPoint(cast<Instruction>(user));
      ir::emit(builder_, Intrinsic::Clear, nullptr,
               {cells_, builder_.getInt64(type->getNumElements())});
    }
  }

  void invalidateAt(Instruction& store) {
    emitStore(builder_, builder_.getInt64(0), tagCell(indexOf(store)), tagRegion_);
  }

  void readInsteadOf(LoadInst& load) {
    Value* index = indexOf(load);
    Value* tag = builder_.CreateNSWAdd(index, builder_.getInt64(1));
    Value* cell = tagCell(index);
    const auto bitCell = [&](unsigned place) {
      return builder_.CreateConstGEP1_64(builder_.getInt64Ty(), cell, place + 1);
    };
    Value* held = emitLoad(builder_, builder_.getInt64Ty(), cell, tagRegion_, false);
    Value* isValid = builder_.CreateICmpEQ(held, tag);
    Instruction* refill = llvm::SplitBlockAndInsertIfElse(isValid, &load, false);

    builder_.SetInsertPoint(&load);
    std::vector<Value*> bits;
    for (unsigned place = 0; place < count_; ++place) {
      Value* bit = emitLoad(builder_, builder_.getInt1Ty(), bitCell(place), bitRegion_, true);
      bits.push_back(builder_.CreateZExt(bit, builder_.getIntNTy(count_)));
    }
    load.replaceAllUsesWith(builder_.CreateIntCast(joined(bits), load.getType(), isSigned_));

    load.moveBefore(refill);
    builder_.SetInsertPoint(refill);
    for (unsigned place = 0; place < count_; ++place) {
      Value* bit = builder_.CreateTrunc(builder_.CreateLShr(&load, place), builder_.getInt1Ty());
      emitStore(builder_, bit, bitCell(place), bitRegion_);
    }
    emitStore(builder_, tag, cell, tagRegion_);
  }

 private:
  Value* stretched(Value* cells) {
    return builder_.CreateMul(cells, builder_.getInt64(count_ + 1));
  }

  /// Also moves the builder to `access`.
  Value* indexOf(Instruction& access) {
    builder_.SetInsertPoint(&access);
    Value* index = builder_.getInt64(0);
    Value* address = llvm::getLoadStorePointerOperand(&access);
    for (; isa<llvm::GEPOperator>(address); address = cast<User>(address)->getOperand(0)) {
      index = builder_.CreateAdd(cast<User>(address)->getOperand(1), index);
    }
    return index;
  }

  Value* tagCell(Value* index) {
    if (isWindow_) index = builder_.CreateAnd(index, kWindowCells - 1);
    return builder_.CreateGEP(builder_.getInt64Ty(), cells_, stretched(index));
  }

  Value* joined(ArrayRef<Value*> bits) {
    if (bits.size() == 1) return bits.front();
    const size_t half = bits.size() / 2;
    Value* low = joined(bits.take_front(half));
    return builder_.CreateOr(low, builder_.CreateShl(joined(bits.drop_front(half)), half));
  }

  IRBuilder<> builder_;
  bool isWindow_;
  bool isSigned_;
  unsigned count_;
  unsigned tagRegion_;
  unsigned bitRegion_;
  Value* cells_ = nullptr;
};

}  // namespace

void rememberBits(Module& module, const Target& target) {
  if (!hasAnyLoop(module)) return;
  const PrivateValues privateValues(module);
  ReadFinder finder(privateValues, target);
  std::map<unsigned, std::vector<Instruction*>> stores;
  for (Function& function : module) {
    if (!function.isDeclaration()) finder.visit(function);
    for (Instruction& instruction : llvm::instructions(function)) {
      if (isa<StoreInst>(instruction)) stores[regionOf(instruction)].push_back(&instruction);
    }
  }
  const auto rereads = finder.rereads();
  if (rereads.empty()) return;

  const Carriers carriers(module);
  const ValueRanges ranges(module, carriers);
  unsigned regionCount = countRegions(module);
  for (const auto& [cells, found] : rereads) {
    const auto& [loads, reach] = found;
    const auto& [array, region] = cells;
    const ConstantRange range = ranges.of(loads.front());
    const auto isPlainToSee = [](Instruction* store) { return arrayOf(*store) != nullptr; };
    if (range.getActiveBits() < kFewestBits || !llvm::all_of(stores[region], isPlainToSee))
      continue;
    Shadow shadow(module, *array, reach, range, regionCount);
    for (Instruction* store : stores[region]) {
      if (arrayOf(*store) == array) shadow.invalidateAt(*store);
    }
    for (LoadInst* load : loads) shadow.readInsteadOf(*load);
  }
}

}  // namespace secc::middle
