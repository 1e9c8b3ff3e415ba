#include "backend/codegen/bit_ladder.h"

#include <bit>
#include <map>

namespace secc::backend::codegen {
namespace {

constexpr unsigned kMaxInlineRungs = 2;
constexpr unsigned kShortestLadder = 8;

void startLadder(Assembly& out) {
  out.useLibrary("bits");
  out.assign(kAnswer, {});
}

/// Takes `size` off if it fits. A positive weight counts if it did, and a negative one if not.
void emitRung(Assembly& out, const mpz_class& size, const mpz_class& weight) {
  out.macro(weight < 0 ? "weigh_if_clear" : "weigh_if_set",
            {out.constant(size), out.constant(-size), out.constant(abs(weight))});
}

void emitCommonBitsLadder(Assembly& out, unsigned width) {
  startLadder(out);
  std::map<unsigned, Label> entries;  // Short values skip the top of the ladder.
  for (unsigned length = kShortestLadder; length < width; length *= 2) {
    entries[length] = out.newLabel();
    out.jumpUnlessPositive(Sum::of(kFirst) + Sum::of(kSecond) - powerOfTwo(length),
                           entries[length]);
  }
  for (unsigned length = width; length > 0; --length) {
    if (entries.contains(length)) out.label(entries[length]);
    const mpz_class power = powerOfTwo(length - 1);
    out.macro("weigh_if_both", {out.constant(power), out.constant(-power)});
  }
}

}  // namespace

Label routineFor(const BitMap& map, const Operand& operand) {
  return map.name + (operand.range.mayBeNegative() ? "_of_s" : "_of_u") +
         std::to_string(operand.range.width());
}

Sum emitBitMap(Assembly& out, const BitMap& map, const Operand& operand) {
  const unsigned width = operand.range.width();
  const mpz_class bias = operand.range.mayBeNegative() ? powerOfTwo(width - 1) : 0;
  const mpz_class base = map.apply(-bias);
  std::vector<mpz_class> weights;
  for (unsigned bit = 0; bit < width; ++bit) {
    weights.emplace_back(map.apply(powerOfTwo(bit) - bias) - base);
  }

  // The ladder stops above low bits that are all dropped, or all kept in place.
  const bool keepsLowBits = width > 0 && weights[0] == 1;
  unsigned lowBits = 0;
  while (lowBits < width && weights[lowBits] == (keepsLowBits ? powerOfTwo(lowBits) : 0)) ++lowBits;
  if (lowBits == width) return (keepsLowBits ? operand.value + bias : Sum{}) + base;

  const auto emitRungs = [&] {
    startLadder(out);
    for (unsigned bit = width; bit-- > lowBits;) emitRung(out, powerOfTwo(bit), weights[bit]);
  };
  out.assign(kFirst, operand.value + bias + 1);
  if (width - lowBits <= kMaxInlineRungs) {
    emitRungs();
  } else {
    out.callGenerated(routineFor(map, operand), emitRungs);
  }

  // A negative weight w counts as w, less w if its bit is clear.
  Sum result = -Sum::of(kAnswer) + base;
  for (const mpz_class& weight : weights) {
    if (weight < 0) result.number += weight;
  }
  return keepsLowBits ? result + Sum::of(kFirst) - 1 : result;
}

Label divisionRoutine(const mpz_class& divisor, const mpz_class& largest) {
  return "_divide_by_" + spell(divisor) + "_to_u" + std::to_string(bitLength(largest / divisor));
}

Division emitLongDivision(Assembly& out, const Sum& value, const mpz_class& largest,
                          const mpz_class& divisor) {
  out.assign(kFirst, value + 1);
  out.callGenerated(divisionRoutine(divisor, largest), [&] {
    startLadder(out);
    for (unsigned bit = bitLength(largest / divisor); bit-- > 0;) {
      emitRung(out, divisor << bit, powerOfTwo(bit));
    }
  });
  return {-Sum::of(kAnswer), Sum::of(kFirst) - 1};
}

Sum emitCommonBits(Assembly& out, const Operand& a, const Operand& b) {
  const unsigned width = std::bit_ceil(std::max(a.range.hull(b.range).width(), kShortestLadder));
  emitUnsigned(out, kFirst, a, width);
  emitUnsigned(out, kSecond, b, width);
  out.assign(kFirst, Sum::of(kFirst) + 1);
  out.assign(kSecond, Sum::of(kSecond) + 1);
  out.callGenerated("_and_" + std::to_string(width), [&] { emitCommonBitsLadder(out, width); });
  if (a.range.mayBeNegative() && b.range.mayBeNegative()) {
    emitStep(out, kAnswer, -powerOfTwo(width - 1), powerOfTwo(width), 0);
  }
  return -Sum::of(kAnswer);
}

void emitStep(Assembly& out, const CellName& cell, const mpz_class& threshold,
              const mpz_class& ifAtMost, const mpz_class& ifAbove) {
  const Label atMost = out.newLabel();
  out.subtractAndJump(threshold, cell, atMost);
  out.assign(cell, Sum::of(cell) + (ifAbove - ifAtMost));
  out.label(atMost);
  out.assign(cell, Sum::of(cell) + (threshold + ifAtMost));
}

}  // namespace secc::backend::codegen
