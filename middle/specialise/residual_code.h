#pragma once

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
  BasicBlock* block = nullptr;
  Scopes::Scope scope = Scopes::kRoot;
};

/// A way into a block, with the values that it brings for the block's `phi` nodes.
struct Edge {
  Position from;
  SmallVector<Value*, 4> values;
};

/// Writes the body of one function: only what is left once constants are folded, common
/// expressions shared and loads forwarded. Blocks must be written in topological order.
class ResidualCode {
 public:
  struct Checkpoint {
    Position position;
    Instruction* last;
    BasicBlock* lastBlock;
    Effort effort;
  };

  ResidualCode(Function& function, Budget& budget, const DenseSet<unsigned>& changedRegions);

  Position position() const { return {block_, scopes_.current()}; }
  void setLocation(const llvm::DebugLoc& location) { location_ = location; }

  /// Does what `source` does, on `operands`, and gives its result. For anything but a terminator,
  /// a `phi` or an `alloca`. `mayBePrivate` tells whether `source` gives a private value.
  Value* run(const Instruction& source, ArrayRef<Value*> operands, bool mayBePrivate);

  /// Does what the load `source` does at a private index, by a `Pick` among `count` cells.
  Value* pick(const Instruction& source, const PrivateAccess& access, int64_t count,
              bool mayBePrivate);

  /// The cells of a local. Activations at one depth of recursion share them.
  Value* local(const AllocaInst& source, unsigned depth);

  /// `value`, or the constant that it must be here.
  Value* refined(Value* value) const;
  void assume(Value* condition, bool holds);
  void forget(const DenseSet<unsigned>& regions);
  void notePrivate(const Value* value) { private_.insert(value); }

  /// Ends the block with a run-time test, and gives the places for true and for false.
  std::array<Position, 2> branch(Value* condition);

  /// Goes on where the edges meet, and gives their merged values.
  SmallVector<Value*, 4> join(ArrayRef<Edge> edges);

  /// Goes on in a new loop header, and gives its `phi` nodes, which start from `initial`.
  SmallVector<Value*, 4> beginLoop(ArrayRef<Value*> initial);
  void closeLoop(BasicBlock* header, ArrayRef<Value*> next);

  void returnValue(Value* value);
  void stop();

  Checkpoint checkpoint();
  void rollBack(const Checkpoint& checkpoint);

  /// Frees the code that was rolled back. Doing so sooner could reuse a pointer that is a key in a
  /// table.
  void finish();

 private:
  using Expression = std::tuple<uint64_t, Type*, Value*, Value*, Value*, Value*>;
  using Scoped = std::pair<Value*, Scopes::Scope>;

  void moveTo(Position position);
  BasicBlock* newBlock();
  Instruction* copy(const Instruction& source, ArrayRef<Value*> operands, bool mayBePrivate);
  Value* compute(const Instruction& source, ArrayRef<Value*> operands, bool mayBePrivate);
  Value* foldAddresses(const Instruction& source, ArrayRef<Value*> operands);
  Value* cellOf(Value* object, int64_t offset);
  Access accessOf(const Instruction& source, Value* address);

  Function& function_;
  Budget& budget_;
  BasicBlock* block_ = nullptr;
  llvm::DebugLoc location_;
  Scopes scopes_;
  Addresses addresses_;
  KnownMemory memory_;
  DenseSet<const Value*> private_;
  DenseSet<const Value*> pickedAt_;
  DenseMap<Expression, Scoped> expressions_;
  DenseMap<Value*, Scoped> conditions_;
  DenseMap<std::pair<const Value*, unsigned>, Value*> locals_;
  DenseMap<std::pair<const Value*, int64_t>, Value*> cells_;
  std::vector<BasicBlock*> discarded_;
};

}  // namespace secc::middle
