#include "middle/lower/representations.h"

#include <algorithm>

#include "middle/marks.h"
#include "support/error.h"
#include "support/ir/big_numbers.h"

namespace secc::middle {
namespace {

using Kind = Wiring::Kind;

constexpr unsigned kDeepestSearch = 16;

}  // namespace

Representations::Representations(const Analyses& analyses, Emitter& emitter, Circuit& circuit)
    : analyses_(analyses),
      emitter_(emitter),
      circuit_(circuit),
      bounds_(circuit.bounds()),
      arithmetic_(circuit),
      integers_(emitter),
      bits_(emitter),
      exact_{{DominatedMap<const Value*, Number>(emitter),
              DominatedMap<const Value*, Number>(emitter)}} {}

// A number that is congruent to the value, and nearer to it than the modulus, is the value.
Integer Representations::refined(const Value* value, Integer integer) const {
  const unsigned width = widthOf(value);
  const ConstantRange range = analyses_.ranges.of(value);
  Number& number = integer.number;
  integer.valid = std::min(integer.valid, width);
  if (number.form.isConstant()) number = Number::constant(number.form.constant());
  for (const bool isSigned : {false, true}) {
    const Interval possible = ir::toInterval(range, isSigned);
    if (possible.isPoint() && (isSigned || !analyses_.signedness.isSigned(value))) {
      if (!number.form.isConstant()) bounds_.assumptions().noteConverted(value);
      return {Number::constant(possible.low), width};
    }
    if (possible.hull(number.bounds).isNarrowerThan(integer.valid)) {
      number.bounds = number.bounds.clampedTo(possible);
      integer.valid = width;
    }
  }
  return integer;
}

void Representations::define(const Value* value, Integer integer) {
  ensure(integer.valid >= analyses_.bitUse.demandOf(value),
         "a result has the bits that are demanded");
  integer.number.form = circuit_.shortened(integer.number.form);
  integer = refined(value, std::move(integer));
  // A sum keeps its parts, so that they cancel in `if (c) sum += x`.
  if (widthOf(value) == 1 || limitOf(*value) ||
      !isa<llvm::AddOperator, llvm::SubOperator, CastInst>(value)) {
    const auto scope = bounds_.about(value);
    integer.number.form = bounds_.promised(std::move(integer.number.form), integer.number.bounds);
  }
  integers_.set(value, std::move(integer));
}

void Representations::define(const Value* value, Bits bits) {
  const auto scope = bounds_.about(value);
  for (AffineExpr& bit : bits) {
    // Predicates keep their terms, since sums of them often cancel.
    bit = bounds_.constructed(
        widthOf(value) == 1 ? circuit_.shortened(bit) : circuit_.shortened(bit, 1), {0, 1});
  }
  if (widthOf(value) > 1) bounds_.assumptions().noteConverted(value);
  bits_.set(value, {std::move(bits), false});
}

MaskBounds::Scope Representations::converting(const Value* value) {
  bounds_.assumptions().noteConverted(value);
  bounds_.overflows().noteReliance(bounds_.subject(), value);
  return bounds_.about(value);
}

bool Representations::findBits(const Value* value, bool countsDecomposed, unsigned depth) {
  if (widthOf(value) == 1 || !analyses_.privateValues.contains(value)) return true;
  if (const KeptBits* kept = bits_.find(value)) return countsDecomposed || !kept->isDecomposed;
  const Wiring wiring = analyses_.bitUse.wiringOf(value);
  if (wiring.kind == Kind::ShiftRight) return true;
  if (wiring.kind == Kind::None || depth == kDeepestSearch) return false;
  return findBits(wiring.operand, countsDecomposed, depth + 1) &&
         (wiring.high == nullptr || findBits(wiring.high, countsDecomposed, depth + 1));
}

// Numbers.

Number Representations::openNumber(Value* value, bool isSigned) {
  if (const auto* constant = dyn_cast<ConstantInt>(value)) {
    return Number::constant(ir::toNumber(constant->getValue(), isSigned));
  }
  if (isa<llvm::UndefValue>(value)) return {};
  const ConstantRange range = analyses_.ranges.of(value);
  const unsigned width = widthOf(value);
  const bool isWidened = width == 1 || !(isSigned || range.isAllNonNegative());
  const Interval always =
      bounds_.ofOpen(value, *emitter_.builder.GetInsertBlock(), isSigned || !isWidened);
  if (isWidened) {
    value = emitter_.builder.CreateIntCast(
        value, emitter_.builder.getIntNTy(std::max(8U, 2 * width)), isSigned);
  }
  return {circuit_.atomOf(value, always), ir::toInterval(range, isSigned)};
}

Integer Representations::composed(Value* value) {
  const unsigned count = analyses_.bitUse.demandOf(value);
  const Bits spelt = bits(value, count);
  const bool extendsSign = count > 1 && spelt[count - 1] == spelt[count - 2];
  const bool isSigned =
      count == widthOf(value) ? analyses_.signedness.isSigned(value) : extendsSign;
  return {arithmetic_.compose(spelt, isSigned), count};
}

// `composed` would make a field of every bit, and then join them into these two. Each rescaling of
// a real is such a shift, so that took most of the time and memory of their lowering.
std::optional<Integer> Representations::shiftedWhole(Value* value) {
  Value* shift = isa<llvm::TruncInst>(value) ? cast<Instruction>(value)->getOperand(0) : value;
  const Wiring wiring = analyses_.bitUse.wiringOf(shift);
  Value* operand = wiring.operand;
  if (!analyses_.target.hasProductAndSplit || !isa<llvm::AShrOperator>(shift) ||
      wiring.kind != Kind::ShiftRight || (shift != value && !shift->hasOneUse()) ||
      !operand->hasOneUse() || hasBits(operand) || bits_.find(value) != nullptr ||
      analyses_.bitUse.wiringOf(operand).kind != Kind::None) {
    return std::nullopt;
  }
  const Integer whole = congruent(operand);
  const Number& x = whole.number;
  const unsigned demand = analyses_.bitUse.demandOf(value);
  const unsigned signPlace = x.bounds.signedWidth() - 1;
  // As `composed` decides it: by the guess for a whole value, or else by two equal bits at the top.
  const bool isSigned = demand == widthOf(value) ? analyses_.signedness.isSigned(value) &&
                                                       signPlace < wiring.count + demand
                                                 : signPlace + 1 < wiring.count + demand;
  if (!whole.isExact(widthOf(operand), true) || signPlace <= wiring.count || !isSigned) {
    return std::nullopt;
  }
  bounds_.overflows().noteReliance(shift, operand);
  const auto scope = bounds_.about(operand);
  const unsigned width = signPlace - wiring.count;
  const Number low = arithmetic_.field(x, wiring.count, width);
  return Integer{low - arithmetic_.field(x, signPlace, 1).times(powerOfTwo(width)), demand};
}

Integer Representations::wiredInteger(Value* value, const Wiring& wiring) {
  const unsigned width = widthOf(value);
  const unsigned demand = analyses_.bitUse.demandOf(value);
  switch (wiring.kind) {
    case Kind::Extend:
      if (demand <= widthOf(wiring.operand)) return congruent(wiring.operand);
      return {exact(wiring.operand, isa<llvm::SExtInst>(value)), width};
    case Kind::Truncate:
      if (std::optional<Integer> fields = shiftedWhole(value)) return *fields;
      return isMadeOfBits(value) ? composed(value) : congruent(wiring.operand);
    case Kind::ShiftLeft: {
      Integer operand = bounded(wiring.operand, kMostBits - wiring.count);
      // A whole `__int128` has no room to move far. A wider type is a real, which is known to fit.
      if (width <= 128 && wiring.count < width &&
          operand.number.bounds.magnitudeBits() + wiring.count > kMostBits) {
        const auto scope = converting(wiring.operand);
        operand.valid = std::min(operand.valid, width - wiring.count);
        operand.number = arithmetic_.reduce(operand.number, operand.valid, true);
      }
      const Integer shifted = {operand.number.times(powerOfTwo(wiring.count)),
                               operand.valid + wiring.count};
      // Bits that fall off the top would have to be taken off again later.
      if (!shifted.number.bounds.isNarrowerThan(demand) && hasBits(value)) return composed(value);
      return withoutOverflow(*cast<Instruction>(value), shifted, operand, operand);
    }
    case Kind::KeepLow:
      if (isMadeOfBits(value)) return composed(value);
      if (demand <= wiring.count) {
        const Integer operand = congruent(wiring.operand);
        return {operand.number, std::min(operand.valid, wiring.count)};
      }
      return {arithmetic_.reduce(congruent(wiring.operand).number, wiring.count, false), width};
    case Kind::Invert: {
      const Integer operand = congruent(wiring.operand);
      const mpz_class ones = Interval::ofType(width, false).high;
      return {Number::constant(analyses_.signedness.isSigned(value) ? mpz_class(-1) : ones) -
                  operand.number,
              operand.valid};
    }
    case Kind::Concatenate:
      congruent(wiring.operand);  // In a rotation this half decomposes what the other then reuses.
      return sum(*cast<Instruction>(value));
    case Kind::ShiftRight:
      if (std::optional<Integer> fields = shiftedWhole(value)) return *fields;
      return composed(value);
    case Kind::None:
      return composed(value);
  }
  throw InternalError("every wiring has an integer form");
}

Integer Representations::congruent(Value* value) {
  if (!analyses_.privateValues.contains(value)) {
    const bool isSigned =
        isa<Constant>(value) ? widthOf(value) > 1 : analyses_.signedness.isSigned(value);
    return {exact(value, isSigned), widthOf(value)};
  }
  if (integers_.find(value) == nullptr) {
    const Wiring wiring = analyses_.bitUse.wiringOf(value);
    ensure(wiring.kind != Kind::None || bits_.find(value) != nullptr,
           "a value is lowered before its uses");
    const auto scope = bounds_.about(value);
    // A shift or a mask is lowered only when it is used, but its own line is what costs.
    const llvm::IRBuilderBase::InsertPointGuard place(emitter_.builder);
    if (wiring.kind == Kind::ShiftRight || wiring.kind == Kind::KeepLow) {
      const llvm::DebugLoc& own = cast<Instruction>(value)->getDebugLoc();
      const llvm::DebugLoc user = emitter_.builder.getCurrentDebugLocation();
      if (own && (!user || own.getLine() != user.getLine()))
        emitter_.builder.SetCurrentDebugLocation(own);
    }
    define(value, wiredInteger(value, wiring));
  }
  return *integers_.find(value);
}

Number Representations::exact(Value* value, bool isSigned) {
  auto& known = exact_[isSigned ? 1 : 0];
  if (!analyses_.privateValues.contains(value)) {
    if (isa<ConstantInt>(value)) return openNumber(value, isSigned);
    const Number* number = known.find(value);
    return number != nullptr ? *number : known.set(value, openNumber(value, isSigned));
  }
  const unsigned width = widthOf(value);
  const Integer integer = congruent(value);
  bounds_.overflows().noteExact(bounds_.subject(), value);
  if (integer.isExact(width, isSigned)) return integer.number;
  bounds_.overflows().noteReliance(bounds_.subject(), value);
  if (const Number* number = known.find(value)) return *number;

  ensure(integer.valid == width, "a value that is needed exactly has all its bits");
  const auto scope = converting(value);
  const bool usesBits = width > 1 && isMadeOfBits(value);
  Number number = usesBits ? arithmetic_.compose(bits(value, width), isSigned)
                           : arithmetic_.reduce(integer.number, width, isSigned);
  number.bounds = number.bounds.clampedTo(ir::toInterval(analyses_.ranges.of(value), isSigned));
  if (!integer.isExact(width, !isSigned)) define(value, {number, width});
  return known.set(value, number);
}

Integer Representations::bounded(Value* value, unsigned mostBits) {
  Integer integer = congruent(value);
  if (integer.number.bounds.magnitudeBits() <= mostBits ||
      !analyses_.privateValues.contains(value)) {
    return integer;
  }
  const auto scope = converting(value);
  define(value,
         {arithmetic_.reduce(integer.number, integer.valid, analyses_.signedness.isSigned(value)),
          integer.valid});
  return congruent(value);
}

Integer Representations::entering(Value* value, const Value* receiver) {
  const std::optional<LateGroup> group = analyses_.lateWrapping.groupOf(receiver);
  const std::optional<LateGroup> origin = analyses_.lateWrapping.groupOf(value);
  if (!group || (origin && origin->id == group->id)) return bounded(value, kMostBits);
  Integer integer = congruent(value);
  const bool isStep = isa<llvm::BinaryOperator>(receiver);
  const double limit = isStep ? group->step : group->start;
  if (integer.number.bounds.magnitude() <= limit) return integer;
  if (const unsigned width = widthOf(value); powerOfTwo(width) > limit) {
    return {exact(value, !analyses_.ranges.of(value).isAllNonNegative()), width};
  }
  const auto scope = converting(value);
  const unsigned valid = std::min(integer.valid, widthOf(receiver));
  return {arithmetic_.reduce(integer.number, valid, false), valid};
}

Integer Representations::withoutOverflow(const Instruction& operation, Integer result,
                                         const Integer& left, const Integer& right) {
  if (!isa<llvm::OverflowingBinaryOperator>(operation)) return result;
  const unsigned width = widthOf(&operation);
  for (const bool isSigned : {false, true}) {
    const bool isPromised = isSigned ? operation.hasNoSignedWrap() : operation.hasNoUnsignedWrap();
    if (isPromised && left.isExact(width, isSigned) && right.isExact(width, isSigned)) {
      bounds_.expectToFit(result.number.form, width, isSigned);
      result.number.bounds = result.number.bounds.clampedTo(Interval::ofType(width, isSigned));
    }
  }
  return result;
}

Integer Representations::sum(const Instruction& operation) {
  const Integer left = entering(operation.getOperand(0), &operation);
  const Integer right = entering(operation.getOperand(1), &operation);
  const bool subtracts = operation.getOpcode() == Instruction::Sub;
  const Number total = subtracts ? left.number - right.number : left.number + right.number;
  return withoutOverflow(operation, {total, std::min(left.valid, right.valid)}, left, right);
}

// Bits.

// From the top, by doubling and testing the sign: the cheapest way on a one-instruction machine.
Bits Representations::openBits(Value* value) {
  const unsigned width = widthOf(value);
  if (width == 1) return {bit(value)};
  const ConstantRange range = analyses_.ranges.of(value);
  if (const APInt* only = range.getSingleElement()) {
    return arithmetic_.decompose(Number::constant(ir::toNumber(*only, false)), width);
  }
  auto& builder = emitter_.builder;
  const unsigned count = range.getActiveBits();
  Bits result(width);
  Value* rest = count == width ? value : builder.CreateShl(value, width - count);
  for (unsigned place = count; place-- > 0; rest = builder.CreateAdd(rest, rest)) {
    result[place] =
        circuit_.atomOf(builder.CreateZExt(builder.CreateIsNeg(rest), builder.getInt8Ty()), {0, 1});
  }
  return result;
}

Bits Representations::wiredBits(Value* value, const Wiring& wiring, unsigned count) {
  const unsigned available = widthOf(wiring.operand);
  const bool extendsSign = isa<llvm::SExtInst, llvm::AShrOperator>(value);
  Bits result;
  switch (wiring.kind) {
    case Kind::ShiftLeft:
      result.resize(std::min(count, wiring.count));
      if (count > wiring.count)
        llvm::append_range(result, bits(wiring.operand, count - wiring.count));
      return result;
    case Kind::ShiftRight:
      result = bits(wiring.operand, std::min(available, count + wiring.count));
      result.erase(result.begin(), result.begin() + wiring.count);
      break;
    case Kind::KeepLow:
      result = bits(wiring.operand, std::min(count, wiring.count));
      break;
    case Kind::Invert:
      for (const AffineExpr& bit : bits(wiring.operand, count)) result.push_back(1 - bit);
      return result;
    case Kind::Concatenate:
      result = bits(wiring.high, count);
      std::ranges::copy(bits(wiring.operand, std::min(count, wiring.count)), result.begin());
      return result;
    default:
      result = bits(wiring.operand, std::min(count, available));
  }
  const AffineExpr fill = extendsSign ? result.back() : 0;
  result.resize(count, fill);
  return result;
}

Bits Representations::decomposed(Value* value, unsigned count) {
  const Number number = congruent(value).number;
  Bits result = arithmetic_.decompose(number, count);
  // The reduction on the way is paid for, so later sums may as well start from it.
  if (!number.bounds.isNarrowerThan(count) && !analyses_.lateWrapping.groupOf(value)) {
    const auto scope = converting(value);
    define(value, {arithmetic_.reduce(number, count, false), count});
  }
  return result;
}

Bits Representations::bits(Value* value, unsigned count) {
  bounds_.overflows().noteReliance(bounds_.subject(), value);
  const KeptBits* kept = bits_.find(value);
  if (kept == nullptr) {
    const auto scope = bounds_.about(value);
    const unsigned demand = analyses_.bitUse.demandOf(value);
    const Wiring wiring = analyses_.bitUse.wiringOf(value);
    if (!analyses_.privateValues.contains(value)) {
      kept = &bits_.set(value, {openBits(value), false});
    } else if (wiring.kind == Kind::None) {
      kept = &bits_.set(value, {decomposed(value, demand), true});
    } else {
      const bool isDecomposed = !isMadeOfBits(value);
      kept = &bits_.set(value, {wiredBits(value, wiring, demand), isDecomposed});
    }
  }
  ensure(count <= kept->bits.size(), "only demanded bits are used");
  return {kept->bits.begin(), kept->bits.begin() + count};
}

}  // namespace secc::middle
