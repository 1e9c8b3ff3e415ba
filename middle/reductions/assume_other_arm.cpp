#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

#include "middle/reductions/reductions.h"

namespace secc::middle {

void assumeOtherArm(Module& module) {
  using namespace llvm::PatternMatch;
  for (Function& function : definitionsIn(module)) {
    std::optional<llvm::DominatorTree> dominators;
    for (BasicBlock& block : function) {
      Value* choice = nullptr;
      Value* other = nullptr;
      BasicBlock* taken = nullptr;
      const auto orZero =
          m_CombineAnd(m_Value(choice), m_Select(m_Value(), m_Zero(), m_Value(other)));
      if (match(block.getTerminator(), m_Br(m_SpecificICmp(ICmpInst::ICMP_NE, orZero, m_Zero()),
                                            m_BasicBlock(taken), m_BasicBlock()))) {
        if (!dominators) dominators.emplace(function);
        llvm::replaceDominatedUsesWith(choice, other, *dominators,
                                       llvm::BasicBlockEdge(&block, taken));
      }
    }
  }
}

}  // namespace secc::middle
