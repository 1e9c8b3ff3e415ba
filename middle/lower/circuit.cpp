#include "middle/lower/circuit.h"

#include <algorithm>

#include "support/ir/big_numbers.h"

namespace secc::middle {
namespace {

using ir::Intrinsic;
using llvm::Value;

constexpr unsigned kConstantBits = 256;

unsigned trailingZeros(const mpz_class& number) {
  return static_cast<unsigned>(mpz_scan1(number.get_mpz_t(), 0));
}

}  // namespace

unsigned Circuit::indexOf(Value* value) {
  const auto [found, isNew] = indices_.try_emplace(value, atoms_.size());
  if (isNew) atoms_.push_back({value});
  return found->second;
}

Form Circuit::atomOf(Value* value) {
  return Form::ofAtom(indexOf(value));
}

const Circuit::Atom* Circuit::soleAtom(const Form& form) const {
  if (form.terms().size() != 1 || form.constant() != 0 || form.terms()[0].factor != 1)
    return nullptr;
  return &atoms_[form.terms()[0].atom];
}

bool Circuit::isOpen(const Form& form) const {
  return std::ranges::none_of(form.terms(), [&](const Form::Term& term) {
    return ir::isCipher(atoms_[term.atom].value->getType());
  });
}

Value* Circuit::call(Intrinsic intrinsic, std::initializer_list<Value*> arguments) {
  return ir::emit(emitter_.builder, intrinsic, ir::cipherType(emitter_.builder.getContext()),
                  arguments);
}

Value* Circuit::constant(const mpz_class& number) {
  return emitter_.builder.getInt(ir::toFixedWidth(number, kConstantBits));
}

Value* Circuit::scaled(Value* cipher, const mpz_class& factor) {
  return factor == 1 ? cipher : call(Intrinsic::CipherScale, {cipher, constant(factor)});
}

// Horner's rule over the factors' powers of two, so that n bits make an integer in 2n additions.
Value* Circuit::sum(const Form& form) {
  std::vector<Form::Term> terms = form.terms();
  std::ranges::stable_sort(terms, std::greater(),
                           [](const Form::Term& term) { return trailingZeros(term.factor); });
  Value* total = nullptr;
  bool isNegated = false;
  unsigned shift = 0;
  const auto add = [&](Value* magnitude, bool isNegative) {
    if (total == nullptr) {
      total = magnitude;
      isNegated = isNegative;
    } else if (isNegative == isNegated) {
      total = call(Intrinsic::CipherAdd, {total, magnitude});
    } else {
      total = isNegative ? call(Intrinsic::CipherSubtract, {total, magnitude})
                         : call(Intrinsic::CipherSubtract, {magnitude, total});
      isNegated = false;
    }
  };
  for (const Form::Term& term : terms) {
    const unsigned zeros = trailingZeros(term.factor);
    if (total != nullptr) total = scaled(total, powerOfTwo(shift - zeros));
    shift = zeros;
    add(scaled(materialise(Form::ofAtom(term.atom)), abs(term.factor) >> zeros), term.factor < 0);
  }
  total = scaled(total, powerOfTwo(shift));
  if (isNegated)
    return call(Intrinsic::CipherSubtract, {materialise(Form(form.constant())), total});
  if (form.constant() == 0) return total;
  return call(Intrinsic::CipherSubtract, {total, materialise(Form(-form.constant()))});
}

Value* Circuit::materialise(const Form& form) {
  const Atom* atom = soleAtom(form);
  if (atom != nullptr && ir::isCipher(atom->value->getType())) return atom->value;
  if (Value* const* known = values_.find(form)) return *known;
  if (atom != nullptr) return values_.set(form, call(Intrinsic::CipherLift, {atom->value}));
  if (form.isConstant())
    return values_.set(form, call(Intrinsic::CipherConstant, {constant(form.constant())}));
  return values_.set(form, sum(form));
}

Form Circuit::shortened(const Form& form, size_t mostTerms) {
  if (form.terms().size() <= mostTerms || isOpen(form)) return form;
  const unsigned atom = indexOf(materialise(form));
  atoms_[atom].definition = form;
  return Form::ofAtom(atom);
}

Form Circuit::difference(const Form& left, const Form& right) const {
  Form result = left - right;
  for (size_t index = result.terms().size(); index-- > 0;) {
    const Form::Term term = result.terms()[index];
    const std::optional<Form>& definition = atoms_[term.atom].definition;
    if (!definition || definition->terms().size() > 2 * result.terms().size()) continue;
    Form expanded = result;
    expanded.add(Form::ofAtom(term.atom), -term.factor).add(*definition, term.factor);
    if (expanded.terms().size() < result.terms().size()) {
      result = std::move(expanded);
      index = result.terms().size();
    }
  }
  return result;
}

Form Circuit::product(const Form& left, const Form& right) {
  if (right.isConstant()) return left.times(right.constant());
  if (left.isConstant() || !isOpen(right)) {
    return product(right, left);  // NOLINT(readability-suspicious-call-argument): it commutes.
  }
  if (left.leadsNegative()) return -product(-left, right);
  Form result = left.times(right.constant());
  for (const Form::Term& term : right.terms()) {
    const Operation scaling{Intrinsic::CipherScale, left, Form::ofAtom(term.atom)};
    const unsigned* atom = results_.find(scaling);
    if (atom == nullptr) {
      atom = &results_.set(
          scaling, indexOf(call(scaling.intrinsic, {materialise(left), atoms_[term.atom].value})));
    }
    result.add(Form::ofAtom(*atom), term.factor);
  }
  return result;
}

// G is linear in y, so G(x, -y) reuses G(x, y), and every open y reuses G(x, 1).
Form Circuit::test(Intrinsic kind, const Form& x, const Form& y) {
  if (y == 0) return y;
  if (y != 1 && isOpen(y)) return product(test(kind, x, 1), y);
  if (y.leadsNegative()) return -test(kind, x, -y);
  const Operation operation{kind, x, y};
  if (const unsigned* known = results_.find(operation)) return Form::ofAtom(*known);
  const unsigned atom = indexOf(call(kind, {materialise(x), materialise(y)}));
  atoms_[atom].test = operation;
  return Form::ofAtom(results_.set(operation, atom));
}

// One spelling for each threshold: x > 0 is not (1 - x > 0), and the constant is never positive.
Form Circuit::ifPositive(const Form& x, const Form& y) {
  if (x.isConstant()) return x.constant() > 0 ? y : 0;
  if (x.constant() > 0) return y - ifPositive(1 - x, y);
  return x.leadsNegative() ? test(Intrinsic::IfNegative, -x, y) : test(Intrinsic::IfPositive, x, y);
}

Form Circuit::ifZero(const Form& x, const Form& y) {
  if (x.isConstant()) return x.constant() == 0 ? y : 0;
  return test(Intrinsic::IfZero, x.leadsNegative() ? -x : x, y);
}

Form Circuit::gateOnce(const Form& bit, const Form& y) {
  if (bit.leadsNegative()) return y - gateOnce(1 - bit, y);
  // G(G(x, 1), y) is G(x, y). For a test of zero that pays only if the bit has few other uses,
  // which `fuseZeroTests` sees later.
  const Atom* atom = soleAtom(bit);
  if (atom != nullptr && isSumOfTests(bit) && atom->test->intrinsic != Intrinsic::IfZero) {
    return test(atom->test->intrinsic, atom->test->x, y);
  }
  return test(Intrinsic::IfPositive, bit, y);
}

// Where a bit is 1, so is it, and so is what a gate passed to make it.
std::optional<Form> Circuit::impliedProduct(const Form& bit, const Form& y) const {
  const auto made = passed_.find(bit);
  for (const Form* one : {&bit, made != passed_.end() ? &made->second : &bit}) {
    if (y == *one) return bit;
    if (y == -*one) return -bit;
    if (y == 1 - *one || y == *one - 1) return 0;
  }
  return std::nullopt;
}

Form Circuit::gate(const Form& bit, const Form& y) {
  if (isOpen(bit) || isOpen(y)) return product(bit, y);
  if (std::optional<Form> product = impliedProduct(bit, y)) return *product;
  if (const std::optional<Form> rest = impliedProduct(1 - bit, y)) return y - *rest;
  // A test is always a bit, so the two factors may change places.
  if (isBetterCondition(y, bit)) {
    const Form::Term& term = y.terms().front();
    return bit.times(y.constant()).add(gate(Form::ofAtom(term.atom), bit), term.factor);
  }
  return passed_.try_emplace(gateOnce(bit, y), y).first->first;
}

bool Circuit::isSumOfTests(const Form& form) const {
  return std::ranges::all_of(form.terms(), [&](const Form::Term& term) {
    return atoms_[term.atom].test && atoms_[term.atom].test->y == 1;
  });
}

// The newest plain test is the likeliest to have no other use.
bool Circuit::isBetterCondition(const Form& first, const Form& second) const {
  const auto merit = [&](const Form& bit) {
    return bit.terms().size() == 1 && isSumOfTests(bit) ? bit.terms().front().atom + 1 : 0;
  };
  return merit(first) > merit(second);
}

}  // namespace secc::middle
