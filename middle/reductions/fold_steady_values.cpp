#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "middle/analysis/carriers.h"
#include "middle/reductions/loop_facts.h"
#include "middle/reductions/reductions.h"
#include "support/ir/intrinsics.h"

// In the linear form, a pointer that private data chooses is an open base and count, a private
// index, and a private flag. It is null if the base is, or if the flag is set.
namespace secc::middle {
namespace {

using llvm::ICmpInst;
using llvm::Instruction;
using llvm::PHINode;
using llvm::Value;

/// The one value that all the choices behind `start` begin with, `phi` apart; or null.
Value* onlySourceOf(Value* start, PHINode* phi = nullptr) {
  constexpr size_t kMostValues = 64;
  llvm::SmallSetVector<Value*, 8> reached;
  reached.insert(start);
  Value* source = nullptr;
  for (size_t index = 0; index < reached.size(); ++index) {
    if (reached[index] == phi) continue;
    auto* merge = llvm::dyn_cast<Instruction>(reached[index]);
    if (merge == nullptr || !isMerge(merge) || index >= kMostValues) {
      if (std::exchange(source, reached[index]) != nullptr) return nullptr;
    } else if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(merge->getOperand(0));
               known != nullptr && isChoice(merge)) {
      reached.insert(merge->getOperand(known->isOne() ? 1 : 2));
    } else {
      reached.insert(armsOf(*merge).begin(), armsOf(*merge).end());
    }
  }
  return source;
}

/// The flag of the pointer whose base is `base`: a choice first makes it `base == 0 || flag`.
PHINode* nullFlagOf(PHINode& base) {
  using namespace llvm::PatternMatch;
  const auto isNull = m_SpecificICmp(ICmpInst::ICMP_EQ, m_PtrToInt(m_Specific(&base)), m_Zero());
  for (PHINode& flag : base.getParent()->phis()) {
    for (llvm::User* user : flag.users()) {
      if (widthOf(&flag) == 1 && match(user, m_Select(isNull, m_One(), m_Specific(&flag))))
        return &flag;
    }
  }
  return nullptr;
}

/// The open parts of that pointer, the base first. Each choice takes them together.
llvm::SmallSetVector<PHINode*, 4> openPartsOf(PHINode& base) {
  llvm::SmallSetVector<PHINode*, 4> parts;
  parts.insert(&base);
  for (const llvm::Use& arm : base.uses()) {
    if (!llvm::isa<llvm::SelectInst>(arm.getUser())) continue;
    Value* test = arm.getUser()->getOperand(0);
    if (undiverted(arm.getUser()) != arm.getUser() || llvm::isa<llvm::Constant>(test)) continue;
    for (llvm::User* choice : test->users()) {
      auto* part = llvm::isa<llvm::SelectInst>(choice)
                       ? llvm::dyn_cast<PHINode>(choice->getOperand(arm.getOperandNo()))
                       : nullptr;
      if (part != nullptr && part->getParent() == base.getParent()) parts.insert(part);
    }
  }
  return parts;
}

/// A pointer that starts as null, and then leads into one array, starts there with its flag set.
void startInArray(const LoopNest& nest, llvm::Loop* loop, PHINode& base) {
  PHINode* flag = base.getType()->isPointerTy() ? nullFlagOf(base) : nullptr;
  if (flag == nullptr) return;
  auto parts = openPartsOf(base).takeVector();
  if (parts.size() < 2) return;
  const auto initialOf = [&](PHINode* phi) {
    return phi->getIncomingValueForBlock(loop->getLoopPreheader());
  };
  for (; !llvm::isa<llvm::ConstantPointerNull>(initialOf(parts.front()));
       loop = loop->getParentLoop()) {
    const auto moveOut = [&](PHINode*& phi) {
      phi = llvm::dyn_cast<PHINode>(initialOf(phi));
      return phi != nullptr && phi->getParent() == loop->getParentLoop()->getHeader();
    };
    if (loop->isOutermost() || !loop->getParentLoop()->isLoopSimplifyForm() || !moveOut(flag) ||
        !llvm::all_of(parts, moveOut)) {
      return;
    }
  }
  const LoopFacts facts(nest, *loop);
  llvm::BasicBlock* before = loop->getLoopPreheader();
  llvm::SmallVector<Value*> sources;
  for (PHINode* part : parts) {
    sources.push_back(onlySourceOf(facts.nextOf(*part), part));
    if (sources.back() == nullptr || !facts.isInvariant(sources.back())) return;
  }
  llvm::IRBuilder<> builder(before->getTerminator());
  ValueMap hoisted;
  for (const auto& [part, source] : llvm::zip(parts, sources)) {
    Value* steady = facts.recompute(source, builder, hoisted);
    if (steady != source) source->replaceAllUsesWith(steady);
    part->replaceAllUsesWith(steady);
  }
  flag->setIncomingValueForBlock(before, builder.getTrue());
}

/// Whether `number` is the address of an element of some variable or input, and so is not 0.
bool isAddressInObject(Value* number) {
  using namespace llvm::PatternMatch;
  Value* inner = nullptr;
  while (match(number,
               m_CombineOr(m_NSWAdd(m_Value(inner), m_Value()), m_SExt(m_Trunc(m_Value(inner)))))) {
    number = inner;
  }
  return match(number, m_PtrToInt(m_Value(inner))) &&
         ir::isObject(llvm::getUnderlyingObject(inner));
}

Value* foldNullTest(ICmpInst& test) {
  using namespace llvm::PatternMatch;
  if (!test.isEquality() || !match(test.getOperand(1), m_Zero())) return nullptr;
  llvm::IRBuilder<> builder(&test);
  Value* number = test.getOperand(0);
  Value* isNull = builder.getFalse();
  if (match(number, m_Select(m_Value(), m_Zero(), m_Value()))) {
    isNull = llvm::cast<Instruction>(number)->getOperand(0);
    number = llvm::cast<Instruction>(number)->getOperand(2);
  }
  if (!isAddressInObject(number)) return nullptr;
  return test.isTrueWhenEqual() ? isNull : builder.CreateNot(isNull);
}

bool foldSteady(Instruction& step) {
  if (step.use_empty()) return false;
  const bool mayBeSteady =
      llvm::isa<PHINode>(step) || (isChoice(&step) && step.getType()->isPointerTy());
  Value* same = mayBeSteady ? onlySourceOf(&step) : nullptr;
  if (auto* test = llvm::dyn_cast<ICmpInst>(&step)) same = foldNullTest(*test);
  if (same != nullptr) step.replaceAllUsesWith(same);
  return same != nullptr;
}

}  // namespace

void foldSteadyValues(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    const LoopNest nest(function);
    for (llvm::Loop* loop : nest.outerFirst()) {
      for (PHINode& phi : loop->getHeader()->phis()) startInArray(nest, loop, phi);
    }
    // The base of a pointer comes first, and then its flag.
    for (int round = 0; round < 2; ++round) {
      if (llvm::count_if(llvm::instructions(function), foldSteady) == 0) break;
    }
  }
}

}  // namespace secc::middle
