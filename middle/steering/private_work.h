#pragma once

#include <llvm/ADT/DenseSet.h>

#include <span>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
}  // namespace llvm

namespace secc::middle {

/// Where a program in lowered form does *private work*: it makes, moves or sends a private value.
class PrivateWork {
 public:
  explicit PrivateWork(std::span<llvm::Function* const> functions);

  /// A call is work if its callee does any. A `phi` and a constant are none.
  bool isWork(const llvm::Instruction& instruction) const;
  bool isIn(const llvm::BasicBlock& block) const { return working_.contains(&block); }

  /// Whether the run may still do any once it enters `block`, here or after a return.
  bool mayFollow(const llvm::BasicBlock& block) const { return leading_.contains(&block); }

 private:
  void findLeading();

  llvm::DenseSet<const llvm::Function*> workers_;
  llvm::DenseSet<const llvm::BasicBlock*> working_;
  llvm::DenseSet<const llvm::BasicBlock*> leading_;
};

/// Whether the run ends in `block`, whatever its terminator says.
bool endsRun(const llvm::BasicBlock& block);

}  // namespace secc::middle
