#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SetVector.h>

#include <limits>
#include <tuple>
#include <vector>

#include "middle/ir.h"

namespace secc::middle {

/// Reduced ordered decision diagrams (Bryant, 1986), whose leaves are values of the program. Two
/// spellings of one choice are one node. A condition has the leaves `false` and `true`.
class Diagrams {
 public:
  using Node = unsigned;
  /// A condition that is not looked into. Lower numbers are tested first.
  using Atom = unsigned;

  static constexpr Node kFalse = 0;
  static constexpr Node kTrue = 1;

  struct Parts {
    Atom atom = std::numeric_limits<Atom>::max();
    Node ifTrue = 0;
    Node ifFalse = 0;
    Value* leaf = nullptr;  ///< Null for a test.
  };

  explicit Diagrams(llvm::LLVMContext& context);

  /// Once this holds, results mean nothing.
  bool isExhausted() const { return steps_ > kMostSteps; }

  Parts operator[](Node node) const { return nodes_[node]; }
  llvm::SmallSetVector<Value*, 4> leavesOf(Node node) const;
  llvm::SmallSetVector<Atom, 8> atomsOf(Node node) const;

  Node leaf(Value* value);
  Node test(Atom atom) { return make(atom, kTrue, kFalse); }
  Node choose(Node condition, Node ifTrue, Node ifFalse);
  Node negate(Node condition) { return choose(condition, kFalse, kTrue); }
  Node both(Node first, Node second) { return choose(first, second, kFalse); }
  Node either(Node first, Node second) { return choose(first, kTrue, second); }
  bool implies(Node first, Node second) { return choose(first, second, kTrue) == kTrue; }

  /// With a diagram in the place of each leaf.
  Node replaceLeaves(Node node, llvm::function_ref<Node(Value*)> replacement);
  /// With `atom` fixed.
  Node given(Node node, Atom atom, bool holds);
  /// Whether `condition` holds for some values of the atoms that `isFree` picks.
  Node possibly(Node condition, llvm::function_ref<bool(Atom)> isFree);
  /// A diagram, mostly smaller, that agrees with `node` wherever `care` holds (Coudert and Madre).
  Node within(Node care, Node node);

 private:
  using Triple = std::tuple<unsigned, unsigned, unsigned>;

  static constexpr unsigned kMostSteps = 20'000;

  Node make(Atom atom, Node ifTrue, Node ifFalse);
  /// For an atom that nothing in `node` precedes.
  Node side(Node node, Atom atom, bool holds) const;
  /// Children come before their parents.
  std::vector<Node> nodesOf(Node root) const;

  std::vector<Parts> nodes_;
  DenseMap<const Value*, Node> leaves_;
  DenseMap<Triple, Node> tests_;
  DenseMap<Triple, Node> choices_;
  unsigned steps_ = 0;
};

}  // namespace secc::middle
