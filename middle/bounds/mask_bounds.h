#pragma once

#include <llvm/Support/SaveAndRestore.h>

#include "middle/bounds/assumptions.h"
#include "middle/bounds/overflows.h"
#include "middle/lower/affine_expr.h"

namespace secc::middle {

/// Finds a `port::Bound` for each operand of each request; `docs/bounds.md` tells how. The lowering
/// says here what it knows of the numbers that it makes. Each function that takes a `form` gives
/// the same form back, with that knowledge in its parts.
class MaskBounds {
 public:
  using Node = BoundGraph::Node;
  using Scope = llvm::SaveAndRestore<const Value*>;

  MaskBounds(Module& module, const Analyses& analyses);

  Assumptions& assumptions() { return assumptions_; }
  Overflows& overflows() { return overflows_; }
  const Value* subject() const { return subject_; }

  /// While the result lives, premises are about `value`.
  [[nodiscard]] Scope about(const Value* value) { return {subject_, value}; }

  /// The interval that an open value is always inside in `block`.
  Interval ofOpen(const Value* value, const BasicBlock& block, bool isSigned) const;

  /// A new number, always inside `range`.
  Node inside(const Interval& range);

  Node nodeOf(const AffineExpr& form);

  /// Whether `form` is 0 or 1 on no premise.
  bool isAlwaysBit(const AffineExpr& form) const;

  /// With few parts.
  AffineExpr shortened(AffineExpr form);

  /// Inside `live` if the subject is in range. `promised` may still be bounded better by its parts;
  /// `constructed` no longer depends on them, and so ends a cycle.
  AffineExpr promised(AffineExpr form, const Interval& live);
  AffineExpr constructed(AffineExpr form, const Interval& live);

  /// Related to `a` and `b` as `kind` says, if `premise` holds.
  AffineExpr related(AffineExpr form, BoundGraph::Kind kind, const AffineExpr& a,
                     const AffineExpr& b, Premise::Kind premise);

  /// The subject is in range only if `form`, its exact result, fits its type.
  void expectToFit(const AffineExpr& form, unsigned width, bool isSigned);

  /// A carrier is named as by `Carriers`, but a `phi` by the one that holds the ciphertext.
  Node read(const Value* carrier);
  void write(const Value* carrier, const AffineExpr& form, const BasicBlock& block);
  void write(const Value* carrier, const Interval& range);

  /// Notes a new test of x that answers y or 0, and gives that answer.
  Node addTest(Instruction& test, const AffineExpr& x, const AffineExpr& y);
  Node addProduct(Instruction& product, const AffineExpr& x, const AffineExpr& y);
  Node addField(Instruction& field, const AffineExpr& x, unsigned width);
  /// Gives the call the bound of its one private operand.
  void addOperand(Instruction& call, const AffineExpr& value);
  /// It is bounded only so that `chooseRing` leaves it room.
  void addFault(Instruction& fault);
  /// Notes that the subject relies on the sign that a test finds, or on the bits of a field.
  void useTest(const Value* test);

  /// Gives every request its bounds, and tells which checks the program lacks. The old instructions
  /// must still be there.
  OverflowChecks finish();

 private:
  /// Its operands' nodes, x first; none for an open one.
  using Request = SmallVector<std::optional<Node>, 2>;

  struct Expectation {
    const Value* subject;
    Node node;
    unsigned width = 0;  ///< Of the type that it must fit; 0 if it must only be bounded.
    bool isSigned = false;
  };

  Node add(const BoundGraph::Rule& rule, bool isBit = false);
  unsigned keep(const Interval& range);
  Node carrierNode(const Value* carrier);
  AffineExpr withRule(AffineExpr form, BoundGraph::Rule rule, Premise::Kind premise);
  const Clock* clockOf(const llvm::Loop* loop, const Function& function);
  double runsOf(const BasicBlock& block);
  double callsOf(const Function& function);
  bool dropRefuted(const std::vector<std::optional<Interval>>& bounds);

  ValueRanges openRanges_;
  const ir::OpenLoops& loops_;
  Assumptions assumptions_;
  Overflows overflows_;
  BoundGraph graph_;
  std::vector<bool> isBit_;  ///< By node.
  const Value* subject_ = nullptr;
  DenseMap<const Value*, Node> carriers_;
  DenseMap<const void*, std::unique_ptr<Clock>> clocks_;  ///< By loop or function.
  DenseMap<Instruction*, Request> requests_;
  std::vector<Expectation> expectations_;
};

}  // namespace secc::middle
