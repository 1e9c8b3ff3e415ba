#pragma once

#include <llvm/ADT/DenseMap.h>

namespace llvm {
class BasicBlock;
class Module;
class Use;
class Value;
}  // namespace llvm

namespace secc::middle {

/// A carrier hands values from many writers to many readers: a `phi`, a parameter, a function's
/// result (named by the function) or a region of memory (named by one of its accesses).
class Carriers {
 public:
  explicit Carriers(const llvm::Module& module);

  /// The carrier that `value` is read from, or null if it is computed.
  const llvm::Value* readBy(const llvm::Value* value) const;

  /// The carrier that `use` writes its value to, or null.
  const llvm::Value* writtenBy(const llvm::Use& use) const;

  /// Null if nothing accesses the region.
  const llvm::Value* ofRegion(unsigned region) const { return regions_.lookup(region); }

  /// One name for a computed value, or for all the reads of one carrier.
  const llvm::Value* nodeOf(const llvm::Value* value) const {
    const llvm::Value* carrier = readBy(value);
    return carrier != nullptr ? carrier : value;
  }

 private:
  llvm::DenseMap<unsigned, const llvm::Value*> regions_;
};

/// The width of the integers that a value or a carrier holds, or 0 if it holds none.
unsigned widthOf(const llvm::Value* node);

/// The block in which a value is handed over: for a `phi`, the one that it comes from.
const llvm::BasicBlock& placeOf(const llvm::Use& use);

/// A `select` or an `Update`: operand 0 chooses between operands 1 and 2.
bool isChoice(const llvm::Value* value);

}  // namespace secc::middle
