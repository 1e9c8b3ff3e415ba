#include "middle/lookup/sliding_read.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/PatternMatch.h>

#include "middle/analysis/carriers.h"
#include "middle/marks.h"
#include "middle/reductions/invariants.h"
#include "middle/specialise/addresses.h"
#include "support/ir/intrinsics.h"
#include "support/ir/ranges.h"

namespace secc::middle {
namespace {

using llvm::APInt;
using llvm::ConstantRange;
using llvm::Instruction;
using llvm::Value;

constexpr unsigned kNarrowestIndex = 32;
constexpr unsigned kDeepestEvaluation = 12;

/// For `(int)x % count`, x: the row is rotated, so its index matters only modulo its length.
Value* dividendOf(Value* index, Value* count) {
  using namespace llvm::PatternMatch;
  Value* dividend = nullptr;
  uint64_t length = 0;
  const bool isCyclic = match(count, m_ConstantInt(length)) &&
                        match(index, m_SExt(m_SRem(m_Value(dividend), m_SpecificInt(length))));
  return isCyclic ? dividend : index;
}

/// Finds the sliding reads that are in one loop, and in no loop inside it.
class ReadFinder {
 public:
  ReadFinder(const LoopNest& nest, llvm::Loop& loop, const PrivateValues& privateValues)
      : facts_(nest, loop), invariants_(facts_), privateValues_(privateValues) {
    for (llvm::PHINode& phi : loop.getHeader()->phis()) {
      if (const auto counter = ir::asCounter(phi, loop); counter && !privateValues.contains(&phi)) {
        steps_[&phi] = counter->step.getSExtValue();
        counters_.insert(&phi);
      }
    }
  }

  std::optional<SlidingRead> examine(Instruction& load, const PrivateAccess& access) {
    const auto& [index, count, stride] = access.dimensions.front();
    SlidingRead read{&load, access, facts_.loop.getLoopPreheader()};
    Value* isOutside = access.diversion != nullptr ? access.diversion->getCondition() : count;
    const auto isInvariant = [&](const Value* value) { return invariants_.contains(value); };
    Value* sum = dividendOf(index, count);
    if (access.dimensions.size() != 1 || !privateValues_.findsPrivateCell(load) ||
        !llvm::all_of(std::array{access.base, count, stride, isOutside}, isInvariant) ||
        facts_.callsTouch(regionOf(load)) || invariants_.mayClear(load.getOperand(0)) ||
        !addTerms(sum, false, read) || read.moving.empty() || !findStores(read) ||
        (sum != index && (read.wraps || read.looksBack))) {
      return std::nullopt;
    }
    findSpan(read);
    return read;
  }

 private:
  /// Gives false if `value` is no sum of such terms.
  bool addTerms(Value* value, bool isNegated, SlidingRead& read) const {
    const bool isPrivate = privateValues_.contains(value);
    if (widthOf(value) < kNarrowestIndex) return false;
    if (invariants_.contains(value)) {
      (isPrivate ? read.hidden : read.fixed).push_back({value, isNegated});
      return true;
    }
    if (!isPrivate) {
      read.moving.push_back({value, isNegated});
      return facts_.isInvariant(value, counters_);
    }
    auto& step = *llvm::cast<Instruction>(value);
    if (step.isCast() || ir::intrinsicOf(&step) == ir::Intrinsic::InRange) {
      read.wraps |= llvm::isa<llvm::TruncInst, llvm::ZExtInst>(step);
      return addTerms(step.getOperand(0), isNegated, read);
    }
    if (!llvm::isa<llvm::AddOperator, llvm::SubOperator>(step) ||
        read.moving.size() + read.fixed.size() + read.hidden.size() > kDeepestEvaluation) {
      return false;
    }
    read.wraps |= widthOf(&step) < 64 && !step.hasNoSignedWrap();
    return addTerms(step.getOperand(0), isNegated, read) &&
           addTerms(step.getOperand(1), isNegated != llvm::isa<llvm::SubOperator>(step), read);
  }

  /// Gives false if the stores would spoil the rotated copy at once.
  bool findStores(SlidingRead& read) {
    Addresses addresses;
    const Address row = addresses.of(read.access.base);
    bool writesRow = false;
    for (llvm::BasicBlock* block : facts_.loop.blocks()) {
      for (Instruction& store : *block) {
        if (!llvm::isa<llvm::StoreInst>(store) || regionOf(store) != regionOf(*read.load)) continue;
        Value* address = undiverted(store.getOperand(1));
        const Value* object = addresses.of(address).object;
        if (object != nullptr && row.object != nullptr && object != row.object) continue;
        if (PrivateAccess::of(store)) return false;
        read.stores.push_back(&store);
        const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(address);
        writesRow |= element != nullptr && element->getPointerOperand() == read.access.base;
      }
    }
    // A table that is updated in place from its end, as in `t[w] = max(t[w], t[w - k] + v)`.
    read.looksBack = writesRow && read.moving.size() == 1 && !read.moving.front().isNegated &&
                     steps_.lookup(unextended(read.moving.front().value)) < 0 && subtracts(read);
    return !writesRow || read.looksBack;
  }

