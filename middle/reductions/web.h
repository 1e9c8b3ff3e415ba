#pragma once

#include <map>
#include <vector>

#include "middle/analysis/private_values.h"
#include "middle/reductions/loop_facts.h"

namespace secc::middle {

/// The private choices and `phi` nodes of a loop through which some values flow side by side, back
/// to the *leaves* that they start from. A function of the values can take the same way, since
/// f(c ? x : y) is c ? f(x) : f(y).
class Web {
 public:
  using Tuple = SmallVector<Value*, 2>;
  using Images = std::map<Tuple, Value*>;
  using Filter = llvm::function_ref<bool(const Instruction&)>;

  struct Leaf {
    Tuple values;
    SmallVector<const BasicBlock*, 2> takenIn;
  };

  /// `passes` picks casts and bitwise operations that belong to the web too, and `ends` picks
  /// choices that are leaves.
  Web(const LoopFacts& facts, const PrivateValues& privateValues, const Tuple& root,
      Filter passes = nullptr, Filter ends = nullptr);

  /// Whether it has a loop-carried cycle, and is small enough to copy.
  bool isCarried() const { return hasCycle_ && isSmall(); }
  bool isSmall() const { return !leaves.empty() && nodes.size() <= kMostNodes; }

  /// The first place at which all the values of a leaf are known.
  Instruction* placeOf(const Leaf& leaf) const;

  /// Adds the images of the nodes to those of the leaves, and gives that of the root. With
  /// `takesEither`, a choice becomes the `or` of its arms.
  Value* carry(Images& images, bool takesEither = false) const;

  const LoopFacts& facts;
  std::vector<Tuple> nodes;
  std::vector<Leaf> leaves;

 private:
  static constexpr size_t kMostNodes = 64;

  Value* imageOf(const Tuple& node, Type* type, Images& images, bool takesEither) const;

  Tuple root_;
  bool hasCycle_ = false;
};

}  // namespace secc::middle
