#pragma once

#include <llvm/ADT/DenseSet.h>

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

  Overflows(const llvm::Module& module, const Analyses& analyses, const ValueRanges& openRanges);

  /// Whether the ranges alone allow a private value to have overflowed.
  bool mayHaveOverflowed(const llvm::Value* value) const;

  // What only the lowering knows. A null `user` is a carrier.

  /// The signed `operation` gives the unbounded result `node`.
  void noteResult(const llvm::Value* operation, Node node);
  /// `user` takes the number that it finds for the very value.
  void noteExact(const llvm::Value* user, const llvm::Value* value);
  /// What `user` makes of `value` is right only inside its range.
  void noteReliance(const llvm::Value* user, const llvm::Value* value);
  /// `user` takes the sign of `node`, which is made of its operands.
  void noteTest(const llvm::Instruction& user, Node node);
  /// `output` sends `node` for `value`, with a format that `isExact` if the number is.
  void notePrint(const llvm::Instruction& print, const llvm::Value* value, Node node,
                 llvm::Instruction& output);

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
  using States = llvm::DenseMap<const llvm::Value*, State>;  ///< By node of `Carriers`.

  struct Print {
    const llvm::Instruction* print;
    const llvm::Value* value;
    Node node;
    llvm::Instruction* output;
  };

  void inspect(const llvm::Instruction& operation, const ValueRanges& openRanges);
  const llvm::Value* nodeOf(const llvm::Value* value) const;
  const llvm::Value* receiverOf(const llvm::Use& use) const;
  States spread(const std::vector<const llvm::Value*>& sources, bool stopsAtHarm) const;
  bool isProven(const llvm::Value* operation, const Bounds& bounds) const;
  bool reliesOnRange(const llvm::Use& use, State state) const;
  llvm::DenseMap<const llvm::Value*, unsigned> countMultiplications() const;
  void checkPrints(const Bounds& bounds);
  void checkResult(const llvm::Value* operation);
  void checkUse(const llvm::Value* user, const llvm::Value* value);
  void checkUpstream(const llvm::Value* value, bool stopsAtCasts);

  const Analyses& analyses_;
  /// By node: the uses of the private values that it stands for, and those that it receives.
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<const llvm::Use*, 2>> uses_;
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<const llvm::Value*, 2>> feeders_;
  std::vector<const llvm::Value*> risky_;  ///< Private operations whose ranges allow an overflow.
  States byRanges_;
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<Node, 1>> results_;
  /// By user and value: the state from which that use is wrong.
  llvm::DenseMap<std::pair<const llvm::Value*, const llvm::Value*>, State> harmful_;
  std::vector<std::pair<const llvm::Instruction*, Node>> tests_;
  std::vector<Print> prints_;

  // For `finish`.
  llvm::DenseSet<const llvm::Value*> sources_;  ///< Unchecked operations that may overflow.
  States states_;                               ///< Downstream of those.
  llvm::DenseSet<std::pair<const llvm::Value*, unsigned>> traced_;
  std::vector<const llvm::Value*> unboundedPrints_;
  OverflowChecks checks_;
};

}  // namespace secc::middle
