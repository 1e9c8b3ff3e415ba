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
  ValueRanges(Module& module, const Carriers& carriers, const PrivateValues* leftOut = nullptr);

 private:
  const Value* readBy(const Value* value) const override { return carriers_.readBy(value); }
  const Value* writtenBy(const Use& use) const override { return carriers_.writtenBy(use); }
  bool isLeftOut(const Value* value) const override;
  ConstantRange evaluate(const Instruction& operation, ir::RangeOf rangeOf) const override;

  const Carriers& carriers_;
  const PrivateValues* leftOut_;
};

}  // namespace secc::middle
