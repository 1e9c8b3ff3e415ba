#include "middle/reals/printed_digits.h"

#include <cmath>

#include "support/image/manifest.h"
#include "support/ir/lowered.h"
#include "support/ir/reals.h"

namespace secc::middle {
namespace {

/// No real reaches 10^15.
constexpr unsigned kHighestDecade = 14;
constexpr unsigned kOpenBits = 128;

APInt powerOf(unsigned base, unsigned exponent, unsigned width) {
  APInt power(width, 1);
  while (exponent-- > 0) power *= base;
  return power;
}

}  // namespace

PrintedDigits::PrintedDigits(const CallInst& cut)
    : precision_(ir::precisionOf(*cut.getModule())),
      digits_(ir::constantArgument(cut, 1)),
      isScientific_(ir::constantArgument(cut, 2) != 0) {
  // A unit must be less than half a digit. Just below a power of ten, digits are ten times finer.
  const auto finest = static_cast<unsigned>((precision_ - 1) * std::log10(2.0));
  decimals_ = isScientific_ ? finest - 1 : std::min(digits_, finest);
}

bool PrintedDigits::showUnits() const {
  return digits_ > decimals_ + (isScientific_ ? kHighestDecade : 0);
}

bool PrintedDigits::showAllOf(const Scale& scale) const {
  if (showUnits() && scale.divisors.empty() && scale.shift <= precision_) return true;
  if (isScientific_ || scale.shift > std::min(digits_, precision_)) return false;
  uint64_t rest = powerOf(5, decimals_, 64).getZExtValue();
  for (const Divisor& divisor : scale.divisors) {
    const auto* known = dyn_cast<ConstantInt>(divisor.value);
    if (known == nullptr || known->isZero() || rest % known->getZExtValue() != 0) return false;
    rest /= known->getZExtValue();
  }
  return true;
}

// With a step s for the last digit, and r = |x| mod 2s, the even neighbour below is |x| - r. One
// step more is nearer if r > s/2, and two are at least as near if r >= 3s/2.
Value* PrintedDigits::cut(IRBuilder<>& builder, Value* units, bool isPrivate) const {
  const unsigned width = units->getType()->getIntegerBitWidth();
  const auto number = [&](uint64_t value) { return builder.getInt(APInt(width, value)); };
  const auto stepAt = [&](unsigned place) { return powerOf(10, place, width) << precision_; };
  const auto keptIf = [&](Value* condition, Value* value) {
    return builder.CreateSelect(condition, value, number(0));
  };
  Value* unit = builder.getInt(powerOf(10, decimals_, width));
  Value* isNegative = builder.CreateIsNeg(units);
  Value* size = builder.CreateSelect(isNegative, builder.CreateNSWNeg(units), units);
  size = builder.CreateNSWMul(size, unit);
  const auto reaches = [&](unsigned place) {
    return builder.CreateICmpSGE(size, builder.getInt(stepAt(place + digits_)));
  };

  Value* step = builder.getInt(stepAt(0));
  for (unsigned place = 1; isScientific_ && place + digits_ <= decimals_ + kHighestDecade;
       ++place) {
    step = builder.CreateNSWAdd(
        step, keptIf(reaches(place), builder.getInt(stepAt(place) - stepAt(place - 1))));
  }
  Value* rest = size;
  if (!isScientific_) {
    rest = builder.CreateAnd(size, builder.getInt(stepAt(0) * 2 - 1));
  } else if (!isPrivate) {
    rest = builder.CreateURem(size, builder.CreateNSWAdd(step, step));
  } else {
    // Long division, for only the bits that so few digits have.
    for (unsigned place = powerOf(10, digits_ + 1, width).logBase2(); place > 0; --place) {
      Value* multiple =
          builder.CreateNSWMul(step, builder.getInt(APInt::getOneBitSet(width, place)));
      Value* less = builder.CreateNSWSub(rest, multiple);
      rest = builder.CreateSelect(builder.CreateICmpSGE(less, number(0)), less, rest);
    }
  }
  Value* twice = builder.CreateNSWAdd(rest, rest);
  Value* result = builder.CreateNSWSub(size, rest);
  result = builder.CreateNSWAdd(result, keptIf(builder.CreateICmpSGT(twice, step), step));
  Value* isNearNext = builder.CreateICmpSGE(twice, builder.CreateNSWMul(step, number(3)));
  result = builder.CreateNSWAdd(result, keptIf(isNearNext, step));
  // The digits of a tiny number show its units. One unit below 0 is printed as -0.
  if (isScientific_) result = builder.CreateSelect(reaches(0), result, size);
  Value* negated = builder.CreateNSWNeg(
      isScientific_ ? result
                    : builder.CreateSelect(builder.CreateICmpSGT(result, unit), result, unit));
  return builder.CreateSelect(isNegative, negated, result);
}

Scaled PrintedDigits::cutPrivate(IRBuilder<>& builder, Value* units) const {
  const APInt odd = powerOf(5, decimals_, 64);
  Scaled result{nullptr, {precision_ + decimals_}};
  // Rounding may take a real just past its limit.
  result.width = 2 + kRealWholeBits + result.scale.shift + odd.ceilLogBase2();
  if (decimals_ != 0) result.scale.divisors = {{builder.getInt(odd), odd.ceilLogBase2()}};
  result.number = cut(builder, units, true);
  return result;
}

Value* PrintedDigits::cutOpen(IRBuilder<>& builder, Value* units) const {
  Value* result = cut(builder, builder.CreateSExt(units, builder.getIntNTy(kOpenBits)), false);
  return builder.CreateTrunc(
      builder.CreateSDiv(result, builder.getInt(powerOf(10, decimals_, kOpenBits))),
      units->getType());
}

}  // namespace secc::middle
