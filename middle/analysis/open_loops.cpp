#include "middle/analysis/open_loops.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include <optional>

namespace secc::middle {
namespace {

using llvm::APInt;
using llvm::BasicBlock;
using llvm::ConstantRange;
using llvm::Value;
namespace match = llvm::PatternMatch;

/// These keep the time linear.
constexpr size_t kMostGuards = 8;
constexpr size_t kMostCounters = 8;

struct Counter {
  const Value* start;
  const Value* next;
  APInt step;
};

std::optional<Counter> asCounter(const llvm::PHINode& phi, const llvm::Loop& loop) {
  BasicBlock* before = nullptr;
  BasicBlock* latch = nullptr;
  if (phi.getParent() != loop.getHeader() || !loop.getIncomingAndBackEdge(before, latch))
    return std::nullopt;
  Value* next = phi.getIncomingValueForBlock(latch);
  const APInt* step = nullptr;
  const bool rises = match::match(next, m_c_Add(match::m_Specific(&phi), match::m_APInt(step)));
  if (!rises && !match::match(next, m_Sub(match::m_Specific(&phi), match::m_APInt(step))))
    return std::nullopt;
  if (step->isZero()) return std::nullopt;
  return Counter{phi.getIncomingValueForBlock(before), next, rises ? *step : -*step};
}

/// How many consecutive values a counter can take inside `allowed`, unless its step can skip the
/// gap.
double valuesInside(const ConstantRange& allowed, const ConstantRange& start, const APInt& step) {
  const ConstantRange first = start.intersectWith(allowed);
  if (first.isEmptySet()) return 0;
  if (allowed.isFullSet() || (allowed.getLower() - allowed.getUpper()).ult(step.abs()))
    return kMostIterations;
  const APInt last = allowed.getUpper() - 1;
  const ConstantRange distance =
      step.isNegative() ? first.sub(allowed.getLower()) : ConstantRange(last).sub(first);
  const APInt farthest = llvm::APIntOps::umin(distance.getUnsignedMax(), last - allowed.getLower());
  return static_cast<double>(farthest.udiv(step.abs()).getLimitedValue()) + 1;
}

}  // namespace

struct OpenLoops::Shape {
  explicit Shape(llvm::Function& function) : dominators(function), loops(dominators) {}

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
};

OpenLoops::OpenLoops(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    const Shape& shape = *(shapes_[&function] = std::make_unique<Shape>(function));
    for (const BasicBlock& block : function) addGuards(block);
    for (const llvm::Loop* loop : shape.loops.getLoopsInPreorder()) {
      auto& tested = tested_[loop];
      for (const llvm::PHINode& phi : loop->getHeader()->phis()) {
        const std::optional<Counter> counter = asCounter(phi, *loop);
        if (counter && tested.size() < kMostCounters &&
            (guards_.contains(&phi) || guards_.contains(counter->next))) {
          tested.push_back(&phi);
        }
      }
    }
  }
}

OpenLoops::~OpenLoops() = default;

const llvm::Loop* OpenLoops::loopOf(const BasicBlock& block) const {
  return shapes_.find(block.getParent())->second->loops.getLoopFor(&block);
}

