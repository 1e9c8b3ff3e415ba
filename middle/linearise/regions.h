#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/IntEqClasses.h>

#include "middle/secrecy/facts.h"

namespace secc::middle {

/// Numbers the regions of `marks.h`: two fields share one only if some access may touch either.
class Regions {
 public:
  explicit Regions(const Secrecy& secrecy);

  /// The region that `address` leads to. A C pointer's three cells take it and the next two.
  unsigned at(const Instance& instance, const llvm::Value* address);
  /// Three regions that no field is in.
  unsigned reserve();
  /// The cell that takes the accesses of a region that are out of range.
  llvm::GlobalVariable* scratchCell(llvm::Module& module, unsigned region);

  void markGlobals(llvm::Module& module) const;

 private:
  struct Span {
    unsigned first = 0;
    unsigned count = 0;
  };

  const Secrecy& secrecy_;
  llvm::IntEqClasses classes_;
  llvm::DenseMap<unsigned, Span> spans_;  // By class.
  llvm::DenseMap<unsigned, llvm::GlobalVariable*> scratchCells_;
  unsigned count_ = 0;
};

}  // namespace secc::middle
