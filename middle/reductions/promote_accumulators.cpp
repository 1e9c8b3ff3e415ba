#include <llvm/ADT/MapVector.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "middle/analysis/private_access.h"
#include "middle/marks.h"
#include "middle/reductions/loop_facts.h"
#include "middle/reductions/reductions.h"
#include "middle/specialise/addresses.h"

namespace secc::middle {
namespace {

using Accesses = SmallVector<Instruction*, 4>;

constexpr size_t kMostAccessesOfRegion = 256;

/// The one `+` or `-` by which a store at a private index changes its cell, or null.
Instruction* additionOf(Instruction& store) {
  const Accesses steps = updateStepsOf(store);
  const auto isNarrow = [&](const Instruction* step) { return widthOf(step) < widthOf(&store); };
  const auto isAddition = [](const Instruction* step) { return step->isBinaryOp(); };
  if (llvm::count_if(steps, isAddition) != 1 || llvm::any_of(steps, isNarrow)) return nullptr;
  return *llvm::find_if(steps, isAddition);
}

/// `old + total`, by the `steps` of an update, so that an overflow gets the same checks.
Value* addTotal(IRBuilder<>& builder, const Accesses& steps, Value* old, Value* total) {
  for (const Instruction* step : llvm::drop_begin(steps)) {
    Instruction* copy = nullptr;
    if (step->isCast()) {
      copy = step->clone();
      copy->setOperand(0, old);
    } else {
      copy = llvm::BinaryOperator::CreateAdd(old, builder.CreateSExt(total, old->getType()));
      copy->setHasNoSignedWrap(step->hasNoSignedWrap());
      addOrigins(*copy, *step);
    }
    old = builder.Insert(copy);
  }
  return old;
}

class Promoter {
 public:
  Promoter(LoopNest& nest, llvm::Loop& loop)
      : nest_(nest), facts_(nest, loop), invariants_(facts_) {}

  void run(const PrivateValues& privateValues) {
    llvm::MapVector<unsigned, Accesses> regions;
    for (Instruction& step : instructionsIn(facts_.loop)) {
      if (isa<LoadInst, StoreInst>(step)) regions[regionOf(step)].push_back(&step);
    }
    for (const auto& [region, accesses] : regions) {
      if (facts_.callsTouch(region) || accesses.size() > kMostAccessesOfRegion) continue;
      const bool isPrivate = privateValues.containsRegion(region);
      std::vector<Accesses> cells;
      for (Instruction* access : accesses) {
        if (!isa<StoreInst>(access)) continue;
        Accesses cell;
        if (PrivateAccess::of(*access)) {
          cell = accessesOfPrivateCell(*access, accesses);
        } else if (isChosen(access->getOperand(0), isPrivate)) {
          cell = accessesOfCell(*access, accesses);
        }
        if (!cell.empty() && !llvm::is_contained(cells, cell)) cells.push_back(std::move(cell));
      }
      for (const Accesses& cell : cells) promote(cell, region, isPrivate);
    }
    if (!slots_.empty()) llvm::PromoteMemToReg(slots_, nest_.dominators);
  }

 private:
  /// An open cell may hold the array or the count of a pointer that private data chooses.
  bool isChosen(const Value* value, bool isPrivate) const {
    return isPrivate ? isMerge(value) || isFloatSum(value)
                     : isa<SelectInst>(value) || facts_.isInvariant(value);
  }

  static Value* addressOf(Instruction& access) {
    return undiverted(llvm::getLoadStorePointerOperand(&access));
  }

  bool mayShareObject(Instruction& first, Instruction& second) {
    const Value* one = addresses_.of(addressOf(first)).object;
    const Value* other = addresses_.of(addressOf(second)).object;
    return one == nullptr || other == nullptr || one == other;
  }

  /// None unless the address is the same in each iteration, and no other access may touch it.
  Accesses accessesOfCell(Instruction& store, const Accesses& all) {
    const Address cell = addresses_.of(addressOf(store));
    if (!facts_.isInvariant(addressOf(store)) || isScratchCell(*addressOf(store)) ||
        invariants_.mayClear(addressOf(store))) {
      return {};
    }
    Accesses found;
    for (Instruction* access : all) {
      const Address other = addresses_.of(addressOf(*access));
      if (other.base == cell.base) {
        if (other.offset == cell.offset) found.push_back(access);
      } else if (mayShareObject(store, *access)) {
        return {};
      }
    }
    const auto isFixed = [&](Instruction* access) {
      return facts_.isInvariant(llvm::getLoadStorePointerOperand(access));
    };
    return llvm::all_of(found, isFixed) ? found : Accesses();
  }

