#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "middle/analysis/private_values.h"
#include "middle/marks.h"
#include "middle/reductions/loop_facts.h"
#include "middle/reductions/reductions.h"
#include "middle/specialise/addresses.h"
#include "support/ir/intrinsics.h"

namespace secc::middle {
namespace {

using llvm::Instruction;
using llvm::Value;
using Accesses = llvm::SmallVector<Instruction*, 4>;

constexpr size_t kMostAccessesOfRegion = 256;

class Promoter {
 public:
  Promoter(LoopNest& nest, llvm::Loop& loop) : nest_(nest), facts_(nest, loop) {}

  void run(const PrivateValues& privateValues) {
    llvm::MapVector<unsigned, Accesses> regions;
    for (llvm::BasicBlock* block : facts_.loop.blocks()) {
      for (Instruction& step : *block) {
        if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(step))
          regions[regionOf(step)].push_back(&step);
        if (ir::intrinsicOf(&step) == ir::Intrinsic::Clear)
          cleared_.insert(addresses_.of(step.getOperand(0)).object);
      }
    }
    for (const auto& [region, accesses] : regions) {
      if (facts_.callsTouch(region) || accesses.size() > kMostAccessesOfRegion) continue;
      const bool isPrivate = privateValues.containsRegion(region);
      std::vector<Accesses> cells;
      for (Instruction* access : accesses) {
        const auto* store = llvm::dyn_cast<llvm::StoreInst>(access);
        if (store == nullptr || !isChosen(store->getValueOperand(), isPrivate)) continue;
        Accesses cell = accessesOfCell(*access, accesses);
        if (!cell.empty() && !llvm::is_contained(cells, cell)) cells.push_back(std::move(cell));
      }
      for (const Accesses& cell : cells) promote(cell, region, isPrivate);
    }
    if (!slots_.empty()) llvm::PromoteMemToReg(slots_, nest_.dominators);
  }

 private:
  /// An open cell may hold the array or the count of a pointer that private data chooses.
  bool isChosen(const Value* value, bool isPrivate) const {
    return isPrivate ? isMerge(value)
                     : llvm::isa<llvm::SelectInst>(value) || facts_.isInvariant(value);
  }

  static Value* addressOf(Instruction& access) {
    return undiverted(llvm::getLoadStorePointerOperand(&access));
  }

  /// None unless the address is the same in each pass, and no other access may touch it.
  Accesses accessesOfCell(Instruction& store, const Accesses& all) {
    const Address cell = addresses_.of(addressOf(store));
    if (!facts_.isInvariant(addressOf(store)) || isScratchCell(*addressOf(store)) ||
        (cell.object != nullptr ? cleared_.contains(cell.object) : !cleared_.empty())) {
      return {};
    }
    Accesses found;
    for (Instruction* access : all) {
      const Address other = addresses_.of(addressOf(*access));
      if (other.base == cell.base) {
        if (other.offset == cell.offset) found.push_back(access);
      } else if (other.object == nullptr || cell.object == nullptr || other.object == cell.object) {
        return {};
      }
    }
    const auto isFixed = [&](Instruction* access) {
      return facts_.isInvariant(llvm::getLoadStorePointerOperand(access));
    };
    return llvm::all_of(found, isFixed) ? found : Accesses();
  }

  /// Whether a test that is the same in each pass keeps `access` from its cell, as one does if the
  /// cell is out of range.
  Value* isBarred(llvm::IRBuilder<>& builder, Instruction& access) {
    Value* barred = builder.getFalse();
    const auto add = [&](Value* test, bool bars) {
      if (!facts_.isInvariant(test)) return;
      test = facts_.recompute(test, builder, hoisted_);
      barred = builder.CreateOr(bars ? test : builder.CreateNot(test), barred);
    };
    Value* address = llvm::getLoadStorePointerOperand(&access);
    if (address != undiverted(address)) add(llvm::cast<Instruction>(address)->getOperand(0), true);
    for (const auto& [test, holds] : nest_.testsBefore(*access.getParent())) add(test, !holds);
    for (llvm::BasicBlock* block : facts_.loop.blocks()) {
      for (Instruction& step : *block) {
        if (ir::intrinsicOf(&step) == ir::Intrinsic::Fault &&
            nest_.dominators.dominates(&step, &access)) {
          add(step.getOperand(0), true);
        }
      }
    }
    return barred;
  }

  void promote(const Accesses& cell, unsigned region, bool isPrivate) {
    llvm::Type* type = llvm::getLoadStoreType(cell.front());
    llvm::IRBuilder<> builder(&cell.front()->getFunction()->getEntryBlock().front());
    llvm::AllocaInst* slot = slots_.emplace_back(builder.CreateAlloca(type));
    builder.SetInsertPoint(facts_.loop.getLoopPreheader()->getTerminator());
    Value* isUnused = builder.getTrue();
    for (Instruction* access : cell)
      isUnused = builder.CreateAnd(isBarred(builder, *access), isUnused);
    Value* address = divertedIf(
        builder, isUnused, facts_.recompute(addressOf(*cell.front()), builder, hoisted_), region);
    llvm::LoadInst* initial = builder.CreateLoad(type, address);
    setRegion(*initial, region);
    if (isPrivate) markPrivate(*initial);
    builder.CreateStore(initial, slot);
    for (Instruction* access : cell) access->setOperand(access->getNumOperands() - 1, slot);

    llvm::SmallVector<llvm::BasicBlock*> exits;
    facts_.loop.getUniqueExitBlocks(exits);
    for (llvm::BasicBlock* exit : exits) {
      builder.SetInsertPoint(exit, exit->getFirstInsertionPt());
      setRegion(*builder.CreateStore(builder.CreateLoad(type, slot), address), region);
    }
  }

  LoopNest& nest_;
  const LoopFacts facts_;
  Addresses addresses_;
  ValueSet cleared_;
  ValueMap hoisted_;
  std::vector<llvm::AllocaInst*> slots_;
};

}  // namespace

void promoteAccumulators(llvm::Module& module) {
  const PrivateValues privateValues(module);
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    LoopNest nest(function);
    for (llvm::Loop* loop : nest.outerFirst()) Promoter(nest, *loop).run(privateValues);
  }
}

}  // namespace secc::middle
