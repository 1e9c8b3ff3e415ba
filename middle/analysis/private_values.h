#pragma once

#include "middle/ir.h"

namespace secc::middle {

/// The values of a module in predicated form that may be ciphertexts, and the regions that may hold
/// one.
class PrivateValues {
 public:
  explicit PrivateValues(const Module& module);

  bool contains(const Value* value) const { return values_.contains(value); }
  bool containsRegion(unsigned region) const { return regions_.contains(region); }
  /// Whether the cell that a load reads may be private, whatever its address is.
  bool findsPrivateCell(const Instruction& load) const;

  /// Takes in the instructions that were added to `blocks`. They store nothing, and load only from
  /// regions as other loads do.
  void update(ArrayRef<BasicBlock*> blocks);

 private:
  DenseSet<const Value*> values_;
  DenseSet<unsigned> regions_;
};

}  // namespace secc::middle
