#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>

#include <array>
#include <tuple>
#include <utility>
#include <vector>

#include "middle/analysis/private_access.h"
#include "middle/specialise/budget.h"
#include "middle/specialise/known_memory.h"

namespace secc::middle {

/// The end of an unfinished block.
struct Position {
  llvm::BasicBlock* block = nullptr;
  Scopes::Scope scope = Scopes::kRoot;
};

/// A way into a block, with the values that it brings for the block's `phi` nodes.
struct Edge {
  Position from;
  llvm::SmallVector<llvm::Value*, 4> values;
};

/// Writes the body of one function: only what is left once constants are folded, common
/// expressions shared and loads forwarded. Blocks must be written in topological order.
class ResidualCode {
 public:
  struct Checkpoint {
    Position position;
    llvm::Instruction* last;
    llvm::BasicBlock* lastBlock;
    Effort effort;
  };

  ResidualCode(llvm::Function& function, Budget& budget,
               const llvm::DenseSet<unsigned>& changedRegions);

  Position position() const { return {block_, scopes_.current()}; }
  void setLocation(const llvm::DebugLoc& location) { location_ = location; }

  /// Does what `source` does, on `operands`, and gives its result. For anything but a terminator,
  /// a `phi` or an `alloca`. `mayBePrivate` tells whether `source` gives a private value.
  llvm::Value* run(const llvm::Instruction& source, llvm::ArrayRef<llvm::Value*> operands,
                   bool mayBePrivate);

  /// Does what the load `source` does at a private index, by a `Pick` among `count` cells.
  llvm::Value* pick(const llvm::Instruction& source, const PrivateAccess& access, int64_t count,
                    bool mayBePrivate);

  /// The cells of a local. Activations at one depth of recursion share them.
  llvm::Value* local(const llvm::AllocaInst& source, unsigned depth);

  /// `value`, or the constant that it must be here.
  llvm::Value* refined(llvm::Value* value) const;
  void assume(llvm::Value* condition, bool holds);
  void forget(const llvm::DenseSet<unsigned>& regions);
  void notePrivate(const llvm::Value* value) { private_.insert(value); }

  /// Ends the block with a run-time test, and gives the places for true and for false.
  std::array<Position, 2> branch(llvm::Value* condition);

  /// Goes on where the edges meet, and gives their merged values.
  llvm::SmallVector<llvm::Value*, 4> join(llvm::ArrayRef<Edge> edges);

  /// Goes on in a new loop header, and gives its `phi` nodes, which start from `initial`.
  llvm::SmallVector<llvm::Value*, 4> beginLoop(llvm::ArrayRef<llvm::Value*> initial);
  void closeLoop(llvm::BasicBlock* header, llvm::ArrayRef<llvm::Value*> next);

  void returnValue(llvm::Value* value);
  void stop();

  Checkpoint checkpoint();
  void rollBack(const Checkpoint& checkpoint);

  /// Frees the code that was rolled back. Doing so sooner could reuse a pointer that is a key in a
  /// table.
  void finish();

 private:
  using Expression =
      std::tuple<uint64_t, llvm::Type*, llvm::Value*, llvm::Value*, llvm::Value*, llvm::Value*>;
  using Scoped = std::pair<llvm::Value*, Scopes::Scope>;

  void moveTo(Position position);
  llvm::BasicBlock* newBlock();
  llvm::Instruction* copy(const llvm::Instruction& source, llvm::ArrayRef<llvm::Value*> operands,
                          bool mayBePrivate);
  llvm::Value* compute(const llvm::Instruction& source, llvm::ArrayRef<llvm::Value*> operands,
                       bool mayBePrivate);
  llvm::Value* foldAddresses(const llvm::Instruction& source,
                             llvm::ArrayRef<llvm::Value*> operands);
  llvm::Value* cellOf(llvm::Value* object, int64_t offset);
  Access accessOf(const llvm::Instruction& source, llvm::Value* address);

  llvm::Function& function_;
  Budget& budget_;
  llvm::BasicBlock* block_ = nullptr;
  llvm::DebugLoc location_;
  Scopes scopes_;
  Addresses addresses_;
  KnownMemory memory_;
  llvm::DenseSet<const llvm::Value*> private_;
  llvm::DenseSet<const llvm::Value*> pickedAt_;
  llvm::DenseMap<Expression, Scoped> expressions_;
  llvm::DenseMap<llvm::Value*, Scoped> conditions_;
  llvm::DenseMap<std::pair<const llvm::Value*, unsigned>, llvm::Value*> locals_;
  llvm::DenseMap<std::pair<const llvm::Value*, int64_t>, llvm::Value*> cells_;
  std::vector<llvm::BasicBlock*> discarded_;
};

}  // namespace secc::middle