  /// Additions commute, so where the loop does nothing else to an array, each has a sum of its own.
  /// Otherwise all its accesses must be at the one subscript.
  Accesses accessesOfPrivateCell(Instruction& store, const Accesses& all) {
    const PrivateAccess cell = *PrivateAccess::of(store);
    const Value* isOutside =
        cell.diversion != nullptr ? cell.diversion->getCondition() : cell.subscript;
    if (!invariants_.contains(cell.subscript) || !invariants_.contains(isOutside) ||
        invariants_.mayClear(addressOf(store))) {
      return {};
    }
    Accesses found;
    bool onlyAdds = true;
    bool isAlone = true;
    for (Instruction* access : all) {
      if (!mayShareObject(store, *access)) continue;
      const std::optional<PrivateAccess> other = PrivateAccess::of(*access);
      if (!other) return {};
      found.push_back(access);
      isAlone = isAlone && other->subscript == cell.subscript;
      onlyAdds = onlyAdds && other->enabled != nullptr &&
                 (isa<LoadInst>(access) || additionOf(*access) != nullptr);
    }
    if (onlyAdds) return {updateStepsOf(store).front(), &store};
    return isAlone ? found : Accesses();
  }

  void promote(const Accesses& cell, unsigned region, bool isPrivate) {
    Type* type = llvm::getLoadStoreType(cell.front());
    IRBuilder<> builder(&cell.front()->getFunction()->getEntryBlock().front());
    AllocaInst* slot = slots_.emplace_back(builder.CreateAlloca(type));
    builder.SetInsertPoint(facts_.loop.getLoopPreheader()->getTerminator());
    Value* isUnused = builder.getTrue();
    for (Instruction* access : cell)
      isUnused = builder.CreateAnd(invariants_.isBarred(*access), isUnused);
    const std::optional<PrivateAccess> hidden = PrivateAccess::of(*cell.front());
    if (hidden) builder.SetCurrentDebugLocation(cell.back()->getDebugLoc());
    const llvm::DebugLoc place = builder.getCurrentDebugLocation();
    Value* meant = invariants_.hoist(hidden ? hidden->subscript : addressOf(*cell.front()));
    Value* address = divertedIf(builder, isUnused, meant, region);
    const auto load = [&](Value* from) { return emitLoad(builder, type, from, region, isPrivate); };
    // A sum starts from 0, so its cell is not read before the loop.
    const bool isSum = hidden && cell.size() == 2 && isa<StoreInst>(cell.back()) &&
                       additionOf(*cell.back()) != nullptr;
    const Accesses steps = isSum ? updateStepsOf(*cell.back()) : Accesses();
    builder.CreateStore(isSum ? static_cast<Value*>(Constant::getNullValue(type)) : load(address),
                        slot);
    for (Instruction* access : cell) redirect(*access, *slot);

    SmallVector<BasicBlock*> exits;
    facts_.loop.getUniqueExitBlocks(exits);
    for (BasicBlock* exit : exits) {
      builder.SetInsertPoint(exit, exit->getFirstInsertionPt());
      Value* value = builder.CreateLoad(type, slot);
      if (hidden) {
        builder.SetCurrentDebugLocation(place);
        Value* masked =
            ir::emit(builder, Intrinsic::Masked, meant->getType(), {meant, builder.getTrue()});
        address = divertedIf(builder, isUnused, masked, region);
      }
      if (isSum) value = addTotal(builder, steps, load(address), value);
      emitStore(builder, value, address, region);
    }
  }

  static void redirect(Instruction& access, AllocaInst& slot) {
    const std::optional<PrivateAccess> hidden = PrivateAccess::of(access);
    if (hidden && isa<StoreInst>(access)) {
      IRBuilder<> builder(&access);
      Value* old = builder.CreateLoad(slot.getAllocatedType(), &slot);
      access.setOperand(0, builder.CreateSelect(hidden->enabled, access.getOperand(0), old));
    }
    access.setOperand(access.getNumOperands() - 1, &slot);
  }

  LoopNest& nest_;
  const LoopFacts facts_;
  Invariants invariants_;
  Addresses addresses_;
  std::vector<AllocaInst*> slots_;
};

}  // namespace

void promoteAccumulators(Module& module) {
  forEachLoop(module, [&](LoopNest& nest, llvm::Loop& loop, const PrivateValues& privateValues) {
    Promoter(nest, loop).run(privateValues);
  });
}

}  // namespace secc::middle
