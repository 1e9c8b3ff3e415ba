#include "middle/reals/scale_reals.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>
#include <utility>

#include "middle/analysis/value_ranges.h"
#include "middle/marks.h"
#include "middle/reals/printed_digits.h"
#include "middle/reals/range_watch.h"
#include "middle/reals/scaled_arithmetic.h"
#include "support/ir/lowered.h"
#include "support/ir/reals.h"
#include "support/manifest.h"
#include "support/real_format.h"

namespace secc::middle {
namespace {

using ir::RealOperation;
using llvm::Instruction;
using llvm::Value;

/// A wider integer is divided by at once.
constexpr unsigned kIntegerDivisorBits = 33;
constexpr unsigned kMostScaleRaises = 8;
constexpr unsigned kMostWidthRaises = 3;

/// What a `phi`, a parameter, a result or a region of memory holds.
struct Holding {
  Scaled form;
  unsigned scaleRaises = 0;
  unsigned widthRaises = 0;
};

/// Walks the module until the scales of its carriers stand still, and then once more to rewrite it.
class RealScaler {
 public:
  explicit RealScaler(llvm::Module& module)
      : module_(module),
        precision_(ir::precisionOf(module)),
        carriers_(module),
        privateValues_(module),
        loops_(module),
        ranges_(module, carriers_, privateValues_, loops_),
        builder_(module.getContext()),
        arithmetic_(precision_, nullptr) {
    for (llvm::Function& function : module) {
      if (function.isDeclaration()) continue;
      dominators_.try_emplace(&function, function);
      for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
        llvm::append_range(order_, llvm::make_pointer_range(*block));
      }
    }
  }

  OverflowChecks run() {
    pinSharedMemory();
    // What flowed from a carrier before it was pinned is stale, so then all start again.
    for (size_t pinned = SIZE_MAX; std::exchange(pinned, pinned_.size()) != pinned_.size();) {
      holdings_.clear();
      for (hasGrown_ = true; std::exchange(hasGrown_, false);) walk();
    }
    rewrites_ = true;
    arithmetic_ = ScaledArithmetic(precision_, &builder_);
    declareFunctions();
    watch_.takeChecks();
    walk();
    applyEdits();
    return watch_.takeChecks();
  }

 private:
  bool isPrivate(const Value* value) const { return privateValues_.contains(value); }
  static bool isReal(const Value* value) { return ir::isReal(value->getType()); }

  // Carriers.

  /// Memory keeps the plain scale if the image or an open load knows its cells too.
  void pinSharedMemory() {
    for (const llvm::GlobalVariable& global : module_.globals()) {
      if (global.getInitializer()->isNullValue()) continue;
      for (const unsigned region : regionsOf(global)) pinned_.insert(carriers_.ofRegion(region));
    }
    for (const Instruction* access : order_) {
      if (!llvm::isa<llvm::LoadInst, llvm::StoreInst>(access)) continue;
      const Value* region = carriers_.ofRegion(regionOf(*access));
      if (widthOf(region) != ir::kRealTypeBits) continue;
      accesses_[region].push_back(access);
      if (!privateValues_.containsRegion(regionOf(*access)) ||
          (llvm::isa<llvm::LoadInst>(access) && !isPrivate(access))) {
        pinned_.insert(region);
      }
    }
  }

  /// Whether it holds private reals at a scale of its own.
  bool isScaled(const Value* carrier) const {
    if (carrier == nullptr || pinned_.contains(carrier)) return false;
    if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(carrier)) return accesses_.contains(carrier);
    const auto* function = llvm::dyn_cast<llvm::Function>(carrier);
    return widthOf(carrier) == ir::kRealTypeBits &&
           (function != nullptr ? hasPrivateResult(*function) : isPrivate(carrier));
  }

