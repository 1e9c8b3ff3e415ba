#pragma once

#include <vector>

#include "middle/bounds/bound_graph.h"
#include "middle/bounds/overflow_checks.h"
#include "middle/lower/analyses.h"

namespace secc::middle {

/// Finds where a live signed overflow would change an answer. Sums, products with one whole factor,
/// choices and sign tests compute on unbounded integers, so a value that has overflowed may pass
/// through them. Any other use relies on its range, and needs a check.
/// Checked by: tests/programs/overflow.
class Overflows {
 public:
  using Node = BoundGraph::Node;
  using Bounds = std::vector<std::optional<Interval>>;

  Overflows(const Module& module, const Analyses& analyses, const ValueRanges& openRanges);

  /// Whether the ranges alone allow a private value to have overflowed.
  bool mayHaveOverflowed(const Value* value) const;

  // What only the lowering knows. A null `user` is a carrier.

  /// The signed `operation` gives the unbounded result `node`.
  void noteResult(const Value* operation, Node node);
  /// `user` takes the number that it finds for the very value.
  void noteExact(const Value* user, const Value* value);
  /// What `user` makes of `value` is right only inside its range.
  void noteReliance(const Value* user, const Value* value);
  /// `user` takes the sign of `node`, which is made of its operands.
  void noteTest(const Instruction& user, Node node);
  /// `output` sends `node` for `value`, with a format that `isExact` if the number is.
  void notePrint(const Instruction& print, const Value* value, Node node, Instruction& output);

  /// Whether `finish` reads its bounds.
  bool needsBounds() const { return !results_.empty(); }

  /// Gives the checks that are missing, and marks the outputs that fit their type.
  OverflowChecks finish(const Bounds& bounds);

 private:
  /// Rising: what has become of a value that may have overflowed.
  enum class State : uint8_t {
    InRange,
    Unbounded,  ///< It is what unbounded integers give.
    Unwrapped,  ///< An operation that wraps came after, so only its low bits are right.
  };
  using States = DenseMap<const Value*, State>;  ///< By node of `Carriers`.

  struct Print {
    const Instruction* print;
    const Value* value;
    Node node;
    Instruction* output;
  };

  void inspect(const Instruction& operation, const ValueRanges& openRanges);
  const Value* nodeOf(const Value* value) const;
  const Value* receiverOf(const Use& use) const;
  States spread(const std::vector<const Value*>& sources, bool stopsAtHarm) const;
  bool isProven(const Value* operation, const Bounds& bounds) const;
  bool reliesOnRange(const Use& use, State state) const;
  DenseMap<const Value*, unsigned> countMultiplications() const;
  void checkPrints(const Bounds& bounds);
  void checkResult(const Value* operation);
  void checkUse(const Value* user, const Value* value);
  void checkUpstream(const Value* value, bool stopsAtCasts);

  const Analyses& analyses_;
  /// By node: the uses of the private values that it stands for, and those that it receives.
  DenseMap<const Value*, SmallVector<const Use*, 2>> uses_;
  DenseMap<const Value*, SmallVector<const Value*, 2>> feeders_;
  std::vector<const Value*> risky_;  ///< Private operations whose ranges allow an overflow.
  States byRanges_;
  DenseMap<const Value*, SmallVector<Node, 1>> results_;
  /// By user and value: the state from which that use is wrong.
  DenseMap<std::pair<const Value*, const Value*>, State> harmful_;
  std::vector<std::pair<const Instruction*, Node>> tests_;
  std::vector<Print> prints_;

  // For `finish`.
  DenseSet<const Value*> sources_;  ///< Unchecked operations that may overflow.
  States states_;                   ///< Downstream of those.
  DenseSet<std::pair<const Value*, unsigned>> traced_;
  std::vector<const Value*> unboundedPrints_;
  OverflowChecks checks_;
};

}  // namespace secc::middle
