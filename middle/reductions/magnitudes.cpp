#include "middle/reductions/magnitudes.h"

#include <llvm/IR/PatternMatch.h>

#include "middle/reductions/loop_facts.h"
#include "support/ir/reals.h"

namespace secc::middle {

using llvm::ICmpInst;
using llvm::Instruction;
using llvm::Value;

bool isAbsoluteValue(const Instruction& choice) {
  using namespace llvm::PatternMatch;
  const auto isDifference = [](Value* result, Value* left, Value* right) {
    return match(result, m_NSWSub(m_Specific(left), m_Specific(right))) ||
           (result == left && match(right, m_Zero()));
  };
  const auto* test = llvm::isa<llvm::SelectInst>(choice)
                         ? llvm::dyn_cast<ICmpInst>(choice.getOperand(0))
                         : nullptr;
  if (test == nullptr || !test->isSigned()) return false;
  const bool isLess = ICmpInst::isLT(test->getPredicate()) || ICmpInst::isLE(test->getPredicate());
  Value* low = test->getOperand(isLess ? 0 : 1);
  Value* high = test->getOperand(isLess ? 1 : 0);
  return isDifference(choice.getOperand(1), high, low) &&
         isDifference(choice.getOperand(2), low, high);
}

bool isMagnitude(Value* value) {
  using namespace llvm::PatternMatch;
  llvm::SmallSetVector<Value*, 8> terms;
  terms.insert(value);
  for (size_t index = 0; index < terms.size(); ++index) {
    if (match(terms[index], m_CombineOr(m_NonNegative(), m_ZExt(m_Value())))) continue;
    auto* term = llvm::dyn_cast<Instruction>(terms[index]);
    if (term == nullptr) return false;
    const std::optional<ir::RealOperation> real = ir::realOperationOf(term);
    const bool isProduct =
        match(term, m_NSWMul(m_Value(), m_Value())) || real == ir::RealOperation::Multiply;
    if (isAbsoluteValue(*term) || (isProduct && term->getOperand(0) == term->getOperand(1)))
      continue;
    if (isMerge(term)) {
      terms.insert(armsOf(*term).begin(), armsOf(*term).end());
    } else if (llvm::isa<llvm::SExtInst>(term) || real == ir::RealOperation::FromInteger) {
      terms.insert(term->getOperand(0));
    } else if (match(term, m_NSWAdd(m_Value(), m_Value()))) {
      terms.insert(term->op_begin(), term->op_end());
    } else {
      return false;
    }
  }
  return true;
}

}  // namespace secc::middle
