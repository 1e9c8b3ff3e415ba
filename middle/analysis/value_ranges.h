#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/ConstantRange.h>

#include "middle/analysis/carriers.h"
#include "middle/analysis/open_loops.h"
#include "middle/analysis/private_values.h"

namespace llvm {
class Instruction;
}  // namespace llvm

namespace secc::middle {

/// A range for each integer of a module in predicated form. It holds whenever the value is live:
/// switched-off code, and code whose behaviour C leaves undefined, may be outside it.
/// Checked by: tests/middle/value_ranges_test.cpp.
class ValueRanges {
 public:
  ValueRanges(const llvm::Module& module, const Carriers& carriers);

  /// Ranges of the open integers alone, which hold always: they take each operation as
  /// `makeOpenOperationsTotal` leaves it.
  ValueRanges(const llvm::Module& module, const Carriers& carriers,
              const PrivateValues& privateValues, const OpenLoops& loops);

  /// Of a value or a carrier; never empty.
  llvm::ConstantRange of(const llvm::Value* node) const;

  /// Of a value that is used in `block`; never empty.
  llvm::ConstantRange at(const llvm::Value* value, const llvm::BasicBlock& block) const;

  /// Whether the comparison that picks this arm of `choice` also narrows its range.
  bool narrows(const llvm::Instruction& choice, bool side) const;

  /// How many operations deep that looks into an arm.
  static constexpr unsigned kDeepestRefinement = 4;

 private:
  /// A value, and the range that a condition confines it to.
  struct Assumption {
    const llvm::Value* value;
    llvm::ConstantRange range;
  };

  void solve(const llvm::Module& module);
  bool isLeftOut(const llvm::Value* value) const;
  bool limitCounter(const llvm::PHINode& phi, unsigned round);
  bool sweep(const llvm::Instruction& instruction, unsigned round);
  bool write(const llvm::Value* carrier, const llvm::ConstantRange& range, unsigned round);
  llvm::ConstantRange current(const llvm::Value* node) const;
  llvm::ConstantRange current(const llvm::Value* value, const llvm::BasicBlock& block) const;
  llvm::ConstantRange compute(const llvm::Instruction& instruction) const;
  llvm::ConstantRange armOf(const llvm::Instruction& choice, bool side) const;
  llvm::ConstantRange under(const Assumption& assumption, const llvm::Value* value,
                            unsigned depth) const;

  const Carriers& carriers_;
  const PrivateValues* leftOut_ =
      nullptr;  ///< This and the next two are for ranges that hold always.
  const OpenLoops* loops_ = nullptr;
  llvm::DenseMap<const llvm::Value*, llvm::ConstantRange> counterLimits_;
  llvm::DenseMap<const llvm::Value*, llvm::ConstantRange> ranges_;
};

}  // namespace secc::middle
