#pragma once

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class Function;
class Instruction;
class Module;
class Value;
}  // namespace llvm

namespace secc::middle {

/// The values of a module in predicated form that may be ciphertexts, and the regions that may hold
/// one.
class PrivateValues {
 public:
  explicit PrivateValues(const llvm::Module& module);

  bool contains(const llvm::Value* value) const { return values_.contains(value); }
  bool containsRegion(unsigned region) const { return regions_.contains(region); }
  /// Whether the cell that a load reads may be private, whatever its address is.
  bool findsPrivateCell(const llvm::Instruction& load) const;

  /// Takes in the instructions that were added to `function`. They store nothing, and load only
  /// from regions as other loads do.
  void update(const llvm::Function& function);

 private:
  llvm::DenseSet<const llvm::Value*> values_;
  llvm::DenseSet<unsigned> regions_;
};

}  // namespace secc::middle