  /// Whether the private part of the index is -k, where a negative k faults in the first iteration.
  bool subtracts(const SlidingRead& read) const {
    if (read.hidden.size() != 1 || !read.hidden.front().isNegated) return false;
    const Value* amount = read.hidden.front().value;
    while (llvm::isa<llvm::SExtInst>(amount))
      amount = llvm::cast<Instruction>(amount)->getOperand(0);
    if (llvm::isa<llvm::ZExtInst>(amount))
      return widthOf(unextended(amount)) < kNarrowestIndex || !read.wraps;
    if (read.wraps && widthOf(amount) > kNarrowestIndex) return false;
    const llvm::DominatorTree& dominators = facts_.nest.dominators;
    if (!dominators.dominates(read.load->getParent(), facts_.loop.getLoopLatch())) return false;
    return llvm::any_of(*read.load->getParent(), [&](const Instruction& fault) {
      return ir::intrinsicOf(&fault) == ir::Intrinsic::PrivateFault &&
             atFirst(fault.getOperand(0), amount, 0) == ConstantRange(APInt(1, 1));
    });
  }

  /// The range of `value` in the first iteration, if `amount` is negative.
  ConstantRange atFirst(const Value* value, const Value* amount, unsigned depth) const {
    const unsigned width = widthOf(value);
    if (value == amount) return {APInt::getSignedMinValue(width), APInt(width, 0)};
    if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value))
      return constant->getValue();
    const auto* step = llvm::dyn_cast<Instruction>(value);
    const auto* phi = llvm::dyn_cast<llvm::PHINode>(value);
    if (phi != nullptr && phi->getParent() == facts_.loop.getHeader())
      return atFirst(facts_.initialOf(*phi), amount, depth);
    if (step == nullptr || depth == kDeepestEvaluation || !isPure(*step) ||
        widthOf(step->getOperand(0)) == 0)
      return ConstantRange::getFull(width);
    const auto operand = [&](unsigned index) {
      return atFirst(step->getOperand(index), amount, depth + 1);
    };
    if (isChoice(step)) {
      const ConstantRange condition = operand(0);
      if (condition.isSingleElement()) return operand(condition.getLower().isOne() ? 1 : 2);
    } else if (llvm::isa<llvm::SubOperator>(step) && step->hasNoSignedWrap()) {
      return operand(0).ssub_sat(operand(1));  // An overflow is unbounded, or a fault.
    } else if (llvm::isa<llvm::AddOperator>(step) || step->isBitwiseLogicOp() ||
               llvm::isa<llvm::CastInst, llvm::ICmpInst>(step)) {
      return ir::Ranges::ofOperation(
          *step, [&](const Value* each) { return atFirst(each, amount, depth + 1); }, true);
    }
    return ConstantRange::getFull(width);
  }

  /// From a test of a counter before the read. A branch on the host's own limit would steer.
  void findSpan(SlidingRead& read) const {
    for (const auto& [condition, holds] : facts_.nest.testsBefore(*read.load->getParent())) {
      const auto* test = llvm::dyn_cast<llvm::ICmpInst>(condition);
      if (test == nullptr || !facts_.loop.isLoopExiting(test->getParent())) continue;
      const Value* counter = unextended(test->getOperand(0));
      if (steps_.lookup(counter) == 0) continue;
      Value* first = facts_.initialOf(*llvm::cast<llvm::PHINode>(counter));
      if (!ir::followsFromLengths(first) || !ir::followsFromLengths(test->getOperand(1))) continue;
      read.step = steps_.lookup(counter);
      read.span = {{test->getOperand(1), read.step < 0}, {first, read.step > 0}};
    }
  }

  const LoopFacts facts_;
  const Invariants invariants_;
  const PrivateValues& privateValues_;
  ValueSet counters_;
  llvm::DenseMap<const Value*, int64_t> steps_;
};

}  // namespace

Value* SlidingRead::sumOf(llvm::IRBuilderBase& builder, const Terms& terms) {
  Value* sum = builder.getInt64(0);
  for (const auto& [value, isNegated] : terms) {
    Value* term = builder.CreateSExtOrTrunc(value, sum->getType());
    sum = isNegated ? builder.CreateSub(sum, term) : builder.CreateAdd(sum, term);
  }
  return sum;
}

Value* SlidingRead::countIterations(llvm::IRBuilderBase& builder) const {
  if (span.empty()) return nullptr;
  return builder.CreateSDiv(sumOf(builder, span), builder.getInt64(std::abs(step)));
}

std::vector<SlidingRead> findSlidingReads(llvm::Function& function,
                                          const PrivateValues& privateValues) {
  const LoopNest nest(function);
  std::vector<SlidingRead> reads;
  for (llvm::Loop* loop : nest.outerFirst()) {
    std::optional<ReadFinder> finder;
    for (llvm::BasicBlock* block : loop->blocks()) {
      if (nest.loops.getLoopFor(block) != loop) continue;
      for (Instruction& load : *block) {
        const std::optional<PrivateAccess> access = PrivateAccess::of(load);
        if (!access || access->enabled != nullptr) continue;
        if (!finder) finder.emplace(nest, *loop, privateValues);
        if (auto read = finder->examine(load, *access)) reads.push_back(std::move(*read));
      }
    }
  }
  return reads;
}

}  // namespace secc::middle
