#include "backend/assembler/evaluator.h"

#include <span>
#include <utility>

#include "backend/assembler/parameters.h"
#include "backend/assembler/sources.h"

namespace secc::assembler {

using runtime::Value;

void Evaluator::enter(Stage stage) {
  stage_ = stage;
  symbols_.resize(expansion_.symbolCount);
}

Value Evaluator::evaluate(Range terms, FrameId frame, const Value* next) {
  next_ = next;
  substitutedBefore_ = substitutedTerms_;
  tasks_.push_back({terms, frame});
  while (!tasks_.empty()) {
    const Task task = tasks_.back();
    if (task.terms.size() != 0) {
      ++tasks_.back().terms.begin;
      execute(expansion_.program.terms[task.terms.begin], task);
      continue;
    }
    tasks_.pop_back();
    if (task.defines != kNone) symbols_[task.defines].value = values_.back();
  }
  Value result = std::move(values_.back());
  values_.pop_back();
  return result;
}

void Evaluator::execute(const Term& term, const Task& task) {
  switch (term.kind) {
    case Term::Kind::Integer:
      return values_.push_back(modulus_.open(int64_t{term.operand}));
    case Term::Kind::Constant:
      return values_.push_back(expansion_.program.constants[term.operand]);
    case Term::Kind::Next:
      return pushNext(term, task);
    case Term::Kind::Name:
    case Term::Kind::Local:
      return pushSymbol(term, task.frame);
    case Term::Kind::Parameter:
      return pushArgument(term, task);
    default:
      return expansion_.at({term.position, task.frame}, [&] { applyOperator(term); });
  }
}

void Evaluator::pushNext(const Term& term, const Task& task) {
  if (next_ == nullptr || task.isInDefinition) {
    expansion_.fail({term.position, task.frame}, "`?` has a value only in a cell; use a label");
  }
  values_.push_back(*next_);
}

void Evaluator::pushSymbol(const Term& term, FrameId frame) {
  if (stage_ == Stage::Macros) failUnknown(term, frame);
  const SymbolId id = expansion_.symbolOf(term, frame);
  Symbol& symbol = symbols_[id];
  if (symbol.value) return values_.push_back(*symbol.value);
  if (symbol.kind != Symbol::Kind::Definition) failUnknown(term, frame);
  if (std::exchange(symbol.isStarted, true)) {
    expansion_.fail({term.position, frame},
                    expansion_.quoteName(term, frame) + " is defined in terms of itself");
  }
  const Range terms = expansion_.program.elements[symbol.element].terms;
  tasks_.push_back({{terms.begin + 1, terms.end}, symbol.frame, true, id});
}

void Evaluator::pushArgument(const Term& term, const Task& task) {
  const Range terms = expansion_.argument(term.operand, task.frame);
  substitutedTerms_ += terms.size();
  const Site site{term.position, task.frame};
  if (substitutedTerms_ - substitutedBefore_ > kMaxSubstitutedTerms) {
    expansion_.fail(site, pastLimit("the expanded expression", kMaxSubstitutedTerms, "terms"));
  }
  if (substitutedTerms_ > kMaxEvaluatedTerms) {
    expansion_.fail(site, pastLimit("the use of macro arguments", kMaxEvaluatedTerms, "terms"));
  }
  tasks_.push_back({terms, expansion_.frames[task.frame].parent, task.isInDefinition});
}

void Evaluator::applyOperator(const Term& term) {
  if (term.kind == Term::Kind::Function) {
    const Function& function = functions()[term.operand];
    Value result = function.apply(expansion_.parameters, std::span(values_).last(function.arity));
    values_.resize(values_.size() - function.arity);
    values_.push_back(std::move(result));
  } else if (term.kind == Term::Kind::Negate) {
    values_.back() = modulus_.negate(values_.back());
  } else {
    Value& left = values_[values_.size() - 2];
    left = term.kind == Term::Kind::Add ? modulus_.add(left, values_.back())
                                        : modulus_.subtract(left, values_.back());
    values_.pop_back();
  }
}

void Evaluator::failUnknown(const Term& term, FrameId frame) const {
  const char* reason = " is not defined";
  if (stage_ == Stage::Macros) {
    reason = " cannot be used here: a built-in macro takes only constants";
  } else if (stage_ == Stage::Sizes) {
    reason = " cannot size an array: only definitions and earlier size names can";
  } else if (stage_ == Stage::Addresses) {
    reason = " cannot set an address: only definitions, size names and earlier labels can";
  }
  expansion_.fail({term.position, frame}, expansion_.quoteName(term, frame) + reason);
}

}  // namespace secc::assembler
