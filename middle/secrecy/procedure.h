#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Instructions.h>

#include <deque>
#include <string>
#include <vector>

#include "middle/secrecy/flow_graph.h"
#include "support/ir/annotations.h"
#include "support/ir/intrinsics.h"

namespace secc::middle {

/// A local that has become SSA values.
struct Local {
  std::string name;  ///< Empty for one of the compiler's temporaries.
  bool isDeclaredOpen = false;
  bool isOpenResult = false;  ///< It gathers the `return`s of a function with an open result.
  BlockId scope = 0;
  unsigned depth = 0;                                 ///< See `ir::describeDepth`.
  const llvm::Instruction* lastAssignment = nullptr;  ///< In source order.
};

/// A function in SSA form, with all that holds however it is called. Each assignment to a local
/// stays as a `freeze`, so that a diagnostic can point at it.
class Procedure {
 public:
  /// Shapes the function's control flow and promotes its locals.
  explicit Procedure(llvm::Function& source);

  llvm::Function& function;
  const FlowGraph graph;
  /// Procedures that can call each other have the same number.
  unsigned cycle = 0;
  bool isRecursive = false;

  /// The parameters, then each block followed by its instructions.
  const std::vector<const llvm::Value*>& items() const { return items_; }
  unsigned numberOf(const llvm::Value* item) const { return numbers_.lookup(item); }
  BlockId blockOf(const llvm::Instruction& instruction) const {
    return graph.idOf(instruction.getParent());
  }
  /// The conditional branch that ends `block`, if one does.
  const llvm::BranchInst* branchOf(BlockId block) const;

  /// Whether `block` ends by testing whether a `bound` is exhausted.
  bool testsBound(BlockId block) const;

  /// The local that a `phi` or an assignment belongs to.
  const Local& localOf(const llvm::Instruction& definition) const;
  /// Whether `value` is made before `block` ends, on every path to there.
  bool isAvailable(const llvm::Value* value, BlockId block) const;
  /// `originOf`, also through `phi`s that give one earlier value on all their edges.
  const llvm::Value* identityOf(const llvm::Value* value) const;
  /// Whether the stored-to place has a type that is declared `open`.
  bool isOpenAssignment(const llvm::StoreInst& store) const {
    return openAssignments_.contains(&store);
  }

  /// Whether all the pointers that `phi` may give are null, or moved from one earlier pointer.
  bool keepsBase(const llvm::PHINode& phi) const { return phisThatKeepBase_.contains(&phi); }

  /// Takes in the instructions and locals that were added to the function's blocks.
  void update();

 private:
  void promoteLocals();
  void findRedundantPhis();
  void numberItems();

  std::deque<Local> locals_;
  llvm::DenseMap<const llvm::Instruction*, Local*> localOf_;
  llvm::DenseSet<const llvm::StoreInst*> openAssignments_;
  llvm::DenseMap<const llvm::Value*, const llvm::Value*> redundantPhis_;
  llvm::DenseSet<const llvm::PHINode*> phisThatKeepBase_;
  std::vector<const llvm::Value*> items_;
  llvm::DenseMap<const llvm::Value*, unsigned> numbers_;
};

/// One procedure for each function that the module defines.
std::deque<Procedure> prepareProcedures(llvm::Module& module);

inline bool isIntrinsic(const llvm::Value* value, ir::Intrinsic intrinsic) {
  return llvm::isa<llvm::CallInst>(value) && ir::intrinsicOf(value) == intrinsic;
}

/// Whether `value` is a promise of openness, made in this role.
bool isOpenFor(const llvm::Value* value, ir::Role role);

/// `value` without the assignments and qualifiers that only pass it on.
const llvm::Value* originOf(const llvm::Value* value);

/// `address` without its subscripts and fields.
const llvm::Value* addressRoot(const llvm::Value* address);

/// Whether values of this type are addresses or C pointers.
inline bool isAddressLike(const llvm::Type* type) {
  return type->isPointerTy() || type->isStructTy();
}

}  // namespace secc::middle
