#pragma once

#include <llvm/ADT/SetVector.h>

#include <optional>

#include "middle/analysis/private_values.h"
#include "middle/analysis/value_ranges.h"
#include "middle/bounds/overflow_checks.h"
#include "middle/reals/scaled_arithmetic.h"
#include "support/ir/reals.h"

namespace secc::middle {

/// Finds the checks that private fixed-point reals need. Sums and products are exact past the
/// range, so a real is checked only before it is rounded, divided, or multiplied a second time.
/// Checked by: tests/driver/test_reals.py.
class RangeWatch {
 public:
  /// Whether `value` is made of a product of private reals.
  bool isProduct(const Value* value) const {
    return facts_.contains(value) && facts_.at(value).isProduct;
  }

  /// Notes a private operation. If it `relies` on the range of its operands, its result does not
  /// inherit their assumptions. One that `mayExceed` the range has its own.
  void noteResult(const Instruction& operation, bool relies, bool mayExceed, bool isProduct);

  /// `to` holds what `from` does. Gives true if that is news.
  bool noteFlow(const Value* from, const Value* to);

  void requireInRange(const Use& use);
  void requireResultInRange(const Instruction& operation);

  /// Forgets what was required so far, and gives it.
  OverflowChecks takeChecks();

 private:
  struct Facts {
    bool isProduct = false;
    bool isSuspect = false;  ///< It may be out of range.
    /// The suspects that flow into it. Without any, it is the operation that may have overflowed.
    llvm::SmallSetVector<const Value*, 2> sources = {};
  };

  DenseMap<const Value*, Facts> facts_;
  llvm::SetVector<const Value*> required_;  ///< Suspects that are to be checked where they arise.
  OverflowChecks checks_;
};

/// The private reals of one walk of `scale-reals`, each as an integer and a scale, and the
/// operations on them. It writes code only once `rewrites_` is set.
class ScaledValues {
 protected:
  ScaledValues(const Module& module, const PrivateValues& privateValues, const ValueRanges& ranges)
      : precision_(ir::precisionOf(module)),
        privateValues_(privateValues),
        ranges_(ranges),
        builder_(module.getContext()),
        arithmetic_(precision_, nullptr) {}

  Scaled scaledOf(Value* real) const;
  /// As the rest of the program knows a real.
  Value* unitsOf(Value* value);
  void watch(const Instruction& operation, const Scaled& result, bool hasCut);
  /// Nothing if it treats reals as plain integers.
  std::optional<Scaled> compute(Instruction& operation);
  /// Null unless it is a test of reals, or their conversion.
  Value* toInteger(Instruction& operation);
  /// The reader of the results divides: see `support/image/real_format.h`.
  void print(CallInst& call);

  bool isPrivate(const Value* value) const { return privateValues_.contains(value); }

  unsigned precision_;
  const PrivateValues& privateValues_;
  const ValueRanges& ranges_;
  IRBuilder<> builder_;
  ScaledArithmetic arithmetic_;
  RangeWatch watch_;
  bool rewrites_ = false;
  DenseMap<const Value*, Scaled> values_;

 private:
  /// The same signed number, from as far back as it is open.
  Value* withoutCasts(Value* integer) const;
  /// The open integer that this real was made from, if any.
  Value* integerIn(Value* real) const;
  Scaled ofInteger(Value* integer) const;
  Scaled divide(Value* dividend, Value* divisor);
  Scaled settle(Scaled x, const Value* wholeBits);
  Scaled cut(const CallInst& call);
  Scaled choose(Instruction& choice);
  bool isPrivateProduct(const Instruction& operation) const;
  bool multipliesAgain(const Instruction& operation) const;
  /// The number of x, as one that may have overflowed its width.
  Value* fitted(const Scaled& x);
  Scaled inRange(Scaled x);
};

}  // namespace secc::middle
