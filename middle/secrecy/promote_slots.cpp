#include "middle/secrecy/promote_slots.h"

#include <optional>
#include <utility>

namespace secc::middle {
namespace {

BlockId blockOf(const FlowGraph& graph, const User* user) {
  return graph.idOf(cast<Instruction>(user)->getParent());
}

/// Cytron's construction. It places `phi`s only between a slot's scope and its last read.
class Promotion {
 public:
  Promotion(const FlowGraph& graph, ArrayRef<AllocaInst*> slots)
      : graph_(graph), slots_(slots), phis_(graph.size()) {}

  std::vector<SlotPhi> run() {
    for (unsigned slot = 0; slot < slots_.size(); ++slot) {
      slotAt_[slots_[slot]] = slot;
      current_.push_back(Constant::getNullValue(slots_[slot]->getAllocatedType()));
      placePhis(slot);
    }
    rename();
    for (AllocaInst* slot : slots_) slot->eraseFromParent();
    return keepLivePhis();
  }

 private:
  /// No read of `slot` can follow a block after this one, until `scope` runs again.
  BlockId lastRead(const AllocaInst& slot, BlockId scope) const {
    BlockId last = 0;
    for (const User* user : slot.users()) {
      if (!isa<LoadInst>(user)) continue;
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
    const AllocaInst& object = *slots_[slot];
    const BlockId scope = scopeOf(graph_, object);
    const BlockId last = lastRead(object, scope);
    BlockList work;
    for (const User* user : object.users()) {
      if (isa<StoreInst>(user)) work.push_back(blockOf(graph_, user));
    }
    llvm::SmallDenseSet<BlockId> placed;
    while (!work.empty()) {
      for (const BlockId join : graph_[work.pop_back_val()].frontier) {
        if (join > last || join == scope || !graph_.dominates(scope, join)) continue;
        if (!placed.insert(join).second) continue;
        BasicBlock& block = *graph_[join].block;
        auto* phi = PHINode::Create(object.getAllocatedType(), graph_[join].predecessors.size(), "",
                                    block.begin());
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
    const auto define = [&](unsigned slot, Value* value) {
      shadowed_.push_back({id, slot, std::exchange(current_[slot], value)});
    };
    BasicBlock& block = *graph_[id].block;
    for (const SlotPhi& placed : phis_[id]) define(placed.slot, placed.phi);
    for (Instruction& instruction : llvm::make_early_inc_range(block)) {
      const auto slot = slotAt_.find(llvm::getLoadStorePointerOperand(&instruction));
      if (slot == slotAt_.end()) continue;
      if (auto* store = dyn_cast<StoreInst>(&instruction)) {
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
    DenseSet<const Value*> dead;
    for (const auto& inBlock : phis_) all.insert(all.end(), inBlock.begin(), inBlock.end());
    for (const SlotPhi& placed : all) dead.insert(placed.phi);

    SmallVector<const Value*> work;
    for (const SlotPhi& placed : all) {
      const auto isRead = [&](const User* user) { return !dead.contains(user); };
      if (llvm::any_of(placed.phi->users(), isRead)) work.push_back(placed.phi);
    }
    while (!work.empty()) {
      const Value* value = work.pop_back_val();
      if (dead.erase(value)) llvm::append_range(work, cast<User>(value)->operands());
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
    Value* value;
  };

  const FlowGraph& graph_;
  ArrayRef<AllocaInst*> slots_;
  DenseMap<const Value*, unsigned> slotAt_;
  std::vector<SmallVector<SlotPhi, 0>> phis_;  // By block.
  std::vector<Value*> current_;                // By slot.
  std::vector<Shadowed> shadowed_;
};

}  // namespace

BlockId scopeOf(const FlowGraph& graph, const AllocaInst& object) {
  std::optional<BlockId> scope;
  for (const User* user : object.users()) {
    const std::optional<Intrinsic> use = ir::intrinsicOf(user);
    if (use == Intrinsic::Lifetime || use == Intrinsic::FreedFlag) continue;
    const BlockId block = blockOf(graph, user);
    scope = graph.commonDominator(scope.value_or(block), block);
  }
  return scope.value_or(0);
}

std::vector<SlotPhi> promoteSlots(const FlowGraph& graph, ArrayRef<AllocaInst*> slots) {
  return Promotion(graph, slots).run();
}

}  // namespace secc::middle
