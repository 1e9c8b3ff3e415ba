#pragma once

#include <optional>

#include "middle/analysis/private_values.h"
#include "middle/analysis/value_ranges.h"
#include "middle/reals/range_watch.h"
#include "middle/reals/scaled_arithmetic.h"
#include "support/ir/reals.h"

namespace secc::middle {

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

  unsigned precision_;
  const PrivateValues& privateValues_;
  const ValueRanges& ranges_;
  IRBuilder<> builder_;
  ScaledArithmetic arithmetic_;
  RangeWatch watch_;
  bool rewrites_ = false;
  DenseMap<const Value*, Scaled> values_;
};

}  // namespace secc::middle
