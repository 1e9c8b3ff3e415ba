#pragma once

#include <span>

#include "middle/ir.h"

namespace secc::middle {

/// Where a program in lowered form does *private work*: it makes, moves or sends a private value.
class PrivateWork {
 public:
  explicit PrivateWork(std::span<Function* const> functions);

  /// A call is work if its callee does any. A `phi` and a constant are none.
  bool isWork(const Instruction& instruction) const;
  bool isIn(const BasicBlock& block) const { return working_.contains(&block); }

  /// Whether the run may still do any once it enters `block`, here or after a return.
  bool mayFollow(const BasicBlock& block) const { return leading_.contains(&block); }

 private:
  void findLeading();

  DenseSet<const Function*> workers_;
  DenseSet<const BasicBlock*> working_;
  DenseSet<const BasicBlock*> leading_;
};

/// Whether the run ends in `block`, whatever its terminator says.
bool endsRun(const BasicBlock& block);

}  // namespace secc::middle
