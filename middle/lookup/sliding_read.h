#pragma once

#include <vector>

#include "middle/analysis/private_access.h"
#include "middle/analysis/private_values.h"

namespace llvm {
class BasicBlock;
}  // namespace llvm

namespace secc::middle {

/// A load in a loop from an invariant row of private cells. Its index is an open part that moves
/// with the loop's counters, plus invariant parts, of which some are private.
struct SlidingRead {
  struct Term {
    llvm::Value* value;
    bool isNegated;
  };
  using Terms = llvm::SmallVector<Term, 2>;

  /// As an `i64`.
  static llvm::Value* sumOf(llvm::IRBuilderBase& builder, const Terms& terms);

  /// The most iterations of the loop, or null if that is not public.
  llvm::Value* countIterations(llvm::IRBuilderBase& builder) const;

  llvm::Instruction* load;
  PrivateAccess access;
  llvm::BasicBlock* preheader;
  Terms moving = {};
  Terms fixed = {};    ///< The invariant open terms.
  Terms hidden = {};   ///< The invariant private terms.
  bool wraps = false;  ///< The terms give the index only modulo 2^32.
  /// Unless the run has faulted, the index is no more than its open terms.
  bool looksBack = false;
  std::vector<llvm::Instruction*> stores = {};  ///< Those of the loop that may write the row.

  /// How far a counter goes, and by how much in each iteration.
  Terms span = {};
  int64_t step = 0;
};

std::vector<SlidingRead> findSlidingReads(llvm::Function& function,
                                          const PrivateValues& privateValues);

}  // namespace secc::middle
