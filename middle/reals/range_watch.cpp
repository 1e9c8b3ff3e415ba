#include "middle/reals/range_watch.h"

#include <utility>

#include "middle/marks.h"

namespace secc::middle {

void RangeWatch::noteResult(const Instruction& operation, bool relies, bool mayExceed,
                            bool isProduct) {
  facts_[&operation] = {isProduct};
  for (const Value* operand : operation.operand_values()) {
    if (!relies) noteFlow(operand, &operation);
  }
  if (mayExceed && !originsOf(operation).empty())
    facts_[&operation] = {facts_[&operation].isProduct, true};
}

bool RangeWatch::noteFlow(const Value* from, const Value* to) {
  const bool isProduct = facts_[from].isProduct;
  const bool isSuspect = facts_[from].isSuspect;
  Facts& target = facts_[to];
  const bool isNews = (isProduct && !target.isProduct) || (isSuspect && !target.isSuspect);
  target.isProduct |= isProduct;
  target.isSuspect |= isSuspect;
  if (isSuspect) target.sources.insert(from);
  return isNews;
}

// At the use if the source has it, since a sum is then checked once, however long it is.
void RangeWatch::requireInRange(const Use& use) {
  if (!facts_[use].isSuspect) return;
  const std::vector<Origin> origins = originsOf(*cast<Instruction>(use.getUser()));
  if (origins.empty()) required_.insert(use);
  for (const Origin& origin : origins) checks_.operands.insert({origin.number, use.getOperandNo()});
}

void RangeWatch::requireResultInRange(const Instruction& operation) {
  for (const Origin& origin : originsOf(operation)) checks_.results.insert(origin.number);
}

OverflowChecks RangeWatch::takeChecks() {
  for (size_t index = 0; index < required_.size(); ++index) {
    const auto& sources = facts_[required_[index]].sources;
    if (sources.empty()) requireResultInRange(*cast<Instruction>(required_[index]));
    required_.insert(sources.begin(), sources.end());
  }
  required_.clear();
  return std::exchange(checks_, {});
}

}  // namespace secc::middle
