#include "support/ir/open_loops.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include <optional>

#include "support/ir/intrinsics.h"

namespace secc::ir {
namespace {

using llvm::APInt;
using llvm::BasicBlock;
using llvm::ConstantRange;
using llvm::Value;
namespace match = llvm::PatternMatch;

/// These keep the time linear.
constexpr size_t kMostGuards = 8;
constexpr size_t kMostFinalGuards = 32;
constexpr size_t kMostCounters = 8;

constexpr unsigned kDeepestCondition = 4;

/// A value with the same signed number.
const Value* withoutSignExtension(const Value* value) {
  const auto* extension = llvm::dyn_cast<llvm::SExtInst>(value);
  return extension != nullptr ? extension->getOperand(0) : value;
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

OpenLoops::OpenLoops(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!function.isDeclaration()) add(function);
  }
}

OpenLoops::OpenLoops(llvm::Function& function) : isFinal_(true) {
  add(function);
}

void OpenLoops::add(llvm::Function& function) {
  const Shape& shape = *(shapes_[&function] = std::make_unique<Shape>(function));
  for (const llvm::Instruction& step : llvm::instructions(function)) {
    if (isFinal_ && intrinsicOf(&step) == Intrinsic::Fault)
      addGuards(step.getOperand(0), false, step);
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&step);
    if (branch == nullptr || branch->isUnconditional()) continue;
    for (const unsigned edge : {0U, 1U}) {
      const BasicBlock* target = branch->getSuccessor(edge);
      if (target->getSinglePredecessor() != nullptr)
        addGuards(branch->getCondition(), edge == 0, *target);
    }
  }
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

const llvm::Loop* OpenLoops::loopOf(const BasicBlock& block) const {
  return shapes_.find(block.getParent())->second->loops.getLoopFor(&block);
}

void OpenLoops::addGuards(const Value* condition, bool holds, const Value& start, unsigned depth) {
  const auto* step = llvm::dyn_cast<llvm::Instruction>(condition);
  if (step == nullptr || depth == kDeepestCondition) return;
  if (match::match(step, m_Xor(match::m_Value(), match::m_AllOnes())))
    return addGuards(step->getOperand(0), !holds, start, depth + 1);
  if (isFinal_ && step->getOpcode() == (holds ? llvm::Instruction::And : llvm::Instruction::Or)) {
    for (const Value* part : step->operands()) addGuards(part, holds, start, depth + 1);
  }
  const auto* test = llvm::dyn_cast<llvm::ICmpInst>(step);
  if (test == nullptr || !test->getOperand(0)->getType()->isIntegerTy()) return;
  const auto order = holds ? test->getPredicate() : test->getInversePredicate();
  for (const unsigned side : {0U, 1U}) {
    const Guard guard{test, side, side == 0 ? order : llvm::ICmpInst::getSwappedPredicate(order),
                      &start};
    const auto note = [&](const Value* value) {
      if (isGuardable(value, guard) &&
          guards_[value].size() < (isFinal_ ? kMostFinalGuards : kMostGuards))
        guards_[value].push_back(guard);
    };
    const Value* value = test->getOperand(side);
    note(value);
    if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(value))
      note(llvm::cast<llvm::CastInst>(value)->getOperand(0));
  }
}

bool OpenLoops::isGuardable(const Value* value, const Guard& guard) const {
  if (isFinal_) return !llvm::isa<llvm::Constant>(value);
  const auto* target = llvm::cast<BasicBlock>(guard.start);
  const llvm::Loop* loop = loopOf(*target->getSinglePredecessor());
  if (loop == nullptr || !loop->contains(target) ||
      !llvm::isa<llvm::PHINode, llvm::BinaryOperator>(value))
    return false;
  // Only values made from a `phi` of this loop count. Others could be hoisted above the test.
  const auto* made = llvm::cast<llvm::Instruction>(value);
  const auto* phi = llvm::dyn_cast<llvm::PHINode>(made->isBinaryOp() ? made->getOperand(0) : made);
  return phi != nullptr && loopOf(*made->getParent()) == loop && loopOf(*phi->getParent()) == loop;
}

bool OpenLoops::reaches(const Guard& guard, const llvm::Instruction& place) const {
  const llvm::DominatorTree& dominators = dominatorsOf(*place.getFunction());
  const auto* block = llvm::dyn_cast<BasicBlock>(guard.start);
  return block != nullptr ? dominators.dominates(block, place.getParent())
                          : dominators.dominates(guard.start, &place);
}

std::optional<bool> OpenLoops::repeatedOutcome(const llvm::ICmpInst& test, RangeOf rangeOf) const {
  if (!isFinal_) return std::nullopt;
  const Value* left = withoutSignExtension(test.getOperand(0));
  const Value* right = withoutSignExtension(test.getOperand(1));
  for (const Guard& guard : guards_.lookup(left)) {
    if (withoutSignExtension(guard.test->getOperand(guard.side)) != left ||
        withoutSignExtension(guard.test->getOperand(1 - guard.side)) != right ||
        !reaches(guard, test)) {
      continue;
    }
    // 0 <= a < b is the same order, signed or not.
    const bool isUnsignedToo = guard.predicate == llvm::ICmpInst::ICMP_SLT && test.isUnsigned() &&
                               rangeOf(test.getOperand(0)).isAllNonNegative();
    const auto known = isUnsignedToo ? llvm::ICmpInst::ICMP_ULT : guard.predicate;
    if (llvm::ICmpInst::isImpliedTrueByMatchingCmp(known, test.getPredicate())) return true;
    if (llvm::ICmpInst::isImpliedFalseByMatchingCmp(known, test.getPredicate())) return false;
  }
  return std::nullopt;
}

ConstantRange OpenLoops::allowedAt(const Value* value, ConstantRange known,
                                   const llvm::Instruction& place, RangeOf rangeOf,
                                   bool looksFurther) const {
  const auto guards = guards_.find(value);
  if (guards == guards_.end()) return known;
  const ConstantRange full = ConstantRange::getFull(known.getBitWidth());
  for (const Guard& guard : guards->second) {
    if (!reaches(guard, place)) continue;
    const Value* other = guard.test->getOperand(1 - guard.side);
    ConstantRange limit = rangeOf(other);
    if (isFinal_ && looksFurther) limit = allowedAt(other, limit, *guard.test, rangeOf, false);
    ConstantRange allowed = ConstantRange::makeAllowedICmpRegion(guard.predicate, limit);
    if (const Value* tested = guard.test->getOperand(guard.side); tested != value) {
      const auto extension = llvm::cast<llvm::CastInst>(tested)->getOpcode();
      allowed = allowed.intersectWith(full.castOp(extension, allowed.getBitWidth()))
                    .truncate(full.getBitWidth());
    }
    known = known.intersectWith(allowed);
  }
  return known;
}

double OpenLoops::iterationsOf(const llvm::Loop& loop, RangeOf rangeOf) const {
  double iterations = kMostIterations;
  for (const llvm::PHINode* phi : tested_.at(&loop)) {
    const auto [start, next, step] = *asCounter(*phi, loop);
    const llvm::Instruction& latch = loop.getLoopLatch()->back();
    const ConstantRange any = ConstantRange::getFull(step.getBitWidth());
    const ConstantRange goesOn =
        allowedAt(phi, any, latch, rangeOf)
            .intersectWith(allowedAt(next, any, latch, rangeOf).subtract(step));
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

}  // namespace secc::ir
