#pragma once

#include "middle/reals/scale.h"

namespace secc::middle {

/// Rounds reals to the digits that one conversion of `printf` shows, as the C library does: a tie
/// goes to the even digit, and a negative number keeps its sign even if all its digits are 0.
/// Checked by: tests/driver/test_released_values.py.
class PrintedDigits {
 public:
  /// Of a call of `RealOperation::Cut`.
  explicit PrintedDigits(const CallInst& cut);

  /// Whether every unit of a real shows in those digits.
  bool showUnits() const;
  /// Whether every number at this scale is printed exactly.
  bool showAllOf(const Scale& scale) const;

  /// Of the integer that `cutPrivate` takes.
  static constexpr unsigned kPrivateBits = 160;

  /// Each takes a number of units. Neither serves if the digits `showUnits`.
  Scaled cutPrivate(IRBuilder<>& builder, Value* units) const;
  Value* cutOpen(IRBuilder<>& builder, Value* units) const;

 private:
  Value* cut(IRBuilder<>& builder, Value* units, bool isPrivate) const;

  unsigned precision_;
  unsigned digits_;  ///< After the point, or if `isScientific_` after the first digit.
  bool isScientific_;
  /// The result counts units of 2^-precision 10^-decimals. A last digit of 10^-decimals survives
  /// the reader's rounding to whole units.
  unsigned decimals_ = 0;
};

}  // namespace secc::middle
