#include "middle/lower/circuit.h"

#include <algorithm>

#include "middle/marks.h"
#include "support/ir/big_numbers.h"

namespace secc::middle {
namespace {

using ir::Intrinsic;
using llvm::Value;

constexpr unsigned kConstantBits = 256;

/// For uses that look at no parts.
LinearForm bare(unsigned atom) {
  return LinearForm::ofAtom(atom, 0);
}

unsigned trailingZeros(const mpz_class& number) {
  return static_cast<unsigned>(mpz_scan1(number.get_mpz_t(), 0));
}

}  // namespace

unsigned Circuit::indexOf(Value* value) {
  const auto [found, isNew] = indices_.try_emplace(value, atoms_.size());
  if (isNew) atoms_.push_back({value});
  return found->second;
}

LinearForm Circuit::atomOf(Value* value, MaskBounds::Node node) {
  return LinearForm::ofAtom(indexOf(value), node);
}

const Circuit::Atom* Circuit::soleAtom(const LinearForm& form) const {
  if (form.terms().size() != 1 || form.constant() != 0 || form.terms()[0].factor != 1)
    return nullptr;
  return &atoms_[form.terms()[0].atom];
}

bool Circuit::isOpen(const LinearForm& form) const {
  return std::ranges::none_of(form.terms(), [&](const LinearForm::Term& term) {
    return ir::isCipher(atoms_[term.atom].value->getType());
  });
}

llvm::Instruction* Circuit::call(Intrinsic intrinsic, std::initializer_list<Value*> arguments) {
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
Value* Circuit::sum(const LinearForm& form) {
  std::vector<LinearForm::Term> terms = form.terms();
  std::ranges::stable_sort(terms, std::greater(),
                           [](const LinearForm::Term& term) { return trailingZeros(term.factor); });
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
  for (const LinearForm::Term& term : terms) {
    const unsigned zeros = trailingZeros(term.factor);
    if (total != nullptr) total = scaled(total, powerOfTwo(shift - zeros));
    shift = zeros;
    add(scaled(materialise(bare(term.atom)), abs(term.factor) >> zeros), term.factor < 0);
  }
  total = scaled(total, powerOfTwo(shift));
  if (isNegated)
    return call(Intrinsic::CipherSubtract, {materialise(LinearForm(form.constant())), total});
  if (form.constant() == 0) return total;
  return call(Intrinsic::CipherSubtract, {total, materialise(LinearForm(-form.constant()))});
}

Value* Circuit::materialise(const LinearForm& form) {
  const Atom* atom = soleAtom(form);
  if (atom != nullptr && ir::isCipher(atom->value->getType())) return atom->value;
  if (Value* const* known = values_.find(form)) return *known;
  if (atom != nullptr) return values_.set(form, call(Intrinsic::CipherLift, {atom->value}));
  if (form.isConstant())
    return values_.set(form, call(Intrinsic::CipherConstant, {constant(form.constant())}));
  return values_.set(form, sum(form));
}

LinearForm Circuit::shortened(const LinearForm& form, size_t mostTerms) {
  if (form.terms().size() <= mostTerms || isOpen(form)) return bounds_.shortened(form);
  const unsigned atom = indexOf(materialise(form));
  atoms_[atom].definition = form;
  LinearForm result = bare(atom);
  result.setParts(form.parts());
  return bounds_.shortened(std::move(result));
}

LinearForm Circuit::difference(const LinearForm& left, const LinearForm& right) const {
  LinearForm result = left - right;
  for (size_t index = result.terms().size(); index-- > 0;) {
    const LinearForm::Term term = result.terms()[index];
    const std::optional<LinearForm>& definition = atoms_[term.atom].definition;
    if (!definition || definition->terms().size() > 2 * result.terms().size()) continue;
    LinearForm expanded = result;
    expanded.add(bare(term.atom), -term.factor).add(*definition, term.factor);
    if (expanded.terms().size() < result.terms().size()) {
      expanded.setParts(result.parts());
      result = std::move(expanded);
      index = result.terms().size();
    }
  }
  return result;
}

unsigned Circuit::once(const Operation& operation, llvm::function_ref<Atom()> make) {
  if (const unsigned* known = results_.find(operation)) return *known;
  Atom made = make();
  const unsigned atom = indexOf(made.value);
  atoms_[atom] = std::move(made);
  return results_.set(operation, atom);
}

LinearForm Circuit::product(const LinearForm& left, const LinearForm& right) {
  if (right.isConstant()) return left.times(right.constant());
  if (left.isConstant() || !isOpen(right)) {
    return product(right, left);  // NOLINT(readability-suspicious-call-argument): it commutes.
  }
  if (left.leadsNegative()) return -product(-left, right);
  LinearForm result = left.times(right.constant());
  for (const LinearForm::Term& term : right.terms()) {
    const Operation scaling{Intrinsic::CipherScale, left, bare(term.atom)};
    const unsigned atom = once(scaling, [&] {
      return Atom{call(scaling.intrinsic, {materialise(left), atoms_[term.atom].value})};
    });
    result.add(bare(atom), term.factor);
  }
  return bounds_.related(std::move(result), BoundGraph::Kind::Product, left, right,
                         Premise::Nothing);
}

LinearForm Circuit::blindProduct(const LinearForm& x, const LinearForm& y) {
  if (x.leadsNegative()) return -blindProduct(-x, y);
  if (y.leadsNegative()) return -blindProduct(x, -y);
  if (const unsigned* swapped = results_.find({Intrinsic::Product, y, x}))
    return answerOf(*swapped);
  return answerOf(once({Intrinsic::Product, x, y}, [&] {
    llvm::Instruction* request = call(Intrinsic::Product, {materialise(x), materialise(y)});
    return Atom{.value = request, .answer = bounds_.addProduct(*request, x, y)};
  }));
}

LinearForm Circuit::field(const LinearForm& x, port::Field field) {
  // A field of a field need not wait for it. Low bits are congruent, so a constant may be added.
  if (const FieldOf* outer = asField(x - LinearForm(x.constant()));
      outer != nullptr && field.first + field.width <= outer->field.width &&
      (x.constant() == 0 || outer->field.first == 0)) {
    return this->field(outer->x + LinearForm(x.constant()),
                       {outer->field.first + field.first, field.width});
  }
  const auto code = static_cast<int>(field.encode());
  const unsigned atom = once({Intrinsic::BitField, x, code}, [&] {
    llvm::Instruction* request =
        call(Intrinsic::BitField, {materialise(x), emitter_.builder.getInt32(code)});
    return Atom{.value = request,
                .field = FieldOf{x, field},
                .answer = bounds_.addField(*request, x, field.width)};
  });
  bounds_.useTest(atoms_[atom].value);
  return answerOf(atom);
}

const Circuit::FieldOf* Circuit::asField(const LinearForm& form) const {
  const Atom* atom = soleAtom(form);
  return atom != nullptr && atom->field ? &*atom->field : nullptr;
}

// G is linear in y, so G(x, -y) reuses G(x, y), and every open y reuses G(x, 1).
LinearForm Circuit::test(Intrinsic kind, const LinearForm& x, const LinearForm& y) {
  if (y == 0) return y;
  if (y != 1 && isOpen(y)) return product(test(kind, x, 1), y);
  if (y.leadsNegative()) return -test(kind, x, -y);
  const Operation operation{kind, x, y};
  const unsigned atom = once(operation, [&] {
    llvm::Instruction* request = call(kind, {materialise(x), materialise(y)});
    return Atom{.value = request, .test = operation, .answer = bounds_.addTest(*request, x, y)};
  });
  bounds_.useTest(atoms_[atom].value);
  return answerOf(atom);
}

// One spelling for each threshold: x > 0 is not (1 - x > 0), and the constant is never positive.
LinearForm Circuit::ifPositive(const LinearForm& x, const LinearForm& y) {
  if (x.isConstant()) return x.constant() > 0 ? y : 0;
  if (x.constant() > 0) return y - ifPositive(1 - x, y);
  return x.leadsNegative() ? test(Intrinsic::IfNegative, -x, y) : test(Intrinsic::IfPositive, x, y);
}

LinearForm Circuit::ifZero(const LinearForm& x, const LinearForm& y) {
  if (x.isConstant()) return x.constant() == 0 ? y : 0;
  return test(Intrinsic::IfZero, x.leadsNegative() ? -x : x, y);
}

LinearForm Circuit::gateOnce(const LinearForm& bit, const LinearForm& y) {
  if (bit.leadsNegative()) return y - gateOnce(1 - bit, y);
  // G(G(x, 1), y) is G(x, y). For a test of zero that pays only if the bit has few other uses,
  // which `fuseZeroTests` sees later.
  const Atom* atom = soleAtom(bit);
  if (atom != nullptr && isSumOfTests(bit) && atom->test->intrinsic != Intrinsic::IfZero) {
    return test(atom->test->intrinsic, atom->test->x, y);
  }
  LinearForm gated = test(Intrinsic::IfPositive, bit, y);
  if (target_.hasProductAndSplit) {
    markGate(*llvm::cast<llvm::Instruction>(atoms_[gated.terms().front().atom].value));
  }
  return gated;
}

// Where a bit is 1, so is it, and so is what a gate passed to make it.
std::optional<LinearForm> Circuit::impliedProduct(const LinearForm& bit,
                                                  const LinearForm& y) const {
  const auto made = passed_.find(bit);
  for (const LinearForm* one : {&bit, made != passed_.end() ? &made->second : &bit}) {
    if (y == *one) return bit;
    if (y == -*one) return -bit;
    if (y == 1 - *one || y == *one - 1) return 0;
  }
  return std::nullopt;
}

LinearForm Circuit::gate(const LinearForm& bit, const LinearForm& y) {
  if (isOpen(bit) || isOpen(y)) return product(bit, y);
  if (std::optional<LinearForm> product = impliedProduct(bit, y)) return *product;
  if (const std::optional<LinearForm> rest = impliedProduct(1 - bit, y)) return y - *rest;
  // A test is always a bit, so the two factors may change places.
  if (isBetterCondition(y, bit)) {
    const LinearForm::Term& term = y.terms().front();
    return bit.times(y.constant()).add(gate(answerOf(term.atom), bit), term.factor);
  }
  LinearForm gated = gateOnce(bit, y);
  passed_.try_emplace(gated, y);
  return gated;
}

Premise::Kind Circuit::premiseOfGate(const LinearForm& gated, const LinearForm& bit,
                                     const LinearForm& y) const {
  const auto made = passed_.find(gated);
  const bool isAnswer = made != passed_.end() && made->second == y;
  const bool isScaled = (isOpen(bit) || isOpen(y)) && bounds_.isAlwaysBit(bit);
  return isAnswer || isScaled ? Premise::Nothing : Premise::InRange;
}

bool Circuit::isSumOfTests(const LinearForm& form) const {
  return std::ranges::all_of(form.terms(), [&](const LinearForm::Term& term) {
    return atoms_[term.atom].test && atoms_[term.atom].test->y == 1;
  });
}

// The newest plain test is the likeliest to have no other use.
bool Circuit::isBetterCondition(const LinearForm& first, const LinearForm& second) const {
  const auto merit = [&](const LinearForm& bit) {
    return bit.terms().size() == 1 && isSumOfTests(bit) ? bit.terms().front().atom + 1 : 0;
  };
  return merit(first) > merit(second);
}

}  // namespace secc::middle
