#pragma once

#include <llvm/ADT/IntEqClasses.h>

#include "middle/secrecy/facts.h"

namespace secc::middle {

/// Numbers the regions of `marks.h`: two fields share one only if some access may touch either.
class Regions {
 public:
  explicit Regions(const Secrecy& secrecy);

  /// The region that `address` leads to. A C pointer's further cells take the next ones.
  unsigned at(const Instance& instance, const Value* address);
  /// Regions that no field is in.
  unsigned reserve(unsigned count);
  /// The cell that takes the accesses of a region that are out of range. Private ones have their
  /// own, so that no open read meets a ciphertext.
  GlobalVariable* scratchCell(Module& module, unsigned region, bool isPrivate);

  /// `literalTables` are the globals for those of `Secrecy`.
  void markGlobals(Module& module, ArrayRef<GlobalVariable*> literalTables) const;

 private:
  struct Span {
    unsigned first = 0;
    unsigned count = 0;
  };

  void mark(GlobalVariable& global, ArrayRef<const Object*> objects) const;

  const Secrecy& secrecy_;
  llvm::IntEqClasses classes_;
  DenseMap<unsigned, Span> spans_;  // By class.
  std::map<std::pair<unsigned, bool>, GlobalVariable*> scratchCells_;
  unsigned count_ = 0;
};

}  // namespace secc::middle
