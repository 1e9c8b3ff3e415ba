#pragma once

#include <vector>

#include "middle/analysis/private_access.h"

namespace secc::middle {

/// Writes loops and branches before one load, store or `Pick`, at its place in the source.
class ScanBuilder : public IRBuilder<> {
 public:
  using Values = SmallVector<Value*, 4>;
  using ValueAt = llvm::function_ref<Value*(Value* position)>;
  using ValueOf = llvm::function_ref<Value*(int64_t number)>;

  explicit ScanBuilder(Instruction& access) : IRBuilder(&access), access_(access) {}

  /// Runs `body` while the first of the values that it carries is below `end`. Gives their last.
  Values whileBelow(Value* end, const Values& initial,
                    llvm::function_ref<Values(const Values&)> body);

  /// Runs `body` for each position from `first` that is below `end`. It maps the values that the
  /// loop carries to the next ones. Gives their last.
  Values loop(Value* first, Value* end, Value* step, const Values& initial,
              llvm::function_ref<Values(Value* position, const Values& carried)> body);

  /// `ifTrue()` if the open `condition` holds, and else `ifFalse()`.
  Values branch(Value* condition, llvm::function_ref<Values()> ifTrue,
                llvm::function_ref<Values()> ifFalse);

  /// Adds `entry - known` to `old` if `condition` holds.
  Value* update(Value* condition, Value* entry, Value* old, Value* known);

  /// The entry at the last position below `count` that is reached.
  /// e[i] = e[0] + the sum over j >= 1 of (i >= j ? e[j] - e[j-1] : 0): n - 1 independent G calls.
  Value* scan(Value* count, ValueAt isReached, ValueAt entryAt);

  /// The same as straight code, for `count` entries. Equal neighbours need no test.
  Value* unrolledScan(int64_t count, ValueOf isReached, ValueOf entryAt);

  /// A load like the access, from `cell` in its place.
  Value* loadLike(const PrivateAccess& access, Value* cell);

 private:
  /// Moves the rest of the block into a new one, which it gives. The old one is left unfinished.
  BasicBlock* cut();
  BasicBlock* newBlock(BasicBlock* before);
  void resumeIn(BasicBlock* block);

  Instruction& access_;
};

/// The loads at private addresses, or the stores. The last comes first, so that each split of a
/// block moves few instructions.
std::vector<Instruction*> privateAccessesIn(Module& module, unsigned opcode);

}  // namespace secc::middle
