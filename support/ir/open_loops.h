#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include <memory>

namespace secc::ir {

/// An upper bound on the iterations of a loop, the calls of a function and the terms of a sum.
inline constexpr double kMostIterations = 0x1p48;

using RangeOf = llvm::function_ref<llvm::ConstantRange(const llvm::Value*)>;

/// A `phi` of a loop's header that moves by a constant in each iteration.
struct Counter {
  const llvm::Value* start;
  const llvm::Value* next;
  llvm::APInt step;
};
std::optional<Counter> asCounter(const llvm::PHINode& phi, const llvm::Loop& loop);

/// What open tests tell of their operands and of the counters of loops, without trust in `nsw`.
class OpenLoops {
 public:
  /// Only tests in the loop that defines a value count, so that what they tell still holds once a
  /// use is hoisted out of inner loops.
  explicit OpenLoops(llvm::Module& module);
  /// For code that will not move again. Every branch counts, and every `Fault`.
  explicit OpenLoops(llvm::Function& function);

  /// The innermost loop around `block`, or null.
  const llvm::Loop* loopOf(const llvm::BasicBlock& block) const;
  const llvm::DominatorTree& dominatorsOf(const llvm::Function& function) const {
    return shapes_.at(&function)->dominators;
  }

  /// The values of `value`, among those `known`, that can reach `place`.
  llvm::ConstantRange allowedAt(const llvm::Value* value, llvm::ConstantRange known,
                                const llvm::Instruction& place, RangeOf rangeOf,
                                bool looksFurther = true) const;
  /// The outcome of a comparison whose operands an earlier test has put in order, as a loop's test
  /// does for the check of an index.
  std::optional<bool> repeatedOutcome(const llvm::ICmpInst& test, RangeOf rangeOf) const;
  /// The most times that the header runs for one entry to the loop.
  double iterationsOf(const llvm::Loop& loop, RangeOf rangeOf) const;

  /// The range of a `phi` that moves by a constant in each iteration; full for any other.
  llvm::ConstantRange ofCounter(const llvm::PHINode& phi, RangeOf rangeOf) const;

 private:
  struct Shape {
    explicit Shape(llvm::Function& function) : dominators(function), loops(dominators) {}
    llvm::DominatorTree dominators;
    llvm::LoopInfo loops;
  };

  /// In the block `start`, or after that fault, operand `side` of `test` stands in `predicate` to
  /// the other.
  struct Guard {
    const llvm::ICmpInst* test;
    unsigned side;
    llvm::CmpInst::Predicate predicate;
    const llvm::Value* start;
  };

  void add(llvm::Function& function);
  void addGuards(const llvm::Value* condition, bool holds, const llvm::Value& start,
                 unsigned depth = 0);
  bool isGuardable(const llvm::Value* value, const Guard& guard) const;
  bool reaches(const Guard& guard, const llvm::Instruction& place) const;

  bool isFinal_ = false;

  llvm::DenseMap<const llvm::Function*, std::unique_ptr<Shape>> shapes_;
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<Guard, 2>> guards_;
  /// The counters that some test looks at.
  llvm::DenseMap<const llvm::Loop*, llvm::SmallVector<const llvm::PHINode*, 2>> tested_;
};

}  // namespace secc::ir
