#pragma once

#include <deque>
#include <string>
#include <vector>

#include "middle/secrecy/flow_graph.h"
#include "support/ir/annotations.h"

namespace secc::middle {

/// A local that has become SSA values.
struct Local {
  std::string name;  ///< Empty for one of the compiler's temporaries.
  bool isDeclaredOpen = false;
  bool isOpenResult = false;  ///< It gathers the `return`s of a function with an open result.
  BlockId scope = 0;
  unsigned depth = 0;                           ///< See `ir::describeDepth`.
  const Instruction* lastAssignment = nullptr;  ///< In source order.
};

/// A function in SSA form, with all that holds however it is called. Each assignment to a local
/// stays as a `freeze`, so that a diagnostic can point at it.
class Procedure {
 public:
  /// Shapes the function's control flow and promotes its locals.
  explicit Procedure(Function& source);

  Function& function;
  const FlowGraph graph;
  /// Procedures that can call each other have the same number.
  unsigned cycle = 0;
  bool isRecursive = false;

  /// The parameters, then each block followed by its instructions.
  const std::vector<const Value*>& items() const { return items_; }
  unsigned numberOf(const Value* item) const { return numbers_.lookup(item); }
  BlockId blockOf(const Instruction& instruction) const {
    return graph.idOf(instruction.getParent());
  }
  /// The conditional branch that ends `block`, if one does.
  const BranchInst* branchOf(BlockId block) const;

  /// Whether `block` ends by testing whether a `bound` is exhausted.
  bool testsBound(BlockId block) const;

  /// The local that a `phi` or an assignment belongs to.
  const Local& localOf(const Instruction& definition) const;
  /// Whether `value` is made before `block` ends, on every path to there.
  bool isAvailable(const Value* value, BlockId block) const;
  /// `originOf`, also through `phi`s that give one earlier value on all their edges.
  const Value* identityOf(const Value* value) const;
  /// Whether the stored-to place has a type that is declared `open`.
  bool isOpenAssignment(const StoreInst& store) const { return openAssignments_.contains(&store); }

  /// Whether all the pointers that `phi` may give are null, or moved from one earlier pointer.
  bool keepsBase(const PHINode& phi) const { return phisThatKeepBase_.contains(&phi); }

  /// Takes in the instructions and locals that were added to the function's blocks.
  void update();

 private:
  void promoteLocals();
  void findRedundantPhis();
  void numberItems();

  std::deque<Local> locals_;
  DenseMap<const Instruction*, Local*> localOf_;
  DenseSet<const StoreInst*> openAssignments_;
  DenseMap<const Value*, const Value*> redundantPhis_;
  DenseSet<const PHINode*> phisThatKeepBase_;
  std::vector<const Value*> items_;
  DenseMap<const Value*, unsigned> numbers_;
};

/// One procedure for each function that the module defines.
std::deque<Procedure> prepareProcedures(Module& module);

inline bool isIntrinsic(const Value* value, Intrinsic intrinsic) {
  return isa<CallInst>(value) && ir::intrinsicOf(value) == intrinsic;
}

/// Whether `value` is a promise of openness, made in this role.
bool isOpenFor(const Value* value, ir::Role role);

/// `value` without the assignments and qualifiers that only pass it on.
const Value* originOf(const Value* value);

/// `address` without its subscripts and fields.
const Value* addressRoot(const Value* address);

/// Whether values of this type are addresses or C pointers.
inline bool isAddressLike(const Type* type) {
  return type->isPointerTy() || type->isStructTy();
}

}  // namespace secc::middle
