#pragma once

#include <llvm/ADT/DenseMap.h>

#include <set>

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
  bool isProduct(const llvm::Value* value) const { return facts_.lookup(value).isProduct; }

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
    std::set<unsigned> suspects;  ///< The origins of the last operations that may have overflowed.
    bool isProduct = false;
  };

  llvm::DenseMap<const llvm::Value*, Facts> facts_;
  OverflowChecks checks_;
};

}  // namespace secc::middle
