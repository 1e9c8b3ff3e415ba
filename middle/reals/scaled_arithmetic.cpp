#include "middle/reals/scaled_arithmetic.h"

#include <array>

#include "support/image/manifest.h"
#include "support/ir/reals.h"

namespace secc::middle {
namespace {

using llvm::CmpInst;

constexpr unsigned kWholeWidth = 1 + kRealWholeBits;
/// An open integer has 128 bits.
constexpr unsigned kMostReciprocalBits = 126;
/// A larger constant is divided by at once.
constexpr unsigned kConstantDivisorBits = 20;

Value* magnitude(IRBuilder<>& builder, Value* number) {
  Value* isNegative = builder.CreateIsNeg(number);
  Value* size = builder.CreateSelect(isNegative, builder.CreateNeg(number), number);
  Value* one = ConstantInt::get(number->getType(), 1);
  return builder.CreateSelect(builder.CreateICmpSLT(size, one), one, size);
}

/// The one that gains most from rounding.
Scaled& finest(llvm::MutableArrayRef<Scaled> values, unsigned precision) {
  return *std::ranges::max_element(values, {}, [&](const Scaled& x) {
    return std::max(x.scale.shift, precision) + x.scale.divisorBits();
  });
}

}  // namespace

unsigned ScaledArithmetic::fullWidth(const Scale& scale) {
  return kWholeWidth + scale.bits();
}

unsigned ScaledArithmetic::widthAt(const Scaled& x, const Scale& scale) {
  return std::min(x.width + scale.bits() - x.scale.bits(), fullWidth(scale));
}

Scaled ScaledArithmetic::constant(const APInt& number, unsigned shift) const {
  return {builder_ != nullptr ? builder_->getInt(number) : nullptr,
          {shift},
          std::max(2U, number.getSignificantBits()),
          true};
}

Scaled ScaledArithmetic::ofUnits(Value* units, bool isOpen) const {
  if (llvm::isa_and_nonnull<llvm::UndefValue>(units)) units = ConstantInt::get(units->getType(), 0);
  const auto* known = llvm::dyn_cast_or_null<ConstantInt>(units);
  if (known == nullptr) return {units, {precision_}, kWholeWidth + precision_, isOpen};
  const unsigned zeros = std::min(precision_, known->getValue().countr_zero());
  const APInt number = known->getValue().ashr(zeros);
  const Scale scale{precision_ - zeros};
  return {ConstantInt::get(units->getContext(), number), scale,
          std::clamp(number.getSignificantBits(), 2U, fullWidth(scale)), true};
}

Value* ScaledArithmetic::sized(const Scaled& x, unsigned width) {
  if (builder_ == nullptr) return nullptr;
  Value* number = x.number;
  if (!isa<ConstantInt>(number) && (x.isOpen || widthOf(number) > x.width)) {
    number =
        ir::emitReal(*builder_, ir::RealOperation::Fit, builder_->getIntNTy(x.width), {number});
  }
  return builder_->CreateSExtOrTrunc(number, builder_->getIntNTy(width));
}

Scaled ScaledArithmetic::combine(Opcode opcode, const Scaled& x, const Scaled& y, Scale scale,
                                 unsigned width) {
  Scaled result{nullptr, std::move(scale), width};
  if (builder_ == nullptr) return result;
  width = std::max({width, x.width, y.width});
  Value* left = sized(x, width);
  result.number = builder_->CreateBinOp(opcode, left, sized(y, width));
  if (auto* operation = dyn_cast<Instruction>(result.number)) operation->setHasNoSignedWrap();
  return result;
}

Value* ScaledArithmetic::magnitudeOf(const Divisor& divisor) {
  if (builder_ == nullptr) return nullptr;
  Value*& known = magnitudes_[divisor.value];
  if (known != nullptr) return known;
  IRBuilder<> builder(builder_->getContext());
  if (auto* made = dyn_cast<Instruction>(divisor.value)) {
    builder.SetInsertPoint(*made->getInsertionPointAfterDef());
  } else if (auto* argument = dyn_cast<Argument>(divisor.value)) {
    builder.SetInsertPoint(argument->getParent()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  }
  return known = magnitude(builder, builder.CreateSExt(divisor.value, builder.getInt64Ty()));
}

Scaled ScaledArithmetic::at(const Scaled& x, const Scale& scale) {
  Scaled result = x;
  const unsigned width = widthAt(x, scale);
  for (const Divisor& divisor : x.scale.lacking(scale)) {
    result = combine(Instruction::Mul, result, {magnitudeOf(divisor), {}, divisor.bits + 2, true},
                     {}, std::min(width, result.width + divisor.bits));
  }
  if (const unsigned places = scale.shift - x.scale.shift; places != 0) {
    result = combine(Instruction::Mul, result, constant(APInt::getOneBitSet(places + 2, places), 0),
                     {}, width);
  }
  result.scale = scale;
  return result;
}

unsigned ScaledArithmetic::align(llvm::MutableArrayRef<Scaled> values) {
  for (;;) {
    Scale scale;
    for (const Scaled& x : values) scale = scale.joinedWith(x.scale);
    unsigned width = 0;
    for (const Scaled& x : values) width = std::max(width, widthAt(x, scale));

    // Unlike divisors would pile up in a long sum, so they go while that is still free.
    const bool areUnlike = scale.isRough || llvm::any_of(scale.divisors, [&](const Divisor& other) {
                             return other != scale.divisors.front();
                           });
    const auto isFree = [&](const Scaled& x) {
      return !x.scale.divisors.empty() && reciprocalBits(x, false);
    };
    const auto isStuck = [&](const Scaled& x) { return !x.scale.divisors.empty() && !isFree(x); };
    const auto lacksSome = [&](const Scaled& x) { return !x.scale.lacking(scale).empty(); };
    const bool hasRoom = width < kMostBits || fullWidth(scale) <= kMostBits;
    const bool fits = hasRoom && scale.divisorBits() <= kMostDivisorBits;
    if (auto* free = llvm::find_if(values, isFree);
        free != values.end() && (!fits || (areUnlike && llvm::any_of(values, lacksSome) &&
                                           llvm::none_of(values, isStuck)))) {
      *free = byReciprocal(*free, nullptr);
    } else if (!fits) {
      finest(values, precision_) = rounded(finest(values, precision_));
    } else {
      for (Scaled& x : values) x = at(x, scale);
      return width;
    }
  }
}

Scaled ScaledArithmetic::add(const Scaled& x, const Scaled& y, bool subtracts) {
  std::array terms{x, y};
  const unsigned width = align(terms);
  const Scale& scale = terms[0].scale;
  return combine(subtracts ? Instruction::Sub : Instruction::Add, terms[0], terms[1], scale,
                 std::min(width + 1, fullWidth(scale)));
}

Scaled ScaledArithmetic::multiply(Scaled x, Scaled y, bool mustFit) {
  for (std::array factors{std::move(x), std::move(y)};;
       finest(factors, precision_) = rounded(finest(factors, precision_))) {
    const auto& [a, b] = factors;
    Scale scale{a.scale.shift + b.scale.shift, a.scale.divisors,
                a.scale.isRough || b.scale.isRough};
    llvm::append_range(scale.divisors, b.scale.divisors);
    const unsigned width = std::min(a.width + b.width, fullWidth(scale));
    if ((mustFit ? a.width + b.width : width) <= kMostBits &&
        scale.shift <= kMostBits - kWholeWidth && scale.divisorBits() <= kMostDivisorBits) {
      return combine(Instruction::Mul, a, b, scale, width);
    }
  }
}

// Dropping bits.

Scaled ScaledArithmetic::shiftedTo(const Scaled& x, unsigned shift, bool toNearest) {
  if (x.scale.shift <= shift) return x;
  ++cuts_;
  const unsigned places = x.scale.shift - shift;
  const unsigned width =
      std::max(std::min({x.width + 1, fullWidth(x.scale), kMostBits}), places + 2);
  Scaled result{nullptr, {shift, x.scale.divisors}, width - places};
  if (builder_ == nullptr) return result;
  Value* number = sized(x, width);
  if (toNearest) {
    number =
        builder_->CreateNSWAdd(number, builder_->getInt(APInt::getOneBitSet(width, places - 1)));
  }
  result.number = builder_->CreateTrunc(builder_->CreateAShr(number, places),
                                        builder_->getIntNTy(result.width));
  return result;
}

/// The bits that a reciprocal needs to be off by less than a unit in the result, if there is room.
std::optional<unsigned> ScaledArithmetic::reciprocalBits(const Scaled& x,
                                                         bool hasRealDivisor) const {
  const unsigned width = std::max(x.width, kWholeWidth + x.scale.shift);
  const unsigned extra = hasRealDivisor ? precision_ : 0;
  const unsigned bits = width - 2 + precision_ + extra - x.scale.shift;
  const unsigned divisorBits =
      x.scale.divisorBits() + (hasRealDivisor ? kRealWholeBits + precision_ : 0);
  if (kWholeWidth + x.scale.shift + bits - extra > kMostBits || bits > kMostReciprocalBits + 1 ||
      divisorBits > kMostReciprocalBits) {
    return std::nullopt;
  }
  return std::min(bits, kMostReciprocalBits);
}

/// Divides by the divisors of x, and by the open units of `realDivisor` if there are any.
Scaled ScaledArithmetic::byReciprocal(const Scaled& x, Value* realDivisor) {
  const unsigned bits = reciprocalBits(x, realDivisor != nullptr).value_or(0);
  const Scale scale{x.scale.shift + bits - (realDivisor != nullptr ? precision_ : 0), {}, true};
  Scaled reciprocal{nullptr, {}, bits + 2, true};
  if (builder_ != nullptr) {
    IRBuilder<>& builder = *builder_;
    Type* wide = builder.getInt128Ty();
    Value* total = realDivisor != nullptr
                       ? builder.CreateZExt(magnitude(builder, realDivisor), wide)
                       : nullptr;
    for (const Divisor& divisor : x.scale.divisors) {
      Value* next = builder.CreateZExt(magnitudeOf(divisor), wide);
      total = total != nullptr ? builder.CreateMul(total, next) : next;
    }
    Value* size = builder.CreateAdd(builder.CreateLShr(total, 1),
                                    builder.getInt(APInt::getOneBitSet(128, bits)));
    size = builder.CreateUDiv(size, total);
    if (realDivisor != nullptr) {
      Value* isNegative = builder.CreateIsNeg(realDivisor);
      size = builder.CreateSelect(isNegative, builder.CreateNeg(size), size);
    }
    reciprocal.number = size;
  }
  return combine(Instruction::Mul, x, reciprocal, scale,
                 std::min(x.width + bits, fullWidth(scale)));
}

Scaled ScaledArithmetic::withoutDivisors(const Scaled& x) {
  if (x.scale.divisors.empty()) return x;
  return reciprocalBits(x, false) ? byReciprocal(x, nullptr) : rounded(x);
}

Scaled ScaledArithmetic::checked(Scaled x, Value* site) {
  if (builder_ == nullptr) return x;
  Type* type = builder_->getIntNTy(x.width);
  Value* number = ir::emitReal(*builder_, ir::RealOperation::Fit, type, {sized(x, x.width)});
  ir::emit(*builder_, Intrinsic::PrivateFault, nullptr,
           {ir::emit(*builder_, Intrinsic::OutOfRange, builder_->getInt1Ty(), {number}), site});
  x.number = ir::emit(*builder_, Intrinsic::InRange, type, {number});
  x.isOpen = false;
  return x;
}

Scaled ScaledArithmetic::rounded(Scaled x) {
  if (!x.scale.divisors.empty()) {
    if (!reciprocalBits(x, false)) x = shiftedTo(x, precision_, true);
    if (!reciprocalBits(x, false)) return quotient(x, constant(APInt(2, 1), 0));
    x = byReciprocal(x, nullptr);
  }
  return shiftedTo(x, precision_, true);
}

Value* ScaledArithmetic::floor(Scaled x) {
  if (x.scale.isRough || !x.scale.divisors.empty()) x = rounded(x);
  return sized(shiftedTo(x, 0, false), 64);
}

// Quotients.

Scaled ScaledArithmetic::divide(Scaled x, const Divisor& divisor) {
  if (x.scale.divisorBits() + divisor.bits > kMostDivisorBits) x = withoutDivisors(x);
  if (divisor.mayBeNegative) {
    Value* number = sized(x, x.width);
    if (builder_ != nullptr) {
      Value* isNegative = builder_->CreateIsNeg(divisor.value);
      x.number = builder_->CreateSelect(isNegative, builder_->CreateNSWNeg(number), number);
    }
    x.isOpen = false;
  }
  x.scale.divisors.push_back(divisor);
  return x;
}

/// y is an odd number times a power of two.
Scaled ScaledArithmetic::byConstant(Scaled x, const Scaled& y) {
  const APInt& number = cast<ConstantInt>(y.number)->getValue();
  const unsigned zeros = number.countr_zero();
  const APInt odd = number.abs().lshr(zeros);
  const auto shiftAfter = [&] {
    return std::max(x.scale.shift + zeros, y.scale.shift) - y.scale.shift;
  };
  if (shiftAfter() > kMostBits - kWholeWidth || x.width + y.scale.shift >= kMostBits)
    x = rounded(x);
  Scale scale = x.scale;
  scale.shift = shiftAfter();
  const unsigned places = scale.shift + y.scale.shift - x.scale.shift - zeros;
  const APInt factor = APInt::getOneBitSet(places + 2, places);
  x = combine(Instruction::Mul, x, constant(number.isNegative() ? -factor : factor, 0), scale,
              std::min(x.width + places + 1, fullWidth(scale) + odd.ceilLogBase2()));
  if (odd.isOne()) return x;
  return divide(
      x, Divisor{ConstantInt::get(y.number->getContext(), odd.trunc(64)), odd.ceilLogBase2()});
}

Scaled ScaledArithmetic::divide(const Scaled& x, const Scaled& y) {
  if (!y.isOpen) {
    std::array operands{x, y.scale.divisors.empty() ? y : rounded(y)};
    auto& [dividend, divisor] = operands;
    if (!hasRoomToDivide(ofUnits(nullptr, false), divisor)) divisor = rounded(divisor);
    if (!hasRoomToDivide(dividend, divisor)) dividend = rounded(dividend);
    if (!hasRoomToDivide(dividend, divisor)) divisor = rounded(divisor);
    return quotient(dividend, divisor);
  }
  Value* units = y.number;
  if (const auto* known = dyn_cast<ConstantInt>(y.number)) {
    const APInt size = known->getValue().abs();
    if (!size.isZero() && size.getActiveBits() - size.countr_zero() <= kConstantDivisorBits) {
      return byConstant(x, y);
    }
    units =
        ConstantInt::get(y.number->getContext(), known->getValue().shl(precision_ - y.scale.shift));
  }
  return byReciprocal(reciprocalBits(x, true) ? x : rounded(x), units);
}

/// Long division tests the divisor times each place of the quotient.
bool ScaledArithmetic::hasRoomToDivide(const Scaled& x, const Scaled& y) const {
  const unsigned shift = std::max(x.scale.shift, precision_ + y.scale.shift);
  const unsigned divisorWidth =
      y.width + x.scale.divisorBits() + shift - precision_ - y.scale.shift;
  return x.width + shift - x.scale.shift < kMostBits &&
         divisorWidth + kRealWholeBits + precision_ <= kMostBits;
}

/// For a y without divisors.
Scaled ScaledArithmetic::quotient(const Scaled& x, const Scaled& y) {
  ++cuts_;
  const unsigned shift = std::max(x.scale.shift, precision_ + y.scale.shift);
  const Scaled dividend = at(x, {shift, x.scale.divisors});
  Scaled divisor = at(y, {shift - precision_, x.scale.divisors});
  Scaled result{nullptr, {precision_}, std::min(dividend.width + 1, kWholeWidth + precision_)};
  if (builder_ == nullptr) return result;
  // The lowering knows a quotient of reals by its width and its `Fit`, and a constant would take
  // it another way.
  Type* type =
      builder_->getIntNTy(std::max({dividend.width + 1, divisor.width, ir::kRealTypeBits + 1}));
  Value* left = sized(dividend, type->getIntegerBitWidth());
  Value* right =
      ir::emitReal(*builder_, ir::RealOperation::Fit, type, {sized(divisor, divisor.width)});
  result.number = ir::emitReal(*builder_, ir::RealOperation::Fit, builder_->getIntNTy(result.width),
                               {builder_->CreateSDiv(left, right)});
  return result;
}

// Rough numbers are equal if they are within half a unit, so that 6 / 3 is 2.
Value* ScaledArithmetic::compare(CmpInst::Predicate predicate, const Scaled& x, const Scaled& y) {
  std::array sides{x, y};
  const unsigned width = align(sides);
  const auto& [left, right] = sides;
  if (builder_ == nullptr) return nullptr;
  Value* first = sized(left, width);
  if (!left.scale.isRough || left.scale.shift <= precision_) {
    return builder_->CreateICmp(predicate, first, sized(right, width));
  }
  const Scaled half = at(constant(APInt(2, 1), precision_ + 1), left.scale);
  const auto test = [&](CmpInst::Predicate order, Opcode move) {
    const unsigned room = std::max(width, half.width) + 1;
    Value* limit = combine(move, right, half, {}, room).number;
    return builder_->CreateICmp(order, builder_->CreateSExt(first, limit->getType()), limit);
  };
  if (!CmpInst::isEquality(predicate)) {
    const bool isUpper = predicate == CmpInst::ICMP_SGT || predicate == CmpInst::ICMP_SLE;
    return test(predicate, isUpper ? Instruction::Add : Instruction::Sub);
  }
  Value* isAbove = test(CmpInst::ICMP_SGT, Instruction::Add);
  Value* differs = builder_->CreateNUWAdd(isAbove, test(CmpInst::ICMP_SLT, Instruction::Sub));
  return predicate == CmpInst::ICMP_NE ? differs : builder_->CreateNot(differs);
}

}  // namespace secc::middle
