#include "middle/reals/range_watch.h"

#include <llvm/IR/Instruction.h>

#include <utility>

#include "middle/marks.h"

namespace secc::middle {

void RangeWatch::noteResult(const llvm::Instruction& operation, bool relies, bool mayExceed,
                            bool isProduct) {
  facts_[&operation] = {{}, isProduct};
  for (const llvm::Value* operand : operation.operand_values()) {
    if (!relies) noteFlow(operand, &operation);
  }
  const std::vector<Origin> origins = originsOf(operation);
  if (!mayExceed || origins.empty()) return;
  std::set<unsigned>& suspects = facts_[&operation].suspects;
  suspects.clear();
  for (const Origin& origin : origins) suspects.insert(origin.number);
}

bool RangeWatch::noteFlow(const llvm::Value* from, const llvm::Value* to) {
  Facts source = facts_.lookup(from);
  Facts& target = facts_[to];
  const size_t before = target.suspects.size() + (target.isProduct ? 1 : 0);
  target.suspects.merge(source.suspects);
  target.isProduct |= source.isProduct;
  return target.suspects.size() + (target.isProduct ? 1 : 0) != before;
}

// At the use if the source has it, since a sum is then checked once, however long it is.
void RangeWatch::requireInRange(const llvm::Use& use) {
  std::set<unsigned> suspects = facts_.lookup(use).suspects;
  if (suspects.empty()) return;
  const std::vector<Origin> origins = originsOf(*llvm::cast<llvm::Instruction>(use.getUser()));
  if (origins.empty()) checks_.results.merge(suspects);
  for (const Origin& origin : origins) checks_.operands.insert({origin.number, use.getOperandNo()});
}

void RangeWatch::requireResultInRange(const llvm::Instruction& operation) {
  for (const Origin& origin : originsOf(operation)) checks_.results.insert(origin.number);
}

OverflowChecks RangeWatch::takeChecks() {
  return std::exchange(checks_, {});
}

}  // namespace secc::middle
