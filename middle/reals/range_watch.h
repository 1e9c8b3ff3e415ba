#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>

#include "middle/bounds/overflow_checks.h"

namespace llvm {
class Instruction;
class Use;
class Value;
}  // namespace llvm

namespace secc::middle {

/// Finds the checks that private fixed-point reals need. Sums and products are exact past the
/// range, so a real is checked only before it is rounded, divided, or multiplied a second time.
/// Checked by: tests/driver/test_reals.py.
class RangeWatch {
 public:
  /// Whether `value` is made of a product of private reals.
  bool isProduct(const llvm::Value* value) { return facts_[value].isProduct; }

  /// Notes a private operation. If it `relies` on the range of its operands, its result does not
  /// inherit their assumptions. One that `mayExceed` the range has its own.
  void noteResult(const llvm::Instruction& operation, bool relies, bool mayExceed, bool isProduct);

  /// `to` holds what `from` does. Gives true if that is news.
  bool noteFlow(const llvm::Value* from, const llvm::Value* to);

  void requireInRange(const llvm::Use& use);
  void requireResultInRange(const llvm::Instruction& operation);

  /// Forgets what was required so far, and gives it.
  OverflowChecks takeChecks();

 private:
  struct Facts {
    bool isProduct = false;
    bool isSuspect = false;  ///< It may be out of range.
    /// The suspects that flow into it. Without any, it is the operation that may have overflowed.
    llvm::SmallSetVector<const llvm::Value*, 2> sources = {};
  };

  llvm::DenseMap<const llvm::Value*, Facts> facts_;
  llvm::SetVector<const llvm::Value*>
      required_;  ///< Suspects that are to be checked where they arise.
  OverflowChecks checks_;
};

}  // namespace secc::middle
