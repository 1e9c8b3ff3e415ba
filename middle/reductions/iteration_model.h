#pragma once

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
    Value* held;
    Value* offered;
    Atom isEqual;
    std::optional<Atom> isLess = {};  ///< `held < offered`, if they are not equal.
    bool isSigned = false;
  };

  /// `open` has the instructions and arguments that are known to be open.
  IterationModel(const LoopFacts& facts, ArrayRef<PHINode*> state, const ValueSet& open);
  IterationModel(const IterationModel&) = delete;
  ~IterationModel();

  Node of(Value* value) { return of(value, 0); }
  Node nextOf(const PHINode& phi) { return of(facts.nextOf(phi)); }
  /// When an iteration gives `phi` some other value than the one that it had.
  Node changes(PHINode& phi);

  Value* valueOf(Atom atom) const { return atomValues_.lookup(atom); }
  static bool isOpen(Atom atom) { return atom < kFirstPrivateAtom; }
  bool isOpenCondition(Node node) const;
  bool dependsOnState(const Value* value) const { return dependents_.contains(value); }
  bool usesState(Node node) const;
  const std::vector<Comparison>& comparisons() const { return comparisons_; }

  /// Writes code at one place in the loop, or on an edge out of it.
  class Writer {
   public:
    /// `values` stand in for some of the state.
    Writer(IterationModel& model, Instruction& before, ValueMap values = ValueMap());

    Value* write(Node node);
    /// The value that `value` had in this iteration. It may be anything if the iteration did not
    /// compute it.
    Value* write(Value* value);
    /// A condition as a number, which is 0 or 1 even in switched-off code.
    Value* count(Value* condition, Type* type);

    IRBuilder<> builder;

   private:
    Value* carriedHere(Instruction& value);
    Value* chosen(PHINode& join);

    IterationModel& model_;
    ValueMap values_;
    DenseMap<Node, Value*> nodes_;
  };

  const LoopFacts& facts;

 private:
  /// Open atoms come first, so that a branch can test them.
  static constexpr Atom kFirstPrivateAtom = 1U << 20;

  Node of(Value* value, unsigned depth);
  Node whole(Value* value);
  Atom atomOf(Value* condition);
  std::optional<Node> lookInto(Instruction& instruction, unsigned depth);
  std::optional<Node> apply(Instruction& operation, ArrayRef<Value*> operands);
  Node compare(llvm::CmpInst::Predicate predicate, Value* held, Value* offered);
  Value* draft(Instruction* instruction);
  Value* cameFrom(BasicBlock& join, BasicBlock* source);

  const ValueSet& open_;
  ValueSet state_;
  ValueSet dependents_;
  DenseMap<const Value*, Node> nodes_;
  DenseMap<const Value*, Atom> atoms_;
  DenseMap<Atom, Value*> atomValues_;
  /// Values of the program that do not depend on the state, by their diagrams.
  DenseMap<Node, Instruction*> atHand_;
  std::vector<Comparison> comparisons_;
  DenseMap<std::pair<const BasicBlock*, const BasicBlock*>, Value*> edges_;
  ValueSet edgeTests_;

  /// Operations on leaves, which the program has only on choices among them. They are in no block.
  std::vector<Instruction*> drafts_;
};

}  // namespace secc::middle
