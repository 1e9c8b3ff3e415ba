#include "middle/reals/scaled_values.h"

#include <utility>

#include "middle/marks.h"
#include "middle/reals/printed_digits.h"
#include "support/image/manifest.h"
#include "support/image/real_format.h"
#include "support/ir/lowered.h"
#include "support/ir/reals.h"

namespace secc::middle {

using ir::RealOperation;

namespace {

/// A wider integer is divided by at once.
constexpr unsigned kIntegerDivisorBits = 33;

/// `n - 1` moves up to `n`, so that it is steady for as much as `n` is.
void hoist(Value* integer) {
  auto* step = dyn_cast<Instruction>(integer);
  if (step == nullptr) return;
  const bool isOffset =
      isa<llvm::AddOperator, llvm::SubOperator>(step) && isa<Constant>(step->getOperand(1));
  auto* source = isOffset || step->isCast() ? dyn_cast<Instruction>(step->getOperand(0)) : nullptr;
  if (source == nullptr) return;
  hoist(source);
  const auto place = *source->getInsertionPointAfterDef();
  if (&*place != step) step->moveBefore(&*place);
}

}  // namespace

void RangeWatch::noteResult(const Instruction& operation, bool relies, bool mayExceed,
                            bool isProduct) {
  facts_[&operation] = {isProduct};
  for (const Value* operand : operation.operand_values()) {
    if (!relies) noteFlow(operand, &operation);
  }
  if (mayExceed && !originsOf(operation).empty())
    facts_[&operation] = {facts_[&operation].isProduct, true};
}

bool RangeWatch::noteFlow(const Value* from, const Value* to) {
  const bool isProduct = facts_[from].isProduct;
  const bool isSuspect = facts_[from].isSuspect;
  Facts& target = facts_[to];
  const bool isNews = (isProduct && !target.isProduct) || (isSuspect && !target.isSuspect);
  target.isProduct |= isProduct;
  target.isSuspect |= isSuspect;
  if (isSuspect) target.sources.insert(from);
  return isNews;
}

// At the use if the source has it, since a sum is then checked once, however long it is.
void RangeWatch::requireInRange(const Use& use) {
  if (!facts_[use].isSuspect) return;
  const std::vector<Origin> origins = originsOf(*cast<Instruction>(use.getUser()));
  if (origins.empty()) required_.insert(use);
  for (const Origin& origin : origins) checks_.operands.insert({origin.number, use.getOperandNo()});
}

void RangeWatch::requireResultInRange(const Instruction& operation) {
  for (const Origin& origin : originsOf(operation)) checks_.results.insert(origin.number);
}

OverflowChecks RangeWatch::takeChecks() {
  for (size_t index = 0; index < required_.size(); ++index) {
    const auto& sources = facts_[required_[index]].sources;
    if (sources.empty()) requireResultInRange(*cast<Instruction>(required_[index]));
    required_.insert(sources.begin(), sources.end());
  }
  required_.clear();
  return std::exchange(checks_, {});
}

Value* ScaledValues::withoutCasts(Value* integer) const {
  while (isa<llvm::SExtInst, llvm::ZExtInst, llvm::TruncInst>(integer)) {
    Value* source = cast<Instruction>(integer)->getOperand(0);
    const ConstantRange range = ranges_.of(source);
    if (widthOf(source) == 1 || widthOf(source) > 64 ||
        range.getMinSignedBits() > widthOf(integer) ||
        (isa<llvm::ZExtInst>(integer) && !range.isAllNonNegative())) {
      break;
    }
    integer = source;
  }
  return integer;
}

Value* ScaledValues::integerIn(Value* real) const {
  if (isPrivate(real) || ir::realOperationOf(real) != RealOperation::FromInteger) return nullptr;
  return withoutCasts(cast<Instruction>(real)->getOperand(0));
}

Scaled ScaledValues::ofInteger(Value* integer) const {
  unsigned width = widthOf(integer);
  if (!isPrivate(integer)) {
    width = ranges_.of(integer).getMinSignedBits();
  } else if (isa<llvm::SExtInst, llvm::ZExtInst>(integer)) {
    width = widthOf(cast<Instruction>(integer)->getOperand(0)) + 1;
  }
  return {integer, {}, std::clamp(width, 2U, 1 + kRealWholeBits), !isPrivate(integer)};
}

Scaled ScaledValues::scaledOf(Value* real) const {
  if (const auto found = values_.find(real); found != values_.end()) return found->second;
  if (Value* integer = integerIn(real)) return ofInteger(integer);
  return arithmetic_.ofUnits(real, !isPrivate(real));
}

Value* ScaledValues::unitsOf(Value* value) {
  if (!rewrites_ || !values_.contains(value)) return value;
  return arithmetic_.sized(arithmetic_.at(arithmetic_.rounded(scaledOf(value)), {precision_}),
                           ir::kRealTypeBits);
}

Scaled ScaledValues::divide(Value* dividend, Value* divisor) {
  const Scaled x = scaledOf(dividend);
  if (isPrivate(divisor)) {
    Scaled y = scaledOf(divisor);
    y.number = arithmetic_.sized(y, y.width);
    y.isOpen = false;
    return arithmetic_.divide(x, y);
  }
  if (Value* integer = integerIn(divisor)) {
    const ConstantRange range = ranges_.of(integer);
    const unsigned bits = range.getMinSignedBits() - 1;
    if (bits <= kIntegerDivisorBits) {
      if (!rewrites_) hoist(integer);
      return arithmetic_.divide(x, Divisor{integer, std::max(bits, 1U), !range.isAllNonNegative()});
    }
  }
  return arithmetic_.divide(x, arithmetic_.ofUnits(divisor, true));
}

Scaled ScaledValues::settle(Scaled x, const Value* wholeBits) {
  const uint64_t bits = cast<ConstantInt>(wholeBits)->getZExtValue();
  x.width = std::clamp<unsigned>(1 + bits + x.scale.bits(), 2, x.width);
  x = arithmetic_.rounded(x);
  x.width = std::clamp<unsigned>(1 + bits + x.scale.bits(), 2, x.width);
  x.number = arithmetic_.sized(x, x.width);
  x.isOpen = false;
  return x;
}

Scaled ScaledValues::cut(const CallInst& call) {
  const PrintedDigits digits(call);
  Scaled x = scaledOf(call.getArgOperand(0));
  if (digits.showAllOf(x.scale)) return x;
  x = arithmetic_.checked(x, call.getArgOperand(3));
  x = arithmetic_.at(arithmetic_.rounded(x), {precision_});
  if (digits.showUnits() || !rewrites_) return x;
  return digits.cutPrivate(builder_, arithmetic_.sized(x, PrintedDigits::kPrivateBits));
}

Scaled ScaledValues::choose(Instruction& choice) {
  SmallVector<Scaled, 3> arms;
  for (Value* operand : choice.operand_values()) {
    if (ir::isReal(operand->getType())) arms.push_back(scaledOf(operand));
  }
  const unsigned width = arithmetic_.align(arms);
  Scaled result{nullptr, arms[0].scale, width};
  if (!rewrites_) return result;
  std::vector<Value*> operands = {choice.getOperand(0)};
  for (const Scaled& arm : arms) operands.push_back(arithmetic_.sized(arm, width));
  result.number = isa<SelectInst>(choice)
                      ? builder_.CreateSelect(operands[0], operands[1], operands[2])
                      : ir::emit(builder_, Intrinsic::Update, operands[1]->getType(), operands);
  return result;
}

bool ScaledValues::isPrivateProduct(const Instruction& operation) const {
  return ir::realOperationOf(&operation) == RealOperation::Multiply &&
         isPrivate(operation.getOperand(0)) && isPrivate(operation.getOperand(1));
}

bool ScaledValues::multipliesAgain(const Instruction& operation) const {
  return isPrivateProduct(operation) &&
         (watch_.isProduct(operation.getOperand(0)) || watch_.isProduct(operation.getOperand(1)));
}

Value* ScaledValues::fitted(const Scaled& x) {
  return ir::emitReal(builder_, RealOperation::Fit, builder_.getIntNTy(x.width),
                      {arithmetic_.sized(x, x.width)});
}

Scaled ScaledValues::inRange(Scaled x) {
  if (rewrites_)
    x.number = ir::emit(builder_, Intrinsic::InRange, builder_.getIntNTy(x.width), {fitted(x)});
  x.isOpen = false;
  return x;
}

void ScaledValues::watch(const Instruction& operation, const Scaled& result, bool hasCut) {
  const std::optional<RealOperation> kind = ir::realOperationOf(&operation);
  const bool isChecked =
      kind == RealOperation::Cut || ir::intrinsicOf(&operation) == Intrinsic::InRange;
  const bool relies =
      !isChecked && (hasCut || kind == RealOperation::Settle || multipliesAgain(operation));
  for (const Use& use : operation.operands()) {
    if (relies) watch_.requireInRange(use);
  }
  const bool isFull = result.width >= ScaledArithmetic::fullWidth(result.scale);
  const bool isQuotient = kind == RealOperation::Divide && isPrivate(operation.getOperand(1));
  if (isQuotient && isFull) watch_.requireResultInRange(operation);
  const bool isProduct =
      isPrivateProduct(operation) || (isChecked && watch_.isProduct(operation.getOperand(0)));
  watch_.noteResult(operation, relies || isChecked,
                    isFull && !isQuotient && !isChecked && kind != RealOperation::Settle,
                    isProduct);
}

std::optional<Scaled> ScaledValues::compute(Instruction& operation) {
  const auto operand = [&](unsigned index) { return scaledOf(operation.getOperand(index)); };
  if (isChoice(&operation)) return choose(operation);
  if (isa<llvm::AddOperator, llvm::SubOperator>(operation) && operation.hasNoSignedWrap()) {
    return arithmetic_.add(operand(0), operand(1), isa<llvm::SubOperator>(operation));
  }
  const std::optional<RealOperation> kind = ir::realOperationOf(&operation);
  if (kind == RealOperation::Multiply)
    return arithmetic_.multiply(operand(0), operand(1), multipliesAgain(operation));
  if (ir::intrinsicOf(&operation) == Intrinsic::InRange) return inRange(operand(0));
  if (kind == RealOperation::Divide)
    return divide(operation.getOperand(0), operation.getOperand(1));
  if (kind == RealOperation::FromInteger) return ofInteger(operation.getOperand(0));
  if (kind == RealOperation::Settle) return settle(operand(0), operation.getOperand(1));
  if (kind == RealOperation::Cut) return cut(cast<CallInst>(operation));
  return std::nullopt;
}

Value* ScaledValues::toInteger(Instruction& operation) {
  const Scaled first = scaledOf(operation.getOperand(0));
  if (const auto* test = dyn_cast<ICmpInst>(&operation); test != nullptr && !test->isUnsigned()) {
    return arithmetic_.compare(test->getPredicate(), first, scaledOf(test->getOperand(1)));
  }
  if (ir::intrinsicOf(&operation) == Intrinsic::OutOfRange)
    return ir::emit(builder_, Intrinsic::OutOfRange, builder_.getInt1Ty(), {fitted(first)});
  return ir::realOperationOf(&operation) == RealOperation::Floor ? arithmetic_.floor(first)
                                                                 : nullptr;
}

void ScaledValues::print(CallInst& call) {
  Scaled x = scaledOf(call.getArgOperand(0));
  // Divisors go in clear, so the host's own must not.
  if (!llvm::all_of(x.scale.divisors,
                    [](const Divisor& each) { return ir::followsFromLengths(each.value); })) {
    x = arithmetic_.withoutDivisors(x);
  }
  Scale scale = x.scale.joinedWith({precision_});
  if (ScaledArithmetic::widthAt(x, scale) > ScaledArithmetic::kMostBits) {
    x = arithmetic_.rounded(x);
    scale = {precision_};
  }
  x = arithmetic_.at(x, scale);
  const auto send = [&](Value* number, port::ValueScale how) {
    return ir::emit(builder_, Intrinsic::PrintValue, nullptr,
                    {number, builder_.getTrue(), builder_.getInt32(widthOf(number)),
                     builder_.getInt32(how.encode())});
  };
  for (const Divisor& divisor : scale.divisors) send(arithmetic_.magnitudeOf(divisor), {0, true});
  Value* number = arithmetic_.sized(x, std::max(x.width, 1 + kRealWholeBits + precision_));
  if (isa<Constant>(number))
    number = ir::emitReal(builder_, RealOperation::Fit, number->getType(), {number});
  Instruction* sent = send(number, {scale.shift - precision_});
  sent->copyMetadata(call);
  setOrigin(*sent, std::nullopt);
}

}  // namespace secc::middle