  /// Whether the divisor is one number for every write to the carrier and its reads.
  bool isSteadyFor(const Value* carrier, const Divisor& divisor) const {
    if (llvm::isa<llvm::Constant>(divisor.value)) return true;
    const auto* made = llvm::dyn_cast<Instruction>(divisor.value);
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(carrier)) {
      return made == nullptr || dominators_.at(phi->getFunction())
                                    .properlyDominates(made->getParent(), phi->getParent());
    }
    const auto found = accesses_.find(carrier);
    if (found == accesses_.end() || made == nullptr || loops_.loopOf(*made->getParent()) != nullptr)
      return false;
    const llvm::Function* function = made->getFunction();
    return runsOnce(*function) && llvm::all_of(found->second, [&](const Instruction* access) {
             return access->getFunction() == function &&
                    dominators_.at(function).dominates(made, access);
           });
  }

  bool runsOnce(const llvm::Function& function) const {
    if (!function.hasOneUse()) return function.use_empty();
    const auto* call = llvm::cast<Instruction>(function.user_back());
    return loops_.loopOf(*call->getParent()) == nullptr && call->getFunction()->use_empty();
  }

  void grow(const Value* carrier, const Scaled& x) {
    Holding& holding = holdings_[carrier];
    const Scale scale = holding.form.scale.joinedWith(x.scale);
    unsigned width = std::max(ScaledArithmetic::widthAt(holding.form, scale),
                              ScaledArithmetic::widthAt(x, scale));
    const bool isFiner = scale != holding.form.scale;
    if (!isFiner && width == holding.form.width) return;
    hasGrown_ = true;
    if (!isFiner && ++holding.widthRaises > kMostWidthRaises)
      width = ScaledArithmetic::fullWidth(scale);
    if (width > ScaledArithmetic::kMostBits ||
        scale.divisorBits() > ScaledArithmetic::kMostDivisorBits ||
        (isFiner && ++holding.scaleRaises > kMostScaleRaises)) {
      pinned_.insert(carrier);
    }
    holding.form = {nullptr, scale, width};
  }

  /// What goes into a carrier for this use.
  Value* written(const llvm::Use& use) {
    const Value* carrier = carriers_.writtenBy(use);
    const unsigned cuts = arithmetic_.cuts();
    Value* number = isScaled(carrier) ? scaledFor(carrier, use) : unitsOf(use);
    if (arithmetic_.cuts() != cuts) watch_.requireInRange(use);
    if (carrier != nullptr && watch_.noteFlow(use, carrier)) hasGrown_ = true;
    return number;
  }

  Value* scaledFor(const Value* carrier, const llvm::Use& use) {
    Scaled x = scaledOf(use);
    if (!llvm::all_of(x.scale.divisors,
                      [&](const Divisor& each) { return isSteadyFor(carrier, each); })) {
      x = arithmetic_.withoutDivisors(x);
    }
    if (!rewrites_) {
      grow(carrier, x);
      return nullptr;
    }
    const Scaled form = holdings_[carrier].form;
    return arithmetic_.sized(arithmetic_.at(x, form.scale), form.width);
  }

  llvm::Type* typeOf(const Value* carrier, llvm::Type* otherwise) {
    return isScaled(carrier) ? builder_.getIntNTy(holdings_[carrier].form.width) : otherwise;
  }

  void read(Value* old, Value* fresh) {
    const Value* carrier = carriers_.readBy(old);
    if (carrier != nullptr) watch_.noteFlow(carrier, old);
    if (isScaled(carrier)) {
      (values_[old] = holdings_[carrier].form).number = fresh;
    } else if (rewrites_) {
      substitutes_.emplace_back(old, fresh);
    }
  }

  // Values.

  /// The same signed number, from as far back as it is open.
  Value* withoutCasts(Value* integer) const {
    while (llvm::isa<llvm::SExtInst, llvm::ZExtInst, llvm::TruncInst>(integer)) {
      Value* source = llvm::cast<Instruction>(integer)->getOperand(0);
      const llvm::ConstantRange range = ranges_.of(source);
      if (widthOf(source) == 1 || widthOf(source) > 64 ||
          range.getMinSignedBits() > widthOf(integer) ||
          (llvm::isa<llvm::ZExtInst>(integer) && !range.isAllNonNegative())) {
        break;
      }
      integer = source;
    }
    return integer;
  }

  /// The open integer that this real was made from, if any.
  Value* integerIn(Value* real) const {
    if (isPrivate(real) || ir::realOperationOf(real) != RealOperation::FromInteger) return nullptr;
    return withoutCasts(llvm::cast<Instruction>(real)->getOperand(0));
  }

  Scaled ofInteger(Value* integer) const {
    unsigned width = widthOf(integer);
    if (!isPrivate(integer)) {
      width = ranges_.of(integer).getMinSignedBits();
    } else if (llvm::isa<llvm::SExtInst, llvm::ZExtInst>(integer)) {
      width = widthOf(llvm::cast<Instruction>(integer)->getOperand(0)) + 1;
    }
    return {integer, {}, std::clamp(width, 2U, 1 + kRealWholeBits), !isPrivate(integer)};
  }

  Scaled scaledOf(Value* real) const {
    if (const auto found = values_.find(real); found != values_.end()) return found->second;
    if (Value* integer = integerIn(real)) return ofInteger(integer);
    return arithmetic_.ofUnits(real, !isPrivate(real));
  }

  /// As the rest of the program knows a real.
  Value* unitsOf(Value* value) {
    if (!rewrites_ || !values_.contains(value)) return value;
    return arithmetic_.sized(arithmetic_.at(arithmetic_.rounded(scaledOf(value)), {precision_}),
                             ir::kRealTypeBits);
  }

  /// `n - 1` moves up to `n`, so that it is steady for as much as `n` is.
  static void hoist(Value* integer) {
    auto* step = llvm::dyn_cast<Instruction>(integer);
    if (step == nullptr) return;
    const bool isOffset = llvm::isa<llvm::AddOperator, llvm::SubOperator>(step) &&
                          llvm::isa<llvm::Constant>(step->getOperand(1));
    auto* source =
        isOffset || step->isCast() ? llvm::dyn_cast<Instruction>(step->getOperand(0)) : nullptr;
    if (source == nullptr) return;
    hoist(source);
    const auto place = *source->getInsertionPointAfterDef();
    if (&*place != step) step->moveBefore(&*place);
  }

  Scaled divide(Value* dividend, Value* divisor) {
    const Scaled x = scaledOf(dividend);
    if (isPrivate(divisor)) {
      Scaled y = scaledOf(divisor);
      y.number = arithmetic_.sized(y, y.width);
      y.isOpen = false;
      return arithmetic_.divide(x, y);
    }
    if (Value* integer = integerIn(divisor)) {
      const llvm::ConstantRange range = ranges_.of(integer);
      const unsigned bits = range.getMinSignedBits() - 1;
      if (bits <= kIntegerDivisorBits) {
        if (!rewrites_) hoist(integer);
        return arithmetic_.divide(x,
                                  Divisor{integer, std::max(bits, 1U), !range.isAllNonNegative()});
      }
    }
    return arithmetic_.divide(x, arithmetic_.ofUnits(divisor, true));
  }

  Scaled settle(Scaled x, const Value* wholeBits) {
    const uint64_t bits = llvm::cast<llvm::ConstantInt>(wholeBits)->getZExtValue();
    x.width = std::clamp<unsigned>(1 + bits + x.scale.bits(), 2, x.width);
    x = arithmetic_.rounded(x);
    x.width = std::clamp<unsigned>(1 + bits + x.scale.bits(), 2, x.width);
    x.number = arithmetic_.sized(x, x.width);
    x.isOpen = false;
    return x;
  }

  Scaled cut(const llvm::CallInst& call) {
    const PrintedDigits digits(call);
    Scaled x = scaledOf(call.getArgOperand(0));
    if (digits.showAllOf(x.scale)) return x;
    x = arithmetic_.checked(x, call.getArgOperand(3));
    x = arithmetic_.at(arithmetic_.rounded(x), {precision_});
    if (digits.showUnits() || !rewrites_) return x;
    return digits.cutPrivate(builder_, arithmetic_.sized(x, PrintedDigits::kPrivateBits));
  }

  Scaled choose(Instruction& choice) {
    llvm::SmallVector<Scaled, 3> arms;
    for (Value* operand : choice.operand_values()) {
      if (isReal(operand)) arms.push_back(scaledOf(operand));
    }
    const unsigned width = arithmetic_.align(arms);
    Scaled result{nullptr, arms[0].scale, width};
    if (!rewrites_) return result;
    std::vector<Value*> operands = {choice.getOperand(0)};
    for (const Scaled& arm : arms) operands.push_back(arithmetic_.sized(arm, width));
    result.number =
        llvm::isa<llvm::SelectInst>(choice)
            ? builder_.CreateSelect(operands[0], operands[1], operands[2])
            : ir::emit(builder_, ir::Intrinsic::Update, operands[1]->getType(), operands);
    return result;
  }

  bool isPrivateProduct(const Instruction& operation) const {
    return ir::realOperationOf(&operation) == RealOperation::Multiply &&
           isPrivate(operation.getOperand(0)) && isPrivate(operation.getOperand(1));
  }

  bool multipliesAgain(const Instruction& operation) const {
    return isPrivateProduct(operation) &&
           (watch_.isProduct(operation.getOperand(0)) || watch_.isProduct(operation.getOperand(1)));
  }

  /// The number of x, as one that may have overflowed its width.
  Value* fitted(const Scaled& x) {
    return ir::emitReal(builder_, RealOperation::Fit, builder_.getIntNTy(x.width),
                        {arithmetic_.sized(x, x.width)});
  }

  Scaled inRange(Scaled x) {
    if (rewrites_)
      x.number =
          ir::emit(builder_, ir::Intrinsic::InRange, builder_.getIntNTy(x.width), {fitted(x)});
    x.isOpen = false;
    return x;
  }

  void watch(const Instruction& operation, const Scaled& result, bool hasCut) {
    const std::optional<RealOperation> kind = ir::realOperationOf(&operation);
    const bool isChecked =
        kind == RealOperation::Cut || ir::intrinsicOf(&operation) == ir::Intrinsic::InRange;
    const bool relies =
        !isChecked && (hasCut || kind == RealOperation::Settle || multipliesAgain(operation));
    for (const llvm::Use& use : operation.operands()) {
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

  /// Nothing if it treats reals as plain integers.
  std::optional<Scaled> compute(Instruction& operation) {
    const auto operand = [&](unsigned index) { return scaledOf(operation.getOperand(index)); };
    if (isChoice(&operation)) return choose(operation);
    if (llvm::isa<llvm::AddOperator, llvm::SubOperator>(operation) && operation.hasNoSignedWrap()) {
      return arithmetic_.add(operand(0), operand(1), llvm::isa<llvm::SubOperator>(operation));
    }
    const std::optional<RealOperation> kind = ir::realOperationOf(&operation);
    if (kind == RealOperation::Multiply)
      return arithmetic_.multiply(operand(0), operand(1), multipliesAgain(operation));
    if (ir::intrinsicOf(&operation) == ir::Intrinsic::InRange) return inRange(operand(0));
    if (kind == RealOperation::Divide)
      return divide(operation.getOperand(0), operation.getOperand(1));
    if (kind == RealOperation::FromInteger) return ofInteger(operation.getOperand(0));
    if (kind == RealOperation::Settle) return settle(operand(0), operation.getOperand(1));
    if (kind == RealOperation::Cut) return cut(llvm::cast<llvm::CallInst>(operation));
    return std::nullopt;
  }

  // Instructions. Each function tells whether it replaced the instruction.

  /// The reader of the results divides: see `support/real_format.h`.
  bool print(llvm::CallInst& call) {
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
      return ir::emit(builder_, ir::Intrinsic::PrintValue, nullptr,
                      {number, builder_.getTrue(), builder_.getInt32(widthOf(number)),
                       builder_.getInt32(how.encode())});
    };
    for (const Divisor& divisor : scale.divisors) send(arithmetic_.magnitudeOf(divisor), {0, true});
    Value* number = arithmetic_.sized(x, std::max(x.width, 1 + kRealWholeBits + precision_));
    if (llvm::isa<llvm::Constant>(number))
      number = ir::emitReal(builder_, RealOperation::Fit, number->getType(), {number});
    Instruction* sent = send(number, {scale.shift - precision_});
    sent->copyMetadata(call);
    setOrigins(*sent, {});
    return true;
  }

  bool visitCall(llvm::CallInst& call) {
    llvm::SmallVector<Value*> arguments;
    for (const llvm::Use& use : call.args())
      arguments.push_back(isReal(use) ? written(use) : use.get());
    read(&call, rewrites_ ? builder_.CreateCall(functions_[call.getCalledFunction()], arguments)
                          : nullptr);
    return true;
  }

  bool visitRead(Instruction& instruction) {
    if (isReal(&instruction)) watch_.noteFlow(carriers_.readBy(&instruction), &instruction);
    if (!isScaled(carriers_.readBy(&instruction))) return false;
    Instruction* fresh = nullptr;
    if (rewrites_) {
      fresh = builder_.Insert(instruction.clone());
      fresh->mutateType(typeOf(carriers_.readBy(&instruction), nullptr));
    }
    read(&instruction, fresh);
    return true;
  }

  /// Null unless it is a test of reals, or their conversion.
  Value* toInteger(Instruction& operation) {
    const Scaled first = scaledOf(operation.getOperand(0));
    if (const auto* test = llvm::dyn_cast<llvm::ICmpInst>(&operation);
        test != nullptr && !test->isUnsigned()) {
      return arithmetic_.compare(test->getPredicate(), first, scaledOf(test->getOperand(1)));
    }
    if (ir::intrinsicOf(&operation) == ir::Intrinsic::OutOfRange)
      return ir::emit(builder_, ir::Intrinsic::OutOfRange, builder_.getInt1Ty(), {fitted(first)});
    return ir::realOperationOf(&operation) == RealOperation::Floor ? arithmetic_.floor(first)
                                                                   : nullptr;
  }

  bool visitOperation(Instruction& operation) {
    const unsigned cuts = arithmetic_.cuts();
    if (isReal(&operation) && isPrivate(&operation)) {
      if (std::optional<Scaled> result = compute(operation)) {
        watch(operation, *result, arithmetic_.cuts() != cuts);
        values_[&operation] = std::move(*result);
        return true;
      }
    }
    if (rewrites_ && ir::realOperationOf(&operation) == RealOperation::Cut) {
      const PrintedDigits digits(llvm::cast<llvm::CallInst>(operation));
      if (!digits.showUnits())
        operation.setOperand(0, digits.cutOpen(builder_, operation.getOperand(0)));
    }
    if (!rewrites_ || llvm::none_of(operation.operand_values(),
                                    [&](Value* each) { return isReal(each) && isPrivate(each); })) {
      return false;
    }
    if (ir::intrinsicOf(&operation) == ir::Intrinsic::PrintValue)
      return print(llvm::cast<llvm::CallInst>(operation));
    if (Value* result = toInteger(operation)) {
      for (const llvm::Use& use : operation.operands()) {
        if (arithmetic_.cuts() != cuts) watch_.requireInRange(use);
      }
      substitutes_.emplace_back(&operation, result);
      return true;
    }
    for (llvm::Use& use : operation.operands()) use.set(unitsOf(use));
    return false;
  }

  /// Of a store, a `ret` or a `phi`.
  void write(llvm::Use& use, Instruction& into) {
    Value* number = written(use);
    if (rewrites_) into.setOperand(use.getOperandNo(), number);
  }

  bool visit(Instruction& instruction) {
    if (ir::calleeOf(instruction) != nullptr)
      return visitCall(llvm::cast<llvm::CallInst>(instruction));
    if (llvm::isa<llvm::LoadInst, llvm::PHINode>(instruction)) return visitRead(instruction);
    if (!llvm::isa<llvm::StoreInst, llvm::ReturnInst>(instruction))
      return visitOperation(instruction);
    if (instruction.getNumOperands() != 0 && isReal(instruction.getOperand(0))) {
      write(instruction.getOperandUse(0), instruction);
    }
    return false;
  }

  void walk() {
    values_.clear();
    for (llvm::Function& function : module_) {
      if (!dominators_.contains(&function)) continue;
      for (llvm::Argument& old : function.args()) {
        read(&old, rewrites_ ? functions_[&function]->getArg(old.getArgNo()) : nullptr);
      }
    }
    for (Instruction* instruction : order_) {
      builder_.SetInsertPoint(instruction);
      if (visit(*instruction) && rewrites_) replaced_.push_back(instruction);
    }
    for (Instruction* instruction : order_) {
      auto* phi = llvm::dyn_cast<llvm::PHINode>(instruction);
      if (phi == nullptr || !isReal(phi)) continue;
      for (llvm::Use& use : phi->incoming_values()) {
        builder_.SetInsertPoint(phi->getIncomingBlock(use)->getTerminator());
        write(use,
              rewrites_ && isScaled(phi) ? *llvm::cast<Instruction>(values_[phi].number) : *phi);
      }
    }
  }

  // Functions get new types, so each is declared anew.

  void declareFunctions() {
    for (llvm::Function* old : llvm::to_vector(llvm::make_pointer_range(module_))) {
      if (old->isDeclaration()) continue;
      llvm::SmallVector<llvm::Type*> parameters;
      for (const llvm::Argument& argument : old->args())
        parameters.push_back(typeOf(&argument, argument.getType()));
      auto* type = llvm::FunctionType::get(typeOf(old, old->getReturnType()), parameters, false);
      functions_[old] = llvm::Function::Create(type, old->getLinkage(), "", &module_);
      functions_[old]->setAttributes(old->getAttributes());
    }
  }

  void applyEdits() {
    for (const auto& [old, fresh] : substitutes_) old->replaceAllUsesWith(fresh);
    for (Instruction* instruction : replaced_) instruction->dropAllReferences();
    for (Instruction* instruction : replaced_) instruction->eraseFromParent();
    for (const auto& [old, fresh] : functions_) {
      fresh->splice(fresh->end(), old);
      fresh->setSubprogram(old->getSubprogram());
      fresh->takeName(old);
      old->eraseFromParent();
    }
  }

  llvm::Module& module_;
  unsigned precision_;
  Carriers carriers_;
  PrivateValues privateValues_;
  OpenLoops loops_;
  ValueRanges ranges_;
  std::map<const llvm::Function*, llvm::DominatorTree> dominators_;
  std::vector<Instruction*> order_;
  llvm::DenseMap<const Value*, std::vector<const Instruction*>> accesses_;  ///< By region.
  llvm::IRBuilder<> builder_;
  ScaledArithmetic arithmetic_;
  RangeWatch watch_;

  llvm::DenseSet<const Value*> pinned_;  ///< Carriers that hold plain units.
  llvm::DenseMap<const Value*, Holding> holdings_;
  llvm::DenseMap<const Value*, Scaled> values_;
  bool hasGrown_ = false;
  bool rewrites_ = false;

  llvm::MapVector<llvm::Function*, llvm::Function*> functions_;
  std::vector<std::pair<Value*, Value*>> substitutes_;
  std::vector<Instruction*> replaced_;
};

}  // namespace

OverflowChecks scaleReals(llvm::Module& module) {
  OverflowChecks missing;
  if (ir::precisionOf(module) != 0) {
    for (llvm::Function& function : module) {
      if (function.isDeclaration()) continue;
      llvm::EliminateUnreachableBlocks(function);
      llvm::SplitAllCriticalEdges(function);  // Rounding for a `phi` runs on its own edge only.
    }
    missing = RealScaler(module).run();
  }
  if (ir::callsOf(module, ir::Intrinsic::Real).empty()) return missing;
  const PrivateValues privateValues(module);
  ir::expandReals(module, [&](const Value* call) {
    return ir::isWide(ir::realOperationOf(call)) && privateValues.contains(call);
  });
  return missing;
}

}  // namespace secc::middle
