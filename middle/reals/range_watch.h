#pragma once

#include <llvm/ADT/SetVector.h>

#include "middle/bounds/overflow_checks.h"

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

}  // namespace secc::middle
