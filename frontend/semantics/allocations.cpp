#include "frontend/semantics/allocations.h"

#include <algorithm>

namespace secc::frontend {
namespace {

/// The first type whose `sizeof` is a term or a factor of `size`, if there is one.
const Type* measuredIn(const Expression& size) {
  if (const auto* constant = size.as<Constant>()) return constant->measured.get();
  const auto* operation = size.as<Arithmetic>();
  if (operation == nullptr) return nullptr;
  const Type* left = measuredIn(*operation->left);
  return left != nullptr ? left : measuredIn(*operation->right);
}

/// A variable stands for its initialiser, a few times over.
void collectTerms(const Expression& size, int variables, std::vector<const Expression*>& terms) {
  const auto* load = size.as<Load>();
  const auto* use = load != nullptr ? load->object->as<VariableUse>() : nullptr;
  const auto* sum = size.as<Arithmetic>();
  if (const auto* conversion = size.as<Conversion>()) {
    collectTerms(*conversion->operand, variables, terms);
  } else if (sum != nullptr && sum->op == Operator::Add) {
    collectTerms(*sum->left, variables, terms);
    collectTerms(*sum->right, variables, terms);
  } else if (use != nullptr && variables > 0 && use->variable->initializer &&
             use->variable->initializer->value != nullptr) {
    collectTerms(*use->variable->initializer->value, variables - 1, terms);
  } else {
    terms.push_back(&size);
  }
}

}  // namespace

bool isAllocation(const Expression& expression) {
  const auto* call = expression.as<BuiltinCall>();
  return call != nullptr && (call->builtin == Builtin::Malloc || call->builtin == Builtin::Calloc ||
                             call->builtin == Builtin::Realloc);
}

Type statedElement(const BuiltinCall& call, const Type& pointer) {
  const Type& resized = call.arguments.front()->type;
  for (const Type* type : {&pointer, &resized}) {
    if (type->isPointer() && type->element().isComplete())
      return type->element().innermost().unqualified();
  }
  return {};
}

Type guessedElement(const BuiltinCall& call) {
  for (const ExpressionPtr& argument : call.arguments) {
    if (const Type* measured = measuredIn(*argument)) return measured->innermost().unqualified();
  }
  return Type::charType();
}

Type storedElement(const BuiltinCall& call, const Type& element) {
  for (const auto& [asked, stored] : call.layouts) {
    if (asked.isStoredLike(element)) return stored;
  }
  return element;
}

bool asksForTail(const BuiltinCall& call, const Type& header) {
  return std::ranges::any_of(call.arguments, [&](const ExpressionPtr& size) {
    std::vector<const Expression*> terms;
    collectTerms(*size, 2, terms);
    size_t headers = 0;
    for (const Expression* term : terms) {
      const Type* measured = measuredIn(*term);
      if (measured != nullptr && measured->isStoredLike(header))
        headers += term->as<Constant>() != nullptr ? 1 : 2;
    }
    return terms.size() > 1 && headers == 1;
  });
}

}  // namespace secc::frontend
