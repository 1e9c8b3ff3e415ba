#include "backend/codegen/frame.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

#include <limits>

namespace secc::backend::codegen {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;

constexpr unsigned kNone = std::numeric_limits<unsigned>::max();
/// Following every temporary through every block would take quadratic time and memory.
constexpr unsigned kLongestLife = 256;

struct LiveSets {
  std::vector<Temporary> in;  ///< Without the block's own phis.
  std::vector<Temporary> out;
};

struct Liveness {
  llvm::DenseMap<const BasicBlock*, LiveSets> blocks;
  /// By temporary: it lives across more than `kLongestLife` edges, and some sets lack it.
  std::vector<bool> isLongLived;
};

struct Reader {
  const BasicBlock* block = nullptr;
  bool isOnEdge = false;  ///< A phi reads it as control leaves the block.
};

std::vector<llvm::SmallVector<Reader, 2>> readersOf(const Folding& folding) {
  std::vector<llvm::SmallVector<Reader, 2>> readers(folding.temporaryCount());
  for (const BasicBlock* block : folding.blocks()) {
    for (const Instruction& instruction : folding.emittedIn(*block)) {
      if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction)) {
        for (const llvm::Use& use : phi->incoming_values()) {
          for (const Term<Temporary>& term : folding.of(use).terms) {
            readers[term.name].push_back({phi->getIncomingBlock(use), true});
          }
        }
      } else {
        for (const Temporary read : folding.reads(instruction)) readers[read].push_back({block});
      }
    }
  }
  return readers;
}

/// Walks back from the readers of each temporary to its definition.
Liveness findLiveness(const Folding& folding) {
  Liveness liveness;
  for (const BasicBlock* block : folding.blocks()) liveness.blocks[block] = {};
  auto readers = readersOf(folding);
  for (Temporary temporary = 0; temporary < readers.size(); ++temporary) {
    const auto* definer = llvm::dyn_cast<Instruction>(folding.definerOf(temporary));
    const BasicBlock* home = definer != nullptr ? definer->getParent() : folding.blocks().front();
    const auto addOnce = [&](std::vector<Temporary>& set) {
      if (!set.empty() && set.back() == temporary) return false;
      set.push_back(temporary);
      return true;
    };
    unsigned edges = 0;
    for (auto& pending = readers[temporary]; !pending.empty() && edges <= kLongestLife;) {
      const auto [block, isOnEdge] = pending.pop_back_val();
      const auto sets = liveness.blocks.find(block);
      if (sets == liveness.blocks.end()) continue;  // It never runs.
      if (isOnEdge) addOnce(sets->second.out);
      if (block == home || !addOnce(sets->second.in)) continue;
      for (const BasicBlock* from : llvm::predecessors(block)) {
        if (++edges > kLongestLife) break;
        pending.push_back({from, true});
      }
    }
    liveness.isLongLived.push_back(edges > kLongestLife);
  }
  return liveness;
}

/// Colours in dominance order, which needs no more slots than there are values live at once.
/// A long-lived temporary keeps its slot from all that are coloured after it.
class Allocator {
 public:
  Allocator(const Folding& folding, const ir::Recursion& recursion)
      : folding_(folding),
        recursion_(recursion),
        liveness_(findLiveness(folding)),
        webs_(folding.temporaryCount()),
        slotsOfWebs_(folding.temporaryCount(), kNone),
        lastReaders_(folding.temporaryCount()) {
    frame_.slots.resize(folding.temporaryCount(), kNone);
  }

  Frame run(const llvm::Function& function) && {
    joinWebs();
    for (const llvm::Argument& argument : function.args()) {
      give(folding_.defines(argument).front(), freeSlot());
    }
    for (const BasicBlock* block : folding_.blocks())
      allocateBlock(*block, liveness_.blocks.at(block));
    frame_.size = isTaken_.size();
    return std::move(frame_);
  }

 private:
  /// A phi and the values that flow into it need no copies if they share a slot.
  void joinWebs() {
    for (const BasicBlock* block : folding_.blocks()) {
      for (const llvm::PHINode& phi : block->phis()) {
        if (!folding_.isEmitted(phi)) continue;
        for (const llvm::Value* incoming : phi.incoming_values()) {
          const TemporarySum form = folding_.of(incoming);
          if (form.isVariable()) webs_.join(folding_.defines(phi).front(), form.terms[0].name);
        }
      }
    }
    webs_.compress();
  }

  void allocateBlock(const BasicBlock& block, const LiveSets& live) {
    findLastReaders(block, live);
    for (const Temporary temporary : live.in) isTaken_[frame_.slots[temporary]] = true;
    if (block.isEntryBlock()) {
      for (const llvm::Argument& argument : block.getParent()->args()) releaseIfUnread(argument);
    }
    for (const Instruction& instruction : folding_.emittedIn(block)) allocate(instruction);
    for (const Temporary temporary : live.out) release(temporary);
  }

