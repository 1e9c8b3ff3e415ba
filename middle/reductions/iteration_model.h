#pragma once

#include <llvm/ADT/MapVector.h>

#include <optional>

#include "middle/reductions/diagrams.h"
#include "middle/reductions/loop_facts.h"

namespace secc::middle {

/// One iteration of a loop, as decision diagrams. The *state* is some of the loop's `phi` nodes.
/// All that chooses by the state is looked into, so `if`, `?:`, `continue` and predicates come out
/// alike. What does not depend on the state stays whole, as an atom or a leaf.
class IterationModel : public Diagrams {
 public:
  /// A value that depends on the state, compared with one that does not.
  struct Comparison {
    llvm::Value* held;
    llvm::Value* offered;
    Atom isEqual;
    std::optional<Atom> isLess = {};  ///< `held < offered`, if they are not equal.
    bool isSigned = false;
  };

  /// `open` has the instructions and arguments that are known to be open.
  IterationModel(const LoopFacts& facts, llvm::ArrayRef<llvm::PHINode*> state,
                 const ValueSet& open);

  Node of(llvm::Value* value) { return of(value, 0); }
  Node nextOf(const llvm::PHINode& phi) { return of(facts.nextOf(phi)); }
  /// When an iteration gives `phi` some other value than the one that it had.
  Node changes(llvm::PHINode& phi);

  llvm::Value* valueOf(Atom atom) const { return atomValues_.lookup(atom); }
  static bool isOpen(Atom atom) { return atom < kFirstPrivateAtom; }
  bool isOpenCondition(Node node) const;
  bool dependsOnState(const llvm::Value* value) const { return dependents_.contains(value); }
  bool usesState(Node node) const;
  const std::vector<Comparison>& comparisons() const { return comparisons_; }

  /// Writes code at one place in the loop, or on an edge out of it.
  class Writer {
   public:
    /// `values` stand in for some of the state.
    Writer(IterationModel& model, llvm::Instruction& before, ValueMap values = ValueMap());

    llvm::Value* write(Node node);
    /// The value that `value` had in this iteration. It may be anything if the iteration did not
    /// compute it.
    llvm::Value* write(llvm::Value* value);
    /// A condition as a number, which is 0 or 1 even in switched-off code.
    llvm::Value* count(llvm::Value* condition, llvm::Type* type);

    llvm::IRBuilder<> builder;

   private:
    llvm::Value* carriedHere(llvm::Instruction& value);
    llvm::Value* chosen(llvm::PHINode& join);

    IterationModel& model_;
    ValueMap values_;
    llvm::DenseMap<Node, llvm::Value*> nodes_;
  };

  const LoopFacts& facts;

 private:
  /// Open atoms come first, so that a branch can test them.
  static constexpr Atom kFirstPrivateAtom = 1U << 20;

  Node of(llvm::Value* value, unsigned depth);
  Node whole(llvm::Value* value);
  Atom atomOf(llvm::Value* condition);
  std::optional<Node> lookInto(llvm::Instruction& instruction, unsigned depth);
  std::optional<Node> apply(llvm::Instruction& operation, llvm::ArrayRef<llvm::Value*> operands);
  Node compare(llvm::CmpInst::Predicate predicate, llvm::Value* held, llvm::Value* offered);
  llvm::Value* draft(llvm::Instruction* instruction);
  llvm::Value* cameFrom(llvm::BasicBlock& join, llvm::BasicBlock* source);

  const ValueSet& open_;
  ValueSet state_;
  ValueSet dependents_;
  llvm::DenseMap<const llvm::Value*, Node> nodes_;
  llvm::DenseMap<const llvm::Value*, Atom> atoms_;
  llvm::DenseMap<Atom, llvm::Value*> atomValues_;
  /// Values of the program that do not depend on the state, by their diagrams.
  llvm::DenseMap<Node, llvm::Instruction*> atHand_;
  std::vector<Comparison> comparisons_;
  llvm::DenseMap<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>, llvm::Value*> edges_;
  ValueSet edgeTests_;

  /// Operations on leaves, which the program has only on choices among them. They are in no block.
  struct Drafts : std::vector<llvm::Instruction*> {
    Drafts() = default;
    Drafts(const Drafts&) = delete;
    ~Drafts();
  } drafts_;
};

}  // namespace secc::middle