void OpenLoops::addGuards(const BasicBlock& block) {
  const llvm::Loop* loop = loopOf(block);
  const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator());
  if (loop == nullptr || branch == nullptr || branch->isUnconditional()) return;
  Value* condition = branch->getCondition();
  const bool isNegated = match::match(branch->getCondition(), m_Not(match::m_Value(condition)));
  const auto* test = llvm::dyn_cast<llvm::ICmpInst>(isNegated ? condition : branch->getCondition());
  if (test == nullptr || !test->getOperand(0)->getType()->isIntegerTy()) return;

  const auto add = [&](const Value* value, const Guard& guard) {
    const auto* made = llvm::dyn_cast<llvm::Instruction>(value);
    if (made == nullptr || !llvm::isa<llvm::PHINode, llvm::BinaryOperator>(made)) return;
    // Only values made from a `phi` of this loop count. Others could be hoisted above the test.
    const Value* phi = llvm::isa<llvm::PHINode>(made) ? made : made->getOperand(0);
    if (!llvm::isa<llvm::PHINode>(phi) || loopOf(*made->getParent()) != loop ||
        loopOf(*llvm::cast<llvm::PHINode>(phi)->getParent()) != loop) {
      return;
    }
    if (auto& guards = guards_[value]; guards.size() < kMostGuards) guards.push_back(guard);
  };
  for (const unsigned edge : {0U, 1U}) {
    const BasicBlock* target = branch->getSuccessor(edge);
    if (target->getSinglePredecessor() == nullptr || !loop->contains(target)) continue;
    const auto holds =
        (edge == 0) != isNegated ? test->getPredicate() : test->getInversePredicate();
    for (const unsigned side : {0U, 1U}) {
      const Value* value = test->getOperand(side);
      if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(value))
        value = llvm::cast<llvm::CastInst>(value)->getOperand(0);
      add(value,
          {test, side, side == 0 ? holds : llvm::ICmpInst::getSwappedPredicate(holds), target});
    }
  }
}

ConstantRange OpenLoops::allowedAt(const Value* value, const BasicBlock& block,
                                   RangeOf rangeOf) const {
  const unsigned width = value->getType()->getIntegerBitWidth();
  const auto guards = guards_.find(value);
  if (guards == guards_.end()) return ConstantRange::getFull(width);
  const ConstantRange full = ConstantRange::getFull(width);
  const llvm::DominatorTree& dominators = shapes_.find(block.getParent())->second->dominators;
  ConstantRange result = full;
  for (const Guard& guard : guards->second) {
    if (!dominators.dominates(guard.block, &block)) continue;
    ConstantRange allowed = ConstantRange::makeAllowedICmpRegion(
        guard.predicate, rangeOf(guard.test->getOperand(1 - guard.side)));
    if (const Value* tested = guard.test->getOperand(guard.side); tested != value) {
      const auto extension = llvm::cast<llvm::CastInst>(tested)->getOpcode();
      allowed =
          allowed.intersectWith(full.castOp(extension, allowed.getBitWidth())).truncate(width);
    }
    result = result.intersectWith(allowed);
  }
  return result;
}

double OpenLoops::iterationsOf(const llvm::Loop& loop, RangeOf rangeOf) const {
  double iterations = kMostIterations;
  for (const llvm::PHINode* phi : tested_.at(&loop)) {
    const auto [start, next, step] = *asCounter(*phi, loop);
    const BasicBlock& latch = *loop.getLoopLatch();
    const ConstantRange goesOn = allowedAt(phi, latch, rangeOf)
                                     .intersectWith(allowedAt(next, latch, rangeOf).subtract(step));
    iterations = std::min(iterations, valuesInside(goesOn, rangeOf(start), step) + 1);
  }
  return iterations;
}

ConstantRange OpenLoops::ofCounter(const llvm::PHINode& phi, RangeOf rangeOf) const {
  const unsigned width = phi.getType()->getIntegerBitWidth();
  const llvm::Loop* loop = loopOf(*phi.getParent());
  const std::optional<Counter> counter = loop != nullptr ? asCounter(phi, *loop) : std::nullopt;
  if (!counter) return ConstantRange::getFull(width);
  const auto iterations = static_cast<uint64_t>(iterationsOf(*loop, rangeOf));
  if (!llvm::isUIntN(width, iterations)) return ConstantRange::getFull(width);
  const ConstantRange steps(APInt(width, 0), APInt(width, iterations));
  const ConstantRange way = steps.multiply(counter->step.abs());
  const ConstantRange start = rangeOf(counter->start);
  return counter->step.isNegative() ? start.sub(way) : start.add(way);
}

}  // namespace secc::middle