  void findLastReaders(const BasicBlock& block, const LiveSets& live) {
    for (const Instruction& instruction : folding_.emittedIn(block)) {
      if (llvm::isa<llvm::PHINode>(instruction)) continue;
      for (const Temporary read : folding_.reads(instruction)) lastReaders_[read] = &instruction;
    }
    for (const Temporary temporary : live.out) lastReaders_[temporary] = &block;
  }

  void allocate(const Instruction& instruction) {
    Temporaries dying;
    if (!llvm::isa<llvm::PHINode>(instruction)) dying = folding_.reads(instruction);
    llvm::erase_if(dying, [&](Temporary read) { return lastReaders_[read] != &instruction; });
    const Temporaries results = folding_.defines(instruction);

    if (instruction.getType()->isStructTy()) {
      for (const Temporary answer : results) give(answer, slotOfWeb(answer).value_or(freeSlot()));
      for (const Temporary read : dying) release(read);
    } else {
      const unsigned spare = results.empty() ? kNone : freeSlot();
      for (const Temporary read : dying) release(read);
      noteSaved(instruction);
      for (const Temporary result : results) {
        give(result, slotOfWeb(result).value_or(slotInPlace(instruction).value_or(spare)));
      }
    }
    releaseIfUnread(instruction);
  }

  void noteSaved(const Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr || !recursion_.mayReenter(*call)) return;
    std::vector<unsigned>& saved = frame_.saved[call];
    for (unsigned slot = 0; slot < isTaken_.size(); ++slot) {
      if (isTaken_[slot]) saved.push_back(slot);
    }
  }

  std::optional<unsigned> slotOfWeb(Temporary temporary) const {
    const unsigned slot = slotsOfWebs_[webs_[temporary]];
    return slot != kNone && !isTaken_[slot] ? std::optional(slot) : std::nullopt;
  }

  /// The slot of a dying operand that the instruction need not copy.
  std::optional<unsigned> slotInPlace(const Instruction& instruction) const {
    std::optional<TemporarySum> form = folding_.linearForm(instruction);
    if (llvm::isa<llvm::SelectInst>(instruction)) {
      form = folding_.of(instruction.getOperand(2)) + folding_.of(instruction.getOperand(1));
    }
    if (!form) return std::nullopt;
    for (const auto& [temporary, isNegative] : form->terms) {
      if (isNegative || folding_.isDirect(folding_.definerOf(temporary))) continue;
      if (!isTaken_[frame_.slots[temporary]]) return frame_.slots[temporary];
    }
    return std::nullopt;
  }

  /// The slot that was released last. It stays free until it is given.
  unsigned freeSlot() {
    while (!released_.empty() && isTaken_[released_.back()]) {
      isListed_[released_.back()] = false;
      released_.pop_back();
    }
    if (released_.empty()) {
      released_.push_back(isTaken_.size());
      isTaken_.push_back(false);
      isKept_.push_back(false);
      isListed_.push_back(true);
    }
    return released_.back();
  }

  void give(Temporary temporary, unsigned slot) {
    frame_.slots[temporary] = slot;
    slotsOfWebs_[webs_[temporary]] = slot;
    isTaken_[slot] = true;
    isKept_[slot] = liveness_.isLongLived[temporary];
  }

  void release(Temporary temporary) {
    const unsigned slot = frame_.slots[temporary];
    if (isKept_[slot]) return;
    isTaken_[slot] = false;
    if (!isListed_[slot]) released_.push_back(slot);
    isListed_[slot] = true;
  }

  void releaseIfUnread(const llvm::Value& definer) {
    for (const Temporary temporary : folding_.defines(definer)) {
      if (lastReaders_[temporary] == nullptr) release(temporary);
    }
  }

  const Folding& folding_;
  const ir::Recursion& recursion_;
  const Liveness liveness_;
  Frame frame_;
  llvm::IntEqClasses webs_;
  std::vector<unsigned> slotsOfWebs_;
  /// By temporary: its last reader in the current block, or the block if it lives on.
  std::vector<const llvm::Value*> lastReaders_;
  std::vector<bool> isTaken_;
  std::vector<bool> isKept_;        ///< Taken for good.
  std::vector<bool> isListed_;      ///< In `released_`.
  std::vector<unsigned> released_;  ///< Holds every free slot, and some that were taken since.
};

}  // namespace

Frame allocateFrame(const llvm::Function& function, const Folding& folding,
                    const ir::Recursion& recursion) {
  return Allocator(folding, recursion).run(function);
}

}  // namespace secc::backend::codegen
