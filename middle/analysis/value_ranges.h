#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/ConstantRange.h>

#include "middle/analysis/carriers.h"

namespace llvm {
class Instruction;
}  // namespace llvm

namespace secc::middle {

/// A range for each integer of a module in linear form. It holds whenever the value is live:
/// switched-off code, and code whose behaviour C leaves undefined, may be outside it.
/// Checked by: tests/middle/value_ranges_test.cpp.
class ValueRanges {
 public:
  ValueRanges(const llvm::Module& module, const Carriers& carriers);

  /// Of a value or a carrier; never empty.
  llvm::ConstantRange of(const llvm::Value* node) const;

 private:
  /// A value, and the range that a condition confines it to.
  struct Assumption {
    const llvm::Value* value;
    llvm::ConstantRange range;
  };

  bool sweep(const llvm::Instruction& instruction, unsigned round);
  bool write(const llvm::Value* carrier, const llvm::ConstantRange& range, unsigned round);
  llvm::ConstantRange current(const llvm::Value* node) const;
  llvm::ConstantRange compute(const llvm::Instruction& instruction) const;
  llvm::ConstantRange armOf(const llvm::Instruction& choice, bool side) const;
  llvm::ConstantRange under(const Assumption& assumption, const llvm::Value* value,
                            unsigned depth) const;

  const Carriers& carriers_;
  llvm::DenseMap<const llvm::Value*, llvm::ConstantRange> ranges_;
};

}  // namespace secc::middle
