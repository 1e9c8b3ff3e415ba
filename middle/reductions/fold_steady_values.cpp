#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>

#include "middle/analysis/private_access.h"
#include "middle/reductions/loop_facts.h"
#include "middle/reductions/reductions.h"

// In the predicated form, a pointer that private data chooses is an open base and count, a private
// index, and a private flag. It is null if the base is, or if the flag is set.
namespace secc::middle {
namespace {

/// The only value that can flow into `start` through choices, or null. The search stops at `merge`,
/// and at values that dominate its block.
Value* onlySourceOf(const LoopNest& nest, Value* start, const Instruction& merge) {
  constexpr size_t kMostValues = 64;
  llvm::SmallSetVector<Value*, 8> reached;
  reached.insert(start);
  Value* source = nullptr;
  for (size_t index = 0; index < reached.size(); ++index) {
    auto* step = dyn_cast<Instruction>(reached[index]);
    if (step == &merge && index != 0) continue;
    if (step == nullptr || !isMerge(step) || index >= kMostValues ||
        nest.dominators.properlyDominates(step->getParent(), merge.getParent())) {
      if (std::exchange(source, reached[index]) != nullptr) return nullptr;
    } else if (const auto* known = dyn_cast<ConstantInt>(step->getOperand(0));
               known != nullptr && isChoice(step)) {
      reached.insert(step->getOperand(known->isOne() ? 1 : 2));
    } else {
      reached.insert(armsOf(*step).begin(), armsOf(*step).end());
    }
  }
  return source;
}

/// The base of the pointer that `number` was made from for a comparison, or null.
Value* baseOf(Value* number) {
  using namespace llvm::PatternMatch;
  Value* inner = nullptr;
  while (match(number,
               m_CombineOr(m_NSWAdd(m_Value(inner), m_Value()), m_SExt(m_Trunc(m_Value(inner)))))) {
    number = inner;
  }
  return match(number, m_PtrToInt(m_Value(inner))) ? llvm::getUnderlyingObject(inner) : nullptr;
}

/// The flag that goes with `base`: a comparison takes the pointer as `flag ? 0 : number`.
PHINode* nullFlagOf(PHINode& base) {
  using namespace llvm::PatternMatch;
  for (PHINode& flag : base.getParent()->phis()) {
    for (User* user : flag.users()) {
      Value* number = nullptr;
      if (match(user, m_Select(m_Specific(&flag), m_Zero(), m_Value(number))) &&
          baseOf(number) == &base) {
        return &flag;
      }
    }
  }
  return nullptr;
}

/// Whether `part` is another open part of that pointer. Either a choice takes the two together, or
/// it is the count, without which a read goes to a scratch cell.
bool goesWith(PHINode& part, PHINode& base) {
  using namespace llvm::PatternMatch;
  return llvm::any_of(part.users(), [&](User* user) {
    if (match(user, m_SpecificICmp(ICmpInst::ICMP_EQ, m_Specific(&part), m_Zero()))) {
      return llvm::any_of(user->users(), [&](User* address) {
        const std::optional<PrivateAccess> access = PrivateAccess::at(address);
        return undiverted(address) != address &&
               llvm::getUnderlyingObject(access ? access->base : undiverted(address)) == &base;
      });
    }
    return isa<SelectInst>(user) && llvm::any_of(base.uses(), [&](const Use& arm) {
             User* choice = arm.getUser();
             return isa<SelectInst>(choice) && undiverted(choice) == choice &&
                    choice->getOperand(0) == user->getOperand(0) &&
                    user->getOperand(arm.getOperandNo()) == &part;
           });
  });
}

/// A pointer that starts as null, and then leads into one array, starts there with its flag set.
void startInArray(const LoopNest& nest, llvm::Loop* loop, PHINode& base) {
  PHINode* flag = base.getType()->isPointerTy() ? nullFlagOf(base) : nullptr;
  if (flag == nullptr) return;
  SmallVector<PHINode*> parts = {&base};
  for (PHINode& part : base.getParent()->phis()) {
    if (&part != &base && goesWith(part, base)) parts.push_back(&part);
  }
  const auto initialOf = [&](PHINode* phi) {
    return phi->getIncomingValueForBlock(loop->getLoopPreheader());
  };
  for (; !isa<llvm::ConstantPointerNull>(initialOf(parts.front())); loop = loop->getParentLoop()) {
    const auto moveOut = [&](PHINode*& phi) {
      phi = dyn_cast<PHINode>(initialOf(phi));
      return phi != nullptr && phi->getParent() == loop->getParentLoop()->getHeader();
    };
    if (loop->isOutermost() || !loop->getParentLoop()->isLoopSimplifyForm() || !moveOut(flag) ||
        !llvm::all_of(parts, moveOut)) {
      return;
    }
  }
  const LoopFacts facts(nest, *loop);
  BasicBlock* before = loop->getLoopPreheader();
  SmallVector<Value*> sources;
  for (PHINode* part : parts) {
    sources.push_back(onlySourceOf(nest, facts.nextOf(*part), *part));
    if (sources.back() == nullptr || !facts.isInvariant(sources.back())) return;
  }
  IRBuilder<> builder(before->getTerminator());
  ValueMap hoisted;
  for (const auto& [part, source] : llvm::zip(parts, sources)) {
    Value* steady = facts.recompute(source, builder, hoisted);
    if (steady != source) source->replaceAllUsesWith(steady);
    part->replaceAllUsesWith(steady);
  }
  flag->setIncomingValueForBlock(before, builder.getTrue());
}

Value* foldNullTest(ICmpInst& test) {
  using namespace llvm::PatternMatch;
  if (!test.isEquality() || !match(test.getOperand(1), m_Zero())) return nullptr;
  IRBuilder<> builder(&test);
  Value* number = test.getOperand(0);
  Value* isNull = builder.getFalse();
  if (match(number, m_Select(m_Value(), m_Zero(), m_Value()))) {
    isNull = cast<Instruction>(number)->getOperand(0);
    number = cast<Instruction>(number)->getOperand(2);
  }
  Value* base = baseOf(number);
  if (base == nullptr) return nullptr;
  if (!ir::isObject(base)) {
    if (number == test.getOperand(0)) return nullptr;
    isNull = builder.CreateLogicalOr(
        builder.CreateIsNull(builder.CreatePtrToInt(base, number->getType())), isNull);
  }
  return test.isTrueWhenEqual() ? isNull : builder.CreateNot(isNull);
}

bool foldSteady(const LoopNest& nest, Instruction& step) {
  if (step.use_empty()) return false;
  const bool mayBeSteady = isa<PHINode>(step) || (isChoice(&step) && step.getType()->isPointerTy());
  Value* same = mayBeSteady ? onlySourceOf(nest, &step, step) : nullptr;
  if (auto* test = dyn_cast<ICmpInst>(&step)) same = foldNullTest(*test);
  if (same != nullptr) step.replaceAllUsesWith(same);
  return same != nullptr;
}

}  // namespace

bool foldSteadyValues(Module& module) {
  bool hasChanged = false;
  for (Function& function : definitionsIn(module)) {
    const LoopNest nest(function);
    hasChanged |= !nest.loops.empty();
    for (llvm::Loop* loop : nest.outerFirst()) {
      for (PHINode& phi : loop->getHeader()->phis()) startInArray(nest, loop, phi);
    }
    // The base of a pointer comes first, and then its flag.
    for (int round = 0; round < 2; ++round) {
      const auto folds = [&](Instruction& step) { return foldSteady(nest, step); };
      if (llvm::count_if(llvm::instructions(function), folds) == 0) break;
      hasChanged = true;
    }
  }
  return hasChanged;
}

}  // namespace secc::middle
