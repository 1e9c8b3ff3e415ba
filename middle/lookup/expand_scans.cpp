
#include "middle/lookup/lookup.h"
#include "middle/lookup/scan_builder.h"
#include "middle/marks.h"
#include "middle/tidy/tidy.h"

namespace secc::middle {
namespace {

/// Writes the scans of one load or store, with a loop for each dimension.
class Scanner {
 public:
  explicit Scanner(Instruction& access) : access_(*PrivateAccess::of(access)), builder_(access) {}

  /// The innermost `kept` dimensions stay subscripts.
  void expandLoad(Instruction& load, size_t kept) {
    if (access_.dimensions.size() == kept) return;
    load.replaceAllUsesWith(read(access_.base, 0, kept));
    load.eraseFromParent();
  }

  void expandStore(Instruction& store) {
    steps_ = updateStepsOf(store);
    write(store, access_.base, 0, access_.enabled);
    store.eraseFromParent();
    for (Instruction* step : llvm::reverse(steps_)) step->eraseFromParent();
  }

 private:
  Value* read(Value* address, size_t depth, size_t kept) {
    if (depth == access_.dimensions.size()) return builder_.loadLike(access_, address);
    const PrivateAccess::Dimension& row = access_.dimensions[depth];
    if (depth + kept == access_.dimensions.size()) {
      return builder_.loadLike(access_, ir::emit(builder_, Intrinsic::Subscript, address->getType(),
                                                 {address, row.index, row.count, row.stride}));
    }
    return builder_.scan(
        row.count, [&](Value* position) { return builder_.CreateICmpSGE(row.index, position); },
        [&](Value* position) {
          return read(elementAt(builder_, address, position, row.stride), depth + 1, kept);
        });
  }

  // With s[j] = enabled and i >= j, cell j is hit if s[j] - s[j+1]: two G calls a cell.
  void write(Instruction& store, Value* address, size_t depth, Value* enabled) {
    if (depth == access_.dimensions.size()) return writeCell(store, address, enabled);
    const PrivateAccess::Dimension& row = access_.dimensions[depth];
    Value* one = builder_.getInt64(1);
    const auto visit = [&](Value* position, const ScanBuilder::Values& isReached) {
      Value* isPassed = builder_.CreateICmpSGE(row.index, builder_.CreateNSWAdd(position, one));
      if (enabled != builder_.getTrue()) isPassed = builder_.CreateLogicalAnd(isPassed, enabled);
      Value* isHit = builder_.CreateNUWSub(isReached.front(), isPassed);
      write(store, elementAt(builder_, address, position, row.stride), depth + 1, isHit);
      return ScanBuilder::Values{isPassed};
    };
    builder_.loop(builder_.getInt64(0), row.count, one, {enabled}, visit);
  }

  /// `a[i] += d` adds to each cell as it goes, so that one scan does the work of two.
  void writeCell(Instruction& store, Value* cell, Value* isHit) {
    auto* old = cast<Instruction>(builder_.loadLike(access_, cell));
    Value* value = steps_.empty() ? store.getOperand(0) : old;
    for (size_t index = 1; index < steps_.size(); ++index) {
      Instruction* step = builder_.Insert(steps_[index]->clone());
      step->replaceUsesOfWith(steps_[index - 1], std::exchange(value, step));
    }
    emitStore(builder_, builder_.CreateSelect(isHit, value, old), old->getOperand(0),
              regionOf(store));
  }

  const PrivateAccess access_;
  ScanBuilder builder_;
  SmallVector<Instruction*, 4> steps_;
};

void expandLoads(Module& module, size_t keptDimensions) {
  for (Instruction* load : privateAccessesIn(module, Instruction::Load))
    Scanner(*load).expandLoad(*load, keptDimensions);
}

void expandPicks(BasicBlock& block) {
  DenseMap<std::pair<Value*, int64_t>, Value*> tests;
  for (Instruction& pick : block) {
    if (ir::intrinsicOf(&pick) != Intrinsic::Pick) continue;
    ScanBuilder builder(pick);
    const auto isReached = [&](int64_t position) {
      Value*& test = tests[{pick.getOperand(0), position}];
      if (test == nullptr)
        test = builder.CreateICmpSGE(pick.getOperand(0), builder.getInt64(position));
      return test;
    };
    const auto entryAt = [&](int64_t position) { return pick.getOperand(position + 1); };
    const unsigned count = cast<CallInst>(pick).arg_size() - 1;
    pick.replaceAllUsesWith(builder.unrolledScan(count, isReached, entryAt));
  }
}

}  // namespace

void expandWrites(Module& module) {
  for (Instruction* store : privateAccessesIn(module, Instruction::Store))
    Scanner(*store).expandStore(*store);
  expandLoads(module, 1);
}

void expandReads(Module& module) {
  const auto isLookUp = [](const Function& function) {
    return ir::intrinsicOf(&function) == Intrinsic::Subscript ||
           ir::intrinsicOf(&function) == Intrinsic::Pick;
  };
  if (llvm::none_of(module, isLookUp)) return;
  for (Function& function : module) llvm::for_each(function, expandPicks);
  expandLoads(module, 0);
  removeDeadCode(module);  // The lowering knows no `Subscript`, not even a dead one.
}

}  // namespace secc::middle
