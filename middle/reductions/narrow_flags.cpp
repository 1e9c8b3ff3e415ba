#include <llvm/ADT/SetVector.h>
#include <llvm/IR/PatternMatch.h>

#include "middle/reductions/reductions.h"
#include "middle/reductions/web.h"

namespace secc::middle {
namespace {

/// Whether no bit of `value` is set but the lowest `bits`.
bool fitsIn(Value* value, unsigned bits) {
  constexpr size_t kMostValues = 64;
  llvm::SmallSetVector<Value*, 8> reached;
  reached.insert(value);
  for (size_t index = 0; index < reached.size(); ++index) {
    const auto* constant = dyn_cast<ConstantInt>(reached[index]);
    if ((constant != nullptr ? constant->getValue().getActiveBits() : widthOf(reached[index])) <=
        bits) {
      continue;
    }
    auto* made = dyn_cast<Instruction>(reached[index]);
    if (made == nullptr || index == kMostValues) return false;
    if (isMerge(made)) {
      reached.insert(armsOf(*made).begin(), armsOf(*made).end());
    } else if (isa<llvm::ZExtInst, llvm::TruncInst>(made) || made->isBitwiseLogicOp() ||
               (bits == 1 && made->getOpcode() == Instruction::Mul)) {
      reached.insert(made->op_begin(), made->op_end());
    } else {
      return false;
    }
  }
  return true;
}

/// Whether the truth of the result depends only on the truth of the operands.
bool passesTruth(const Instruction& step) {
  const auto fits = [&](unsigned bits) {
    return llvm::all_of(step.operands(), [&](Value* operand) { return fitsIn(operand, bits); });
  };
  if (isa<llvm::ZExtInst, llvm::SExtInst>(step)) return true;
  if (isa<llvm::TruncInst>(step)) return fits(widthOf(&step));
  if (step.getOpcode() == Instruction::Or) return widthOf(&step) > 1;
  return (step.getOpcode() == Instruction::And || step.getOpcode() == Instruction::Mul) &&
         widthOf(&step) > 1 && fits(1);
}

ICmpInst* asZeroTest(User* user) {
  auto* test = dyn_cast<ICmpInst>(user);
  return test != nullptr && test->isEquality() &&
                 match(test->getOperand(1), llvm::PatternMatch::m_Zero())
             ? test
             : nullptr;
}

/// The zero tests of the web's nodes and of their extensions; nothing if they have other uses.
std::optional<std::vector<std::pair<ICmpInst*, Value*>>> zeroTestsOf(const Web& web) {
  std::vector<std::pair<ICmpInst*, Value*>> tests;
  for (const Web::Tuple& node : web.nodes) {
    auto users = llvm::to_vector(node.front()->users());
    while (!users.empty()) {
      User* user = users.pop_back_val();
      if (llvm::is_contained(web.nodes, Web::Tuple{user})) continue;
      if (isa<llvm::ZExtInst, llvm::SExtInst>(user)) {
        llvm::append_range(users, user->users());
      } else if (ICmpInst* test = asZeroTest(user)) {
        tests.emplace_back(test, node.front());
      } else {
        return std::nullopt;
      }
    }
  }
  return tests;
}

Value* isNonZero(IRBuilder<>& builder, Value* value) {
  using namespace llvm::PatternMatch;
  if (widthOf(value) == 1) return value;
  Value* left = nullptr;
  Value* right = nullptr;
  return match(value, m_Xor(m_Value(left), m_Value(right))) ? builder.CreateICmpNE(left, right)
                                                            : builder.CreateIsNotNull(value);
}

void narrow(const LoopFacts& facts, const PrivateValues& privateValues, PHINode& phi) {
  const Web web(facts, privateValues, {&phi}, passesTruth);
  if (!web.isSmall()) return;
  const ValueSet later = facts.dependents(&phi, false);
  const auto isBit = [](const Web::Leaf& leaf) {
    Value* value = leaf.values.front();
    return widthOf(value) == 1 || (isa<Constant>(value) && fitsIn(value, 1));
  };
  const auto isOr = [](const Web::Tuple& node) {
    return cast<Instruction>(node.front())->getOpcode() == Instruction::Or;
  };
  const auto waits = [&](const Web::Leaf& leaf) { return later.contains(leaf.values.front()); };
  const auto tests = zeroTestsOf(web);
  const bool holdsBit = llvm::all_of(web.leaves, isBit) && fitsIn(&phi, 1);
  if (!holdsBit && (!tests || !web.isCarried() || llvm::none_of(web.nodes, isOr) ||
                    llvm::any_of(web.leaves, waits)))
    return;

  Web::Images images;
  for (const Web::Leaf& leaf : web.leaves) {
    IRBuilder<> builder(web.placeOf(leaf));
    images[leaf.values] = isNonZero(builder, leaf.values.front());
  }
  web.carry(images);
  if (tests) {
    for (const auto& [test, node] : *tests) {
      Value* isSet = images.at({node});
      test->replaceAllUsesWith(test->isTrueWhenEqual() ? IRBuilder<>(test).CreateNot(isSet)
                                                       : isSet);
    }
    return;
  }
  for (const Web::Tuple& node : web.nodes) {
    auto& wide = *cast<Instruction>(node.front());
    if (widthOf(&wide) == 1) continue;
    IRBuilder<> builder(&**wide.getInsertionPointAfterDef());
    Value* isSet = images.at(node);
    for (User* user : wide.users()) {
      if (ICmpInst* test = asZeroTest(user))
        test->replaceAllUsesWith(test->isTrueWhenEqual() ? builder.CreateNot(isSet) : isSet);
    }
    wide.replaceAllUsesWith(builder.CreateZExt(isSet, wide.getType()));
  }
}

}  // namespace

bool narrowFlags(Module& module) {
  return forEachLoop(module, [&](LoopNest& nest, llvm::Loop& loop, const auto& privateValues) {
    const LoopFacts facts(nest, loop);
    for (PHINode& phi : loop.getHeader()->phis()) {
      if (widthOf(&phi) > 1 && !phi.use_empty()) narrow(facts, privateValues, phi);
    }
  });
}

}  // namespace secc::middle
