#pragma once

#include <optional>

#include "middle/analysis/private_values.h"
#include "middle/analysis/value_ranges.h"
#include "middle/reals/range_watch.h"
#include "middle/reals/scaled_arithmetic.h"

namespace secc::middle {

/// The private reals of one walk of `scale-reals`, each as an integer and a scale, and the
/// operations on them. It writes code only once `rewrites` is set.
class ScaledValues {
 public:
  ScaledValues(unsigned precision, const PrivateValues& privateValues, const ValueRanges& ranges,
               IRBuilder<>& builder, ScaledArithmetic& arithmetic, RangeWatch& watch,
               const bool& rewrites)
      : precision_(precision),
        privateValues_(privateValues),
        ranges_(ranges),
        builder_(builder),
        arithmetic_(arithmetic),
        watch_(watch),
        rewrites_(rewrites) {}

  void clear() { values_.clear(); }
  Scaled& operator[](const Value* real) { return values_[real]; }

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

 private:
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
  IRBuilder<>& builder_;
  ScaledArithmetic& arithmetic_;
  RangeWatch& watch_;
  const bool& rewrites_;
  DenseMap<const Value*, Scaled> values_;
};

}  // namespace secc::middle
