#include "middle/lower/circuit.h"

#include <algorithm>

#include "middle/marks.h"
#include "support/ir/big_numbers.h"

namespace secc::middle {
namespace {

constexpr unsigned kConstantBits = 256;

/// For uses that look at no parts.
AffineExpr bare(unsigned atom) {
  return AffineExpr::ofAtom(atom, 0);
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

AffineExpr Circuit::atomOf(Value* value, MaskBounds::Node node) {
  return AffineExpr::ofAtom(indexOf(value), node);
}

const Circuit::Atom* Circuit::soleAtom(const AffineExpr& form) const {
  if (form.terms().size() != 1 || form.constant() != 0 || form.terms()[0].factor != 1)
    return nullptr;
  return &atoms_[form.terms()[0].atom];
}

bool Circuit::isOpen(const AffineExpr& form) const {
  return std::ranges::none_of(form.terms(), [&](const AffineExpr::Term& term) {
    return ir::isCipher(atoms_[term.atom].value->getType());
  });
}

Instruction* Circuit::call(Intrinsic intrinsic, std::initializer_list<Value*> arguments) {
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
Value* Circuit::sum(const AffineExpr& form) {
  std::vector<AffineExpr::Term> terms = form.terms();
  std::ranges::stable_sort(terms, std::greater(),
                           [](const AffineExpr::Term& term) { return trailingZeros(term.factor); });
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
  for (const AffineExpr::Term& term : terms) {
    const unsigned zeros = trailingZeros(term.factor);
    if (total != nullptr) total = scaled(total, powerOfTwo(shift - zeros));
    shift = zeros;
    add(scaled(materialise(bare(term.atom)), abs(term.factor) >> zeros), term.factor < 0);
  }
  total = scaled(total, powerOfTwo(shift));
  if (isNegated)
    return call(Intrinsic::CipherSubtract, {materialise(AffineExpr(form.constant())), total});
  if (form.constant() == 0) return total;
  return call(Intrinsic::CipherSubtract, {total, materialise(AffineExpr(-form.constant()))});
}

Value* Circuit::materialise(const AffineExpr& form) {
  const Atom* atom = soleAtom(form);
  if (atom != nullptr && ir::isCipher(atom->value->getType())) return atom->value;
  if (Value* const* known = values_.find(form)) return *known;
  if (atom != nullptr) return values_.set(form, call(Intrinsic::CipherLift, {atom->value}));
  if (form.isConstant())
    return values_.set(form, call(Intrinsic::CipherConstant, {constant(form.constant())}));
  return values_.set(form, sum(form));
}

AffineExpr Circuit::shortened(const AffineExpr& form, size_t mostTerms) {
  if (form.terms().size() <= mostTerms || isOpen(form)) return bounds_.shortened(form);
  const unsigned atom = indexOf(materialise(form));
  atoms_[atom].definition = form;
  AffineExpr result = bare(atom);
  result.setParts(form.parts());
  return bounds_.shortened(std::move(result));
}

AffineExpr Circuit::difference(const AffineExpr& left, const AffineExpr& right) const {
  AffineExpr result = left - right;
  for (size_t index = result.terms().size(); index-- > 0;) {
    const AffineExpr::Term term = result.terms()[index];
    const std::optional<AffineExpr>& definition = atoms_[term.atom].definition;
    if (!definition || definition->terms().size() > 2 * result.terms().size()) continue;
    AffineExpr expanded = result;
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

AffineExpr Circuit::product(const AffineExpr& left, const AffineExpr& right) {
  if (right.isConstant()) return left.times(right.constant());
  if (left.isConstant() || !isOpen(right)) {
    return product(right, left);  // NOLINT(readability-suspicious-call-argument): it commutes.
  }
  if (left.leadsNegative()) return -product(-left, right);
  AffineExpr result = left.times(right.constant());
  for (const AffineExpr::Term& term : right.terms()) {
    const Operation scaling{Intrinsic::CipherScale, left, bare(term.atom)};
    const unsigned atom = once(scaling, [&] {
      Instruction* request = call(scaling.intrinsic, {materialise(left), atoms_[term.atom].value});
      bounds_.addOperand(*request, left);
      return Atom{request};
    });
    result.add(bare(atom), term.factor);
  }
  return bounds_.related(std::move(result), BoundGraph::Kind::Product, left, right,
                         Premise::Nothing);
}

AffineExpr Circuit::blindProduct(const AffineExpr& x, const AffineExpr& y) {
  if (x.leadsNegative()) return -blindProduct(-x, y);
  if (y.leadsNegative()) return -blindProduct(x, -y);
  if (const unsigned* swapped = results_.find({Intrinsic::Product, y, x}))
    return answerOf(*swapped);
  return answerOf(once({Intrinsic::Product, x, y}, [&] {
    Instruction* request = call(Intrinsic::Product, {materialise(x), materialise(y)});
    return Atom{.value = request, .answer = bounds_.addProduct(*request, x, y)};
  }));
}

AffineExpr Circuit::field(const AffineExpr& x, port::Field field) {
  // A field of a field need not wait for it. Low bits are congruent, so a constant may be added.
  if (const FieldOf* outer = asField(x - AffineExpr(x.constant()));
      outer != nullptr && field.first + field.width <= outer->field.width &&
      (x.constant() == 0 || outer->field.first == 0)) {
    return this->field(outer->x + AffineExpr(x.constant()),
                       {outer->field.first + field.first, field.width});
  }
  const auto code = static_cast<int>(field.encode());
  const unsigned atom = once({Intrinsic::BitField, x, code}, [&] {
    Instruction* request =
        call(Intrinsic::BitField, {materialise(x), emitter_.builder.getInt32(code)});
    return Atom{.value = request,
                .field = FieldOf{x, field},
                .answer = bounds_.addField(*request, x, field.width)};
  });
  bounds_.useTest(atoms_[atom].value);
  return answerOf(atom);
}

const Circuit::FieldOf* Circuit::asField(const AffineExpr& form) const {
  const Atom* atom = soleAtom(form);
  return atom != nullptr && atom->field ? &*atom->field : nullptr;
}

// G is linear in y, so G(x, -y) reuses G(x, y), and every open y reuses G(x, 1).
AffineExpr Circuit::test(Intrinsic kind, const AffineExpr& x, const AffineExpr& y) {
  if (y == 0) return y;
  if (y != 1 && isOpen(y)) return product(test(kind, x, 1), y);
  if (y.leadsNegative()) return -test(kind, x, -y);
  const Operation operation{kind, x, y};
  const unsigned atom = once(operation, [&] {
    Instruction* request = call(kind, {materialise(x), materialise(y)});
    return Atom{.value = request, .test = operation, .answer = bounds_.addTest(*request, x, y)};
  });
  bounds_.useTest(atoms_[atom].value);
  return answerOf(atom);
}

// One spelling for each threshold: x > 0 is not (1 - x > 0), and the constant is never positive.
AffineExpr Circuit::ifPositive(const AffineExpr& x, const AffineExpr& y) {
  if (x.isConstant()) return x.constant() > 0 ? y : 0;
  if (x.constant() > 0) return y - ifPositive(1 - x, y);
  return x.leadsNegative() ? test(Intrinsic::IfNegative, -x, y) : test(Intrinsic::IfPositive, x, y);
}

AffineExpr Circuit::ifZero(const AffineExpr& x, const AffineExpr& y) {
  if (x.isConstant()) return x.constant() == 0 ? y : 0;
  return test(Intrinsic::IfZero, x.leadsNegative() ? -x : x, y);
}

AffineExpr Circuit::gateOnce(const AffineExpr& bit, const AffineExpr& y) {
  if (bit.leadsNegative()) return y - gateOnce(1 - bit, y);
  // G(G(x, 1), y) is G(x, y). For a test of zero that pays only if the bit has few other uses,
  // which `fuseZeroTests` sees later.
  const Atom* atom = soleAtom(bit);
  if (atom != nullptr && isSumOfTests(bit) && atom->test->intrinsic != Intrinsic::IfZero) {
    return test(atom->test->intrinsic, atom->test->x, y);
  }
  AffineExpr gated = test(Intrinsic::IfPositive, bit, y);
  if (target_.hasProductAndSplit) {
    markGate(*cast<Instruction>(atoms_[gated.terms().front().atom].value));
  }
  return gated;
}

// Where a bit is 1, so is it, and so is what a gate passed to make it.
std::optional<AffineExpr> Circuit::impliedProduct(const AffineExpr& bit,
                                                  const AffineExpr& y) const {
  const auto made = passed_.find(bit);
  for (const AffineExpr* one : {&bit, made != passed_.end() ? &made->second : &bit}) {
    if (y == *one) return bit;
    if (y == -*one) return -bit;
    if (y == 1 - *one || y == *one - 1) return 0;
  }
  return std::nullopt;
}

AffineExpr Circuit::gate(const AffineExpr& bit, const AffineExpr& y) {
  if (isOpen(bit) || isOpen(y)) return product(bit, y);
  if (std::optional<AffineExpr> product = impliedProduct(bit, y)) return *product;
  if (const std::optional<AffineExpr> rest = impliedProduct(1 - bit, y)) return y - *rest;
  // A test is always a bit, so the two factors may change places.
  if (isBetterCondition(y, bit)) {
    const AffineExpr::Term& term = y.terms().front();
    return bit.times(y.constant()).add(gate(answerOf(term.atom), bit), term.factor);
  }
  AffineExpr gated = gateOnce(bit, y);
  passed_.try_emplace(gated, y);
  return gated;
}

Premise::Kind Circuit::premiseOfGate(const AffineExpr& gated, const AffineExpr& bit,
                                     const AffineExpr& y) const {
  const auto made = passed_.find(gated);
  const bool isAnswer = made != passed_.end() && made->second == y;
  const bool isScaled = (isOpen(bit) || isOpen(y)) && bounds_.isAlwaysBit(bit);
  return isAnswer || isScaled ? Premise::Nothing : Premise::InRange;
}

bool Circuit::isSumOfTests(const AffineExpr& form) const {
  return std::ranges::all_of(form.terms(), [&](const AffineExpr::Term& term) {
    return atoms_[term.atom].test && atoms_[term.atom].test->y == 1;
  });
}

// The newest plain test is the likeliest to have no other use.
bool Circuit::isBetterCondition(const AffineExpr& first, const AffineExpr& second) const {
  const auto merit = [&](const AffineExpr& bit) {
    return bit.terms().size() == 1 && isSumOfTests(bit) ? bit.terms().front().atom + 1 : 0;
  };
  return merit(first) > merit(second);
}

}  // namespace secc::middle
