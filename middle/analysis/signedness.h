#pragma once

#include "middle/analysis/carriers.h"

namespace secc::middle {

/// LLVM's integers have no sign, but a plaintext has. This guesses, from how values are made and
/// used, which reading will need the fewest conversions. A wrong guess costs G calls, no more.
class Signedness {
 public:
  Signedness(const Module& module, const Carriers& carriers);

  /// Of a value or a carrier.
  bool isSigned(const Value* node) const;

 private:
  const Carriers& carriers_;
  DenseMap<const Value*, bool> verdicts_;
};

}  // namespace secc::middle
