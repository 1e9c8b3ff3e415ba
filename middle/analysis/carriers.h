#pragma once

#include <llvm/ADT/DenseMap.h>

#include "support/ir/values.h"

namespace secc::middle {

using ir::isChoice;
using ir::widthOf;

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

}  // namespace secc::middle
