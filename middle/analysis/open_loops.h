#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/ConstantRange.h>

#include <memory>

namespace llvm {
class BasicBlock;
class Function;
class ICmpInst;
class Loop;
class Module;
class PHINode;
}  // namespace llvm

namespace secc::middle {

/// An upper bound on the iterations of a loop, the calls of a function and the terms of a sum.
inline constexpr double kMostIterations = 0x1p48;

/// What the tests in a module's loops tell of their counters, without trust in `nsw`.
class OpenLoops {
 public:
  using RangeOf = llvm::function_ref<llvm::ConstantRange(const llvm::Value*)>;

  explicit OpenLoops(llvm::Module& module);
  ~OpenLoops();

  /// The innermost loop around `block`, or null.
  const llvm::Loop* loopOf(const llvm::BasicBlock& block) const;

  /// The values of `value` that can reach `block`. Only tests in the loop that defines the value
  /// count, so this still holds once a use is hoisted out of inner loops.
  llvm::ConstantRange allowedAt(const llvm::Value* value, const llvm::BasicBlock& block,
                                RangeOf rangeOf) const;

  /// The most times that the header runs for one entry to the loop.
  double iterationsOf(const llvm::Loop& loop, RangeOf rangeOf) const;

  /// The range of a `phi` that moves by a constant in each iteration; full for any other.
  llvm::ConstantRange ofCounter(const llvm::PHINode& phi, RangeOf rangeOf) const;

 private:
  struct Shape;

  /// In `block`, operand `side` of `test` stands in `predicate` to the other.
  struct Guard {
    const llvm::ICmpInst* test;
    unsigned side;
    llvm::CmpInst::Predicate predicate;
    const llvm::BasicBlock* block;
  };

  void addGuards(const llvm::BasicBlock& block);

  llvm::DenseMap<const llvm::Function*, std::unique_ptr<Shape>> shapes_;
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<Guard, 2>> guards_;
  /// The counters that some test looks at.
  llvm::DenseMap<const llvm::Loop*, llvm::SmallVector<const llvm::PHINode*, 2>> tested_;
};

}  // namespace secc::middle
