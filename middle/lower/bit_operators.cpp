// Shifts, `&`, `|` and `^` on private integers.

#include <algorithm>

#include "middle/lower/operators.h"

namespace secc::middle {

// Shifts by a variable count.

/// A count outside the width is undefined, so its high bits need not be taken off.
Bits Operators::shiftCount(Value* count) {
  const unsigned width = widthOf(count);
  const unsigned places =
      std::min(bitLength(width - 1), analyses_.ranges.of(count).getActiveBits());
  if (values_.hasBits(count)) return values_.bits(count, places);
  const Integer integer = values_.congruent(count);
  Number number = values_.exact(count, integer.isExact(width, true));
  number.bounds = number.bounds.clampedTo({0, width - 1});
  return places == 0 ? Bits() : arithmetic_.decompose(number, places);
}

void Operators::shift(Instruction& shift) {
  const unsigned width = widthOf(&shift);
  const unsigned demand = analyses_.bitUse.demandOf(&shift);
  const bool goesLeft = shift.getOpcode() == Instruction::Shl;
  const bool isSigned = shift.getOpcode() == Instruction::AShr;
  Value* operand = shift.getOperand(0);
  const Bits count = shiftCount(shift.getOperand(1));

  // An open count moves bits for no G.
  const bool isOpen = !analyses_.privateValues.contains(shift.getOperand(1));
  if (isOpen && (!goesLeft || values_.hasBits(operand) || analyses_.bitUse.wantsBits(&shift))) {
    Bits bits = values_.bits(operand, goesLeft ? demand : width);
    const AffineExpr fill = isSigned ? bits.back() : 0;
    for (unsigned stage = 0; stage < count.size(); ++stage) {
      const Bits before = bits;
      for (size_t place = 0; place < bits.size(); ++place) {
        const size_t from = goesLeft ? place - (size_t{1} << stage) : place + (size_t{1} << stage);
        const AffineExpr& moved = from < before.size() ? before[from] : fill;
        bits[place] = circuit_.shortened(arithmetic_.choose(count[stage], moved, before[place]), 1);
      }
    }
    return values_.define(&shift, std::move(bits));
  }

  // Otherwise one G for each bit of the count; x >> n is (x << (most - n)) >> most.
  const unsigned most = (1U << count.size()) - 1;
  Integer moved = goesLeft ? values_.bounded(operand, Representations::kMostBits - most)
                           : Integer{values_.exact(operand, isSigned), width};
  for (unsigned stage = 0; stage < count.size(); ++stage) {
    const Number& before = moved.number;
    const mpz_class factor = powerOfTwo(1U << stage);
    const AffineExpr gated = circuit_.gate(goesLeft ? count[stage] : 1 - count[stage], before.form);
    moved.number = {circuit_.shortened(before.form + gated.times(factor - 1), 1),
                    before.bounds.hull(before.times(factor).bounds)};
  }
  if (goesLeft) return values_.define(&shift, moved);
  const Bits bits = arithmetic_.decompose(moved.number, most + width);
  values_.define(&shift, Bits(bits.begin() + most, bits.end()));
}

// Bitwise operators.

bool Operators::masksWhole(const Value* mask) const {
  return analyses_.ranges.of(mask).getMinSignedBits() == 1;
}

/// An exclusive or that only feeds another is left to it: three bits cost no more than two. With a
/// split, so is an and.
bool Operators::joinsItsUser(const Value* value) const {
  const auto is = [&](const Value* candidate, unsigned opcode) {
    const auto* operation = dyn_cast<Instruction>(candidate);
    return operation != nullptr && operation->getOpcode() == opcode &&
           analyses_.privateValues.contains(operation) &&
           analyses_.bitUse.wiringOf(operation).kind == Wiring::Kind::None;
  };
  const bool isAnd = target_.hasProductAndSplit && is(value, Instruction::And) &&
                     llvm::none_of(cast<Instruction>(value)->operand_values(),
                                   [&](const Value* operand) { return masksWhole(operand); });
  return (isAnd || is(value, Instruction::Xor)) && value->hasOneUse() &&
         is(value->user_back(), Instruction::Xor) &&
         cast<Instruction>(value)->getParent() ==
             cast<Instruction>(value->user_back())->getParent();
}

/// `x & -c`, for a bit c, is `c ? x : 0`. Gives false for any other operands.
bool Operators::maskWhole(Instruction& operation) {
  for (const unsigned side : {0U, 1U}) {
    Value* mask = operation.getOperand(side);
    Value* kept = operation.getOperand(1 - side);
    if (!masksWhole(mask) || values_.hasBits(kept)) continue;
    const Integer whole = values_.congruent(kept);
    values_.define(&operation, {arithmetic_.choose(values_.bits(mask, 1).front(), whole.number, {}),
                                whole.valid});
    return true;
  }
  return false;
}

Bits Operators::logic(Instruction& operation) {
  const unsigned count = analyses_.bitUse.demandOf(&operation);
  std::vector<Bits> columns(count);
  std::vector<PrivateArithmetic::Pairs> pairs(count);
  for (SmallVector<Value*> pending = {operation.getOperand(1), operation.getOperand(0)};
       !pending.empty();) {
    Value* operand = pending.pop_back_val();
    if (!joinsItsUser(operand)) {
      for (const auto& [column, bit] : llvm::zip(columns, values_.bits(operand, count)))
        column.push_back(bit);
      continue;
    }
    auto& inner = *cast<Instruction>(operand);
    if (inner.getOpcode() == Instruction::Xor) {
      llvm::append_range(pending, inner.operand_values());
      continue;
    }
    const Bits left = values_.bits(inner.getOperand(0), count);
    const Bits right = values_.bits(inner.getOperand(1), count);
    for (unsigned place = 0; place < count; ++place)
      pairs[place].emplace_back(left[place], right[place]);
  }

  // A field is cheaper than a gate. But on two `bool` values a gate is a product, and so may need
  // no oracle.
  const auto isFlag = [&](const Value* operand) {
    return analyses_.ranges.of(operand).getActiveBits() <= 1 && !joinsItsUser(operand);
  };
  const bool usesFields =
      target_.split(1, 1) < target_.gate(1) && !llvm::all_of(operation.operand_values(), isFlag);
  const bool isOr = operation.getOpcode() == Instruction::Or;
  Bits result;
  for (const auto& [column, ands] : llvm::zip(columns, pairs)) {
    if (operation.getOpcode() == Instruction::Xor) {
      result.push_back(usesFields ? arithmetic_.parityOfSum(column, ands)
                                  : arithmetic_.parity(column));
    } else if (usesFields) {
      result.push_back(arithmetic_.carry(column[0], column[1], isOr));
    } else {
      result.push_back(isOr ? arithmetic_.either(column[0], column[1])
                            : circuit_.gate(column[0], column[1]));
    }
  }
  return result;
}

}  // namespace secc::middle
