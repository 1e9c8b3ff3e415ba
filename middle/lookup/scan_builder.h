#pragma once

#include <llvm/IR/IRBuilder.h>

#include <vector>

#include "middle/analysis/private_access.h"

namespace secc::middle {

/// Writes loops and branches before one load, store or `Pick`, at its place in the source.
class ScanBuilder : public llvm::IRBuilder<> {
 public:
  using Values = llvm::SmallVector<llvm::Value*, 4>;
  using ValueAt = llvm::function_ref<llvm::Value*(llvm::Value* position)>;
  using ValueOf = llvm::function_ref<llvm::Value*(int64_t number)>;

  explicit ScanBuilder(llvm::Instruction& access) : IRBuilder(&access), access_(access) {}

  /// Runs `body` while the first of the values that it carries is below `end`. Gives their last.
  Values whileBelow(llvm::Value* end, const Values& initial,
                    llvm::function_ref<Values(const Values&)> body);

  /// Runs `body` for each position from `first` that is below `end`. It maps the values that the
  /// loop carries to the next ones. Gives their last.
  Values loop(llvm::Value* first, llvm::Value* end, llvm::Value* step, const Values& initial,
              llvm::function_ref<Values(llvm::Value* position, const Values& carried)> body);

  /// `ifTrue()` if the open `condition` holds, and else `ifFalse()`.
  Values branch(llvm::Value* condition, llvm::function_ref<Values()> ifTrue,
                llvm::function_ref<Values()> ifFalse);

  /// Adds `entry - known` to `old` if `condition` holds.
  llvm::Value* update(llvm::Value* condition, llvm::Value* entry, llvm::Value* old,
                      llvm::Value* known);

  /// The entry at the last position below `count` that is reached.
  /// e[i] = e[0] + the sum over j >= 1 of (i >= j ? e[j] - e[j-1] : 0): n - 1 independent G calls.
  llvm::Value* scan(llvm::Value* count, ValueAt isReached, ValueAt entryAt);

  /// The same as straight code, for `count` entries. Equal neighbours need no test.
  llvm::Value* unrolledScan(int64_t count, ValueOf isReached, ValueOf entryAt);

  /// A load like the access, from `cell` in its place.
  llvm::Value* loadLike(const PrivateAccess& access, llvm::Value* cell);

 private:
  /// Moves the rest of the block into a new one, which it gives. The old one is left unfinished.
  llvm::BasicBlock* cut();
  llvm::BasicBlock* newBlock(llvm::BasicBlock* before);
  void resumeIn(llvm::BasicBlock* block);

  llvm::Instruction& access_;
};

/// The loads at private addresses, or the stores. The last comes first, so that each split of a
/// block moves few instructions.
std::vector<llvm::Instruction*> privateAccessesIn(llvm::Module& module, unsigned opcode);

}  // namespace secc::middle
