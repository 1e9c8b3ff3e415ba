// `*` on private integers, by the cheapest way that the target has.

#include <algorithm>

#include "middle/lower/operators.h"

namespace secc::middle {

using llvm::Instruction;
using llvm::Value;

unsigned Operators::heldBits(Value* value) {
  return values_.congruent(value).number.bounds.magnitudeBits();
}

/// Of a product that takes `factor` apart.
double Operators::costAsMultiplier(Value* factor, Value* other, unsigned count) {
  const llvm::ConstantRange range = analyses_.ranges.of(factor);
  const unsigned bits = std::min({count, range.getActiveBits(), range.getMinSignedBits()});
  const double gates = bits * target_.gate(heldBits(other));
  return values_.hasBits(factor) ? gates : gates + target_.decomposition(heldBits(factor), bits);
}

Integer Operators::multiplyBlindly(Instruction& product, Value* first, Value* second) {
  if (heldBits(second) < heldBits(first)) std::swap(first, second);
  const Integer narrow = values_.bounded(first, Representations::kMostBits / 2);
  const Integer wide =
      values_.bounded(second, Representations::kMostBits - narrow.number.bounds.magnitudeBits());
  const auto& [x, xBounds] = narrow.number;
  const auto& [y, yBounds] = wide.number;
  // A reduction may have left a constant.
  const bool isOpen = circuit_.isOpen(x) || circuit_.isOpen(y);
  const Number result{isOpen ? circuit_.product(x, y) : circuit_.blindProduct(x, y),
                      xBounds * yBounds};
  return values_.withoutOverflow(product, {result, std::min(narrow.valid, wide.valid)}, narrow,
                                 wide);
}

/// `(c ? 5 : 1) * y` is y + 4 G(c, y): a sum of tests needs no decomposition.
std::optional<Integer> Operators::multiplyByTests(Instruction& product, Value* first,
                                                  Value* second) {
  // A reduction by G may leave a sum of tests; one by a split never does.
  const Integer tests = target_.hasProductAndSplit ? values_.congruent(first)
                                                   : values_.bounded(first, widthOf(first));
  const AffineExpr& form = tests.number.form;
  if (!circuit_.isSumOfTests(form) || tests.number.bounds.magnitudeBits() > widthOf(first))
    return std::nullopt;
  const auto count = static_cast<double>(form.terms().size());
  const double otherwise =
      std::min(costAsMultiplier(first, second, analyses_.bitUse.demandOf(&product)),
               count * target_.test(1) + target_.product(heldBits(first), heldBits(second)));
  if (count * target_.gate(heldBits(second)) > otherwise) return std::nullopt;
  const Integer other =
      values_.bounded(second, Representations::kMostBits - tests.number.bounds.magnitudeBits());
  const AffineExpr y = circuit_.shortened(other.number.form, 1);
  Number result{y.times(form.constant()), tests.number.bounds * other.number.bounds};
  for (const AffineExpr::Term& term : form.terms())
    result.form.add(circuit_.gate(circuit_.answerOf(term.atom), y), term.factor);
  return values_.withoutOverflow(product, {result, std::min(tests.valid, other.valid)}, tests,
                                 other);
}

Integer Operators::multiply(Instruction& product) {
  const unsigned width = widthOf(&product);
  const unsigned demand = analyses_.bitUse.demandOf(&product);
  Value* first = product.getOperand(0);
  Value* second = product.getOperand(1);
  const auto isOpen = [&](Value* factor) {
    return circuit_.isOpen(values_.congruent(factor).number.form);
  };
  if (isOpen(second)) std::swap(first, second);

  if (isOpen(first)) {
    const Integer open = values_.bounded(first, width);
    const Integer other =
        values_.bounded(second, Representations::kMostBits - open.number.bounds.magnitudeBits());
    const Number result{circuit_.product(other.number.form, open.number.form),
                        open.number.bounds * other.number.bounds};
    return values_.withoutOverflow(product, {result, std::min(open.valid, other.valid)}, open,
                                   other);
  }

  // On a tie, take apart what was made further out: a loop may then do so only once.
  const auto merit = [&](Value* factor) {
    const auto* made = llvm::dyn_cast<Instruction>(factor);
    return std::pair(costAsMultiplier(factor, factor == first ? second : first, demand),
                     made != nullptr && made->getParent() == product.getParent());
  };
  if (merit(second) < merit(first)) std::swap(first, second);
  if (!values_.hasBits(first)) {
    if (std::optional<Integer> result = multiplyByTests(product, first, second)) return *result;
  }
  if (target_.product(heldBits(first), heldBits(second)) < costAsMultiplier(first, second, demand))
    return multiplyBlindly(product, first, second);
  const Bits bits = values_.bits(first, demand);
  const bool extendsSign = demand > 1 && bits[demand - 1] == bits[demand - 2];
  const bool isSigned = extendsSign || (demand == width && product.hasNoSignedWrap());
  const unsigned multiplierBits = arithmetic_.compose(bits, isSigned).bounds.magnitudeBits();
  const Integer other = values_.bounded(second, Representations::kMostBits - multiplierBits);
  Integer result{arithmetic_.multiply(bits, isSigned, other.number), std::min(demand, other.valid)};
  MaskBounds& bounds = circuit_.bounds();
  if (demand < width) {
    bounds.assumptions().excuseOverflow(&product);
    return result;
  }
  // The bits may spell less than their count allows.
  if (const Integer spelt = values_.congruent(first); spelt.isExact(width, isSigned)) {
    result.number.form = bounds.related(result.number.form, BoundGraph::Kind::Product,
                                        spelt.number.form, other.number.form, Premise::InRange);
  }
  return values_.withoutOverflow(product, result, other, other);
}

}  // namespace secc::middle
