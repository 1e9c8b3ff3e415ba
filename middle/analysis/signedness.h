#pragma once

#include <llvm/ADT/IntEqClasses.h>

#include <vector>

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
  void visit(const Instruction& instruction);
  unsigned indexOf(const Value* value);
  void unite(const Value* first, const Value* second);
  void vote(const Value* value, bool isSigned, int weight = 1);

  const Carriers& carriers_;
  DenseMap<const Value*, unsigned> indices_;
  llvm::IntEqClasses groups_;  ///< The values that C gave one type.
  std::vector<int> votes_;     ///< Signed uses less unsigned ones: by index, and at last by group.
};

}  // namespace secc::middle
