#pragma once

#include "support/ir/open_loops.h"
#include "support/ir/values.h"

namespace secc::ir {

/// A range for each integer of some functions, as a fixed point over the *carriers* that hand
/// values on. Here those are the `phi` nodes; the middle end adds memory and calls. Checked by:
/// tests/middle/value_ranges_test.cpp, tests/backend/codegen/random_programs_test.cpp.
class Ranges {
 public:
  /// Of a function in lowered form, whose code will not move again.
  explicit Ranges(llvm::Function& function);
  virtual ~Ranges() = default;

  /// Of an operation that is no choice and reads no carrier. If it `isTotal`, it trusts no `nsw`.
  static llvm::ConstantRange ofOperation(const llvm::Instruction& instruction, RangeOf rangeOf,
                                         bool isTotal);

  /// Of a value or a carrier; never empty.
  llvm::ConstantRange of(const llvm::Value* node) const;

  /// Of a value that is used at `place`; never empty.
  llvm::ConstantRange at(const llvm::Value* value, const llvm::Instruction& place) const;
  /// Only for ranges that hold always.
  const OpenLoops& loops() const { return *loops_; }

  /// Whether the comparison that picks this arm of `choice` also narrows its range.
  bool narrows(const llvm::Instruction& choice, bool side) const;

  /// How many operations deep that looks into an arm.
  static constexpr unsigned kDeepestRefinement = 4;

 protected:
  Ranges() = default;

  /// The carrier that `value` is read from, and the one that `use` writes to; or null.
  virtual const llvm::Value* readBy(const llvm::Value* value) const {
    return llvm::dyn_cast<llvm::PHINode>(value);
  }
  virtual const llvm::Value* writtenBy(const llvm::Use& use) const { return readBy(use.getUser()); }
  virtual bool isLeftOut(const llvm::Value* value) const { return widthOf(value) == 0; }
  virtual llvm::ConstantRange evaluate(const llvm::Instruction& operation, RangeOf rangeOf) const {
    return ofOperation(operation, rangeOf, loops_.has_value());
  }

  void solve(llvm::ArrayRef<const llvm::Instruction*> order);
  bool write(const llvm::Value* carrier, const llvm::ConstantRange& range, unsigned round);

  std::optional<OpenLoops> loops_;  ///< With it, the ranges hold always, and not only in live code.

 private:
  /// A value, and the range that a condition confines it to.
  struct Assumption {
    const llvm::Value* value;
    llvm::ConstantRange range;
  };

  bool limitCounter(const llvm::PHINode& phi, unsigned round);
  bool sweep(const llvm::Instruction& instruction, unsigned round);
  llvm::ConstantRange current(const llvm::Value* node) const;
  llvm::ConstantRange current(const llvm::Value* value, const llvm::Instruction& place) const;
  llvm::ConstantRange compute(const llvm::Instruction& instruction) const;
  llvm::ConstantRange armOf(const llvm::Instruction& choice, bool side) const;
  llvm::ConstantRange under(const Assumption& assumption, const llvm::Value* value,
                            unsigned depth) const;

  unsigned roundsBeforeGivingUp_ = 16;
  llvm::DenseMap<const llvm::Value*, llvm::ConstantRange> counterLimits_;
  llvm::DenseMap<const llvm::Value*, llvm::ConstantRange> ranges_;
};

}  // namespace secc::ir
