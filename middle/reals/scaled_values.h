#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/IRBuilder.h>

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
               llvm::IRBuilder<>& builder, ScaledArithmetic& arithmetic, RangeWatch& watch,
               const bool& rewrites)
      : precision_(precision),
        privateValues_(privateValues),
        ranges_(ranges),
        builder_(builder),
        arithmetic_(arithmetic),
        watch_(watch),
        rewrites_(rewrites) {}

  void clear() { values_.clear(); }
  Scaled& operator[](const llvm::Value* real) { return values_[real]; }

  Scaled scaledOf(llvm::Value* real) const;
  /// As the rest of the program knows a real.
  llvm::Value* unitsOf(llvm::Value* value);
  void watch(const llvm::Instruction& operation, const Scaled& result, bool hasCut);
  /// Nothing if it treats reals as plain integers.
  std::optional<Scaled> compute(llvm::Instruction& operation);
  /// Null unless it is a test of reals, or their conversion.
  llvm::Value* toInteger(llvm::Instruction& operation);
  /// The reader of the results divides: see `support/image/real_format.h`.
  void print(llvm::CallInst& call);

 private:
  bool isPrivate(const llvm::Value* value) const { return privateValues_.contains(value); }
  /// The same signed number, from as far back as it is open.
  llvm::Value* withoutCasts(llvm::Value* integer) const;
  /// The open integer that this real was made from, if any.
  llvm::Value* integerIn(llvm::Value* real) const;
  Scaled ofInteger(llvm::Value* integer) const;
  Scaled divide(llvm::Value* dividend, llvm::Value* divisor);
  Scaled settle(Scaled x, const llvm::Value* wholeBits);
  Scaled cut(const llvm::CallInst& call);
  Scaled choose(llvm::Instruction& choice);
  bool isPrivateProduct(const llvm::Instruction& operation) const;
  bool multipliesAgain(const llvm::Instruction& operation) const;
  /// The number of x, as one that may have overflowed its width.
  llvm::Value* fitted(const Scaled& x);
  Scaled inRange(Scaled x);

  unsigned precision_;
  const PrivateValues& privateValues_;
  const ValueRanges& ranges_;
  llvm::IRBuilder<>& builder_;
  ScaledArithmetic& arithmetic_;
  RangeWatch& watch_;
  const bool& rewrites_;
  llvm::DenseMap<const llvm::Value*, Scaled> values_;
};

}  // namespace secc::middle
