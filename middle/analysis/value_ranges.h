#pragma once

#include "middle/analysis/carriers.h"
#include "middle/analysis/private_values.h"
#include "support/ir/ranges.h"

namespace secc::middle {

/// The ranges of a module in predicated form, also through memory and calls.
class ValueRanges final : public ir::Ranges {
 public:
  /// They hold whenever a value is live: switched-off code, and code whose behaviour C leaves
  /// undefined, may be outside them. With `leftOut` they are of the open integers alone, and hold
  /// always: they take each operation as `makeOpenOperationsTotal` leaves it.
  ValueRanges(llvm::Module& module, const Carriers& carriers,
              const PrivateValues* leftOut = nullptr);

 private:
  const llvm::Value* readBy(const llvm::Value* value) const override {
    return carriers_.readBy(value);
  }
  const llvm::Value* writtenBy(const llvm::Use& use) const override {
    return carriers_.writtenBy(use);
  }
  bool isLeftOut(const llvm::Value* value) const override;
  llvm::ConstantRange evaluate(const llvm::Instruction& operation,
                               ir::RangeOf rangeOf) const override;

  const Carriers& carriers_;
  const PrivateValues* leftOut_;
};

}  // namespace secc::middle
