#include "middle/secrecy/promote_slots.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>

#include <optional>
#include <utility>

#include "support/ir/intrinsics.h"

namespace secc::middle {
namespace {

BlockId blockOf(const FlowGraph& graph, const llvm::User* user) {
  return graph.idOf(llvm::cast<llvm::Instruction>(user)->getParent());
}

/// Cytron's construction. It places `phi`s only between a slot's scope and its last read.
class Promotion {
 public:
  Promotion(const FlowGraph& graph, llvm::ArrayRef<llvm::AllocaInst*> slots)
      : graph_(graph), slots_(slots), phis_(graph.size()) {}

  std::vector<SlotPhi> run() {
    for (unsigned slot = 0; slot < slots_.size(); ++slot) {
      slotAt_[slots_[slot]] = slot;
      current_.push_back(llvm::Constant::getNullValue(slots_[slot]->getAllocatedType()));
      placePhis(slot);
    }
    rename();
    for (llvm::AllocaInst* slot : slots_) slot->eraseFromParent();
    return keepLivePhis();
  }

 private:
  /// No read of `slot` can follow a block after this one, until `scope` runs again.
  BlockId lastRead(const llvm::AllocaInst& slot, BlockId scope) const {
    BlockId last = 0;
    for (const llvm::User* user : slot.users()) {
      if (!llvm::isa<llvm::LoadInst>(user)) continue;
      BlockId block = blockOf(graph_, user);
      for (const Loop* loop = graph_[block].loop; loop != nullptr && loop->header > scope;
           loop = loop->parent) {
        block = loop->latch;
      }
      last = std::max(last, block);
    }
    return last;
  }

  void placePhis(unsigned slot) {
    const llvm::AllocaInst& object = *slots_[slot];
    const BlockId scope = scopeOf(graph_, object);
    const BlockId last = lastRead(object, scope);
    BlockList work;
    for (const llvm::User* user : object.users()) {
      if (llvm::isa<llvm::StoreInst>(user)) work.push_back(blockOf(graph_, user));
    }
    llvm::SmallDenseSet<BlockId> placed;
    while (!work.empty()) {
      for (const BlockId join : graph_[work.pop_back_val()].frontier) {
        if (join > last || join == scope || !graph_.dominates(scope, join)) continue;
        if (!placed.insert(join).second) continue;
        llvm::BasicBlock& block = *graph_[join].block;
        auto* phi = llvm::PHINode::Create(object.getAllocatedType(),
                                          graph_[join].predecessors.size(), "", block.begin());
        phi->setDebugLoc(block.getTerminator()->getDebugLoc());
        phis_[join].push_back({phi, slot});
        work.push_back(join);
      }
    }
  }

  void rename() {
    std::vector<BlockId> preorder(graph_.size());
    for (BlockId block = 0; block < graph_.size(); ++block) preorder[graph_[block].enter] = block;
    for (const BlockId block : preorder) {
      while (!shadowed_.empty() && !graph_.dominates(shadowed_.back().by, block)) {
        current_[shadowed_.back().slot] = shadowed_.back().value;
        shadowed_.pop_back();
      }
      renameIn(block);
    }
  }

  void renameIn(BlockId id) {
    const auto define = [&](unsigned slot, llvm::Value* value) {
      shadowed_.push_back({id, slot, std::exchange(current_[slot], value)});
    };
    llvm::BasicBlock& block = *graph_[id].block;
    for (const SlotPhi& placed : phis_[id]) define(placed.slot, placed.phi);
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(block)) {
      const auto slot = slotAt_.find(llvm::getLoadStorePointerOperand(&instruction));
      if (slot == slotAt_.end()) continue;
      if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        define(slot->second, store->getValueOperand());
      } else {
        instruction.replaceAllUsesWith(current_[slot->second]);
      }
      instruction.eraseFromParent();
    }
    for (const BlockId successor : graph_[id].successors) {
      for (const SlotPhi& placed : phis_[successor]) {
        placed.phi->addIncoming(current_[placed.slot], &block);
      }
    }
  }

  std::vector<SlotPhi> keepLivePhis() const {
    std::vector<SlotPhi> all;
    llvm::DenseSet<const llvm::Value*> dead;
    for (const auto& inBlock : phis_) all.insert(all.end(), inBlock.begin(), inBlock.end());
    for (const SlotPhi& placed : all) dead.insert(placed.phi);

    llvm::SmallVector<const llvm::Value*> work;
    for (const SlotPhi& placed : all) {
      const auto isRead = [&](const llvm::User* user) { return !dead.contains(user); };
      if (llvm::any_of(placed.phi->users(), isRead)) work.push_back(placed.phi);
    }
    while (!work.empty()) {
      const llvm::Value* value = work.pop_back_val();
      if (dead.erase(value)) llvm::append_range(work, llvm::cast<llvm::User>(value)->operands());
    }

    for (const SlotPhi& placed : all) {
      if (dead.contains(placed.phi)) placed.phi->dropAllReferences();
    }
    std::vector<SlotPhi> live;
    for (const SlotPhi& placed : all) {
      if (dead.contains(placed.phi)) {
        placed.phi->eraseFromParent();
      } else {
        live.push_back(placed);
      }
    }
    return live;
  }

  struct Shadowed {
    BlockId by;
    unsigned slot;
    llvm::Value* value;
  };

  const FlowGraph& graph_;
  llvm::ArrayRef<llvm::AllocaInst*> slots_;
  llvm::DenseMap<const llvm::Value*, unsigned> slotAt_;
  std::vector<llvm::SmallVector<SlotPhi, 0>> phis_;  // By block.
  std::vector<llvm::Value*> current_;                // By slot.
  std::vector<Shadowed> shadowed_;
};

}  // namespace

BlockId scopeOf(const FlowGraph& graph, const llvm::AllocaInst& object) {
  std::optional<BlockId> scope;
  for (const llvm::User* user : object.users()) {
    const std::optional<ir::Intrinsic> use = ir::intrinsicOf(user);
    if (use == ir::Intrinsic::Lifetime || use == ir::Intrinsic::FreedFlag) continue;
    const BlockId block = blockOf(graph, user);
    scope = graph.commonDominator(scope.value_or(block), block);
  }
  return scope.value_or(0);
}

std::vector<SlotPhi> promoteSlots(const FlowGraph& graph, llvm::ArrayRef<llvm::AllocaInst*> slots) {
  return Promotion(graph, slots).run();
}

}  // namespace secc::middle
