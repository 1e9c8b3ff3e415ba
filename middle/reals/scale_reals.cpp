
#include <llvm/ADT/MapVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <utility>

#include "middle/analysis/value_ranges.h"
#include "middle/lower/lower.h"
#include "middle/marks.h"
#include "middle/reals/printed_digits.h"
#include "middle/reals/scaled_values.h"
#include "support/ir/lowered.h"
#include "support/ir/reals.h"

namespace secc::middle {
namespace {

using ir::RealOperation;

constexpr unsigned kMostScaleRaises = 8;
/// A loop that keeps dividing what it carries is better rounded at once, by a reciprocal.
constexpr unsigned kMostDivisorRaises = 2;
constexpr unsigned kMostWidthRaises = 3;

/// What a `phi`, a parameter, a result or a region of memory holds.
struct Holding {
  Scaled form;
  unsigned scaleRaises = 0;
  unsigned divisorRaises = 0;
  unsigned widthRaises = 0;
};

/// Walks the module until the scales of its carriers stand still, and then once more to rewrite it.
class RealScaler : ScaledValues {
 public:
  RealScaler(Module& module, const Carriers& carriers, const PrivateValues& privateValues,
             const ValueRanges& ranges)
      : ScaledValues(module, privateValues, ranges),
        module_(module),
        carriers_(carriers),
        loops_(ranges.loops()),
        order_(ir::inFlowOrder(module)) {}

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
    OverflowChecks missing = watch_.takeChecks();
    applyEdits();
    return missing;
  }

 private:
  static bool isReal(const Value* value) { return ir::isReal(value->getType()); }

  // Carriers.

  /// Memory keeps the plain scale if the image or an open load knows its cells too.
  void pinSharedMemory() {
    for (const GlobalVariable& global : module_.globals()) {
      if (global.getInitializer()->isNullValue()) continue;
      for (const unsigned region : regionsOf(global)) pinned_.insert(carriers_.ofRegion(region));
    }
    for (const Instruction* access : order_) {
      if (!isa<LoadInst, StoreInst>(access)) continue;
      const Value* region = carriers_.ofRegion(regionOf(*access));
      if (widthOf(region) != ir::kRealTypeBits) continue;
      accesses_[region].push_back(access);
      if (!privateValues_.containsRegion(regionOf(*access)) ||
          (isa<LoadInst>(access) && !isPrivate(access))) {
        pinned_.insert(region);
      }
    }
  }

  /// Whether it holds private reals at a scale of its own.
  bool isScaled(const Value* carrier) const {
    if (carrier == nullptr || pinned_.contains(carrier)) return false;
    if (isa<LoadInst, StoreInst>(carrier)) return accesses_.contains(carrier);
    const auto* function = dyn_cast<Function>(carrier);
    return widthOf(carrier) == ir::kRealTypeBits &&
           (function != nullptr ? hasPrivateResult(*function) : isPrivate(carrier));
  }

  /// Whether the divisor is one number for every write to the carrier and its reads.
  bool isSteadyFor(const Value* carrier, const Divisor& divisor) const {
    if (isa<Constant>(divisor.value)) return true;
    const auto* made = dyn_cast<Instruction>(divisor.value);
    if (const auto* phi = dyn_cast<PHINode>(carrier)) {
      return made == nullptr || loops_.dominatorsOf(*phi->getFunction())
                                    .properlyDominates(made->getParent(), phi->getParent());
    }
    const auto found = accesses_.find(carrier);
    if (found == accesses_.end() || made == nullptr || loops_.loopOf(*made->getParent()) != nullptr)
      return false;
    const Function* function = made->getFunction();
    return runsOnce(*function) && llvm::all_of(found->second, [&](const Instruction* access) {
             return access->getFunction() == function &&
                    loops_.dominatorsOf(*function).dominates(made, access);
           });
  }

  bool runsOnce(const Function& function) const {
    if (!function.hasOneUse()) return function.use_empty();
    const auto* call = cast<Instruction>(function.user_back());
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
    const bool dividesMore = scale.divisors.size() > holding.form.scale.divisors.size();
    if (width > ScaledArithmetic::kMostBits ||
        (dividesMore && ++holding.divisorRaises > kMostDivisorRaises) ||
        scale.divisorBits() > ScaledArithmetic::kMostDivisorBits ||
        (isFiner && ++holding.scaleRaises > kMostScaleRaises)) {
      pinned_.insert(carrier);
    }
    holding.form = {nullptr, scale, width};
  }

  /// What goes into a carrier for this use.
  Value* written(const Use& use) {
    const Value* carrier = carriers_.writtenBy(use);
    const unsigned cuts = arithmetic_.cuts();
    Value* number = isScaled(carrier) ? scaledFor(carrier, use) : unitsOf(use);
    if (arithmetic_.cuts() != cuts) watch_.requireInRange(use);
    if (carrier != nullptr && watch_.noteFlow(use, carrier)) hasGrown_ = true;
    return number;
  }

  Value* scaledFor(const Value* carrier, const Use& use) {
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

  Type* typeOf(const Value* carrier, Type* otherwise) {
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

  // Instructions. Each function tells whether it replaced the instruction.

  bool visitCall(CallInst& call) {
    SmallVector<Value*> arguments;
    for (const Use& use : call.args()) arguments.push_back(isReal(use) ? written(use) : use.get());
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
      const PrintedDigits digits(cast<CallInst>(operation));
      if (!digits.showUnits())
        operation.setOperand(0, digits.cutOpen(builder_, operation.getOperand(0)));
    }
    if (!rewrites_ || llvm::none_of(operation.operand_values(),
                                    [&](Value* each) { return isReal(each) && isPrivate(each); })) {
      return false;
    }
    if (ir::intrinsicOf(&operation) == Intrinsic::PrintValue) {
      print(cast<CallInst>(operation));
      return true;
    }
    if (Value* result = toInteger(operation)) {
      for (const Use& use : operation.operands()) {
        if (arithmetic_.cuts() != cuts) watch_.requireInRange(use);
      }
      substitutes_.emplace_back(&operation, result);
      return true;
    }
    for (Use& use : operation.operands()) use.set(unitsOf(use));
    return false;
  }

  /// Of a store, a `ret` or a `phi`.
  void write(Use& use, Instruction& into) {
    Value* number = written(use);
    if (rewrites_) into.setOperand(use.getOperandNo(), number);
  }

  bool visit(Instruction& instruction) {
    if (ir::calleeOf(instruction) != nullptr) return visitCall(cast<CallInst>(instruction));
    if (isa<LoadInst, PHINode>(instruction)) return visitRead(instruction);
    if (!isa<StoreInst, ReturnInst>(instruction)) return visitOperation(instruction);
    if (instruction.getNumOperands() != 0 && isReal(instruction.getOperand(0))) {
      write(instruction.getOperandUse(0), instruction);
    }
    return false;
  }

  void walk() {
    values_.clear();
    for (Function& function : definitionsIn(module_)) {
      for (Argument& old : function.args()) {
        read(&old, rewrites_ ? functions_[&function]->getArg(old.getArgNo()) : nullptr);
      }
    }
    for (Instruction* instruction : order_) {
      builder_.SetInsertPoint(instruction);
      if (visit(*instruction) && rewrites_) replaced_.push_back(instruction);
    }
    for (Instruction* instruction : order_) {
      auto* phi = dyn_cast<PHINode>(instruction);
      if (phi == nullptr || !isReal(phi)) continue;
      for (Use& use : phi->incoming_values()) {
        builder_.SetInsertPoint(phi->getIncomingBlock(use)->getTerminator());
        write(use, rewrites_ && isScaled(phi) ? *cast<Instruction>(values_[phi].number) : *phi);
      }
    }
  }

  // Functions get new types, so each is declared anew.

  void declareFunctions() {
    for (Function* old : llvm::to_vector(llvm::make_pointer_range(definitionsIn(module_)))) {
      SmallVector<Type*> parameters;
      for (const Argument& argument : old->args())
        parameters.push_back(typeOf(&argument, argument.getType()));
      auto* type = llvm::FunctionType::get(typeOf(old, old->getReturnType()), parameters, false);
      functions_[old] = Function::Create(type, old->getLinkage(), "", &module_);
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

  Module& module_;
  const Carriers& carriers_;
  const ir::OpenLoops& loops_;
  std::vector<Instruction*> order_;
  DenseMap<const Value*, std::vector<const Instruction*>> accesses_;  ///< By region.

  DenseSet<const Value*> pinned_;  ///< Carriers that hold plain units.
  DenseMap<const Value*, Holding> holdings_;
  bool hasGrown_ = false;

  llvm::MapVector<Function*, Function*> functions_;
  std::vector<std::pair<Value*, Value*>> substitutes_;
  std::vector<Instruction*> replaced_;
};

}  // namespace

OverflowChecks scaleReals(Module& module) {
  OverflowChecks missing;
  if (ir::precisionOf(module) != 0) {
    for (Function& function : definitionsIn(module)) {
      llvm::EliminateUnreachableBlocks(function);
      llvm::SplitAllCriticalEdges(function);  // Rounding for a `phi` runs on its own edge only.
    }
    const Carriers carriers(module);
    const PrivateValues privateValues(module);
    const ValueRanges ranges(module, carriers, &privateValues);
    missing = RealScaler(module, carriers, privateValues, ranges).run();
  }
  if (ir::callsOf(module, Intrinsic::Real).empty()) return missing;
  const PrivateValues privateValues(module);
  ir::expandReals(module, [&](const Value* call) {
    return ir::isWide(ir::realOperationOf(call)) && privateValues.contains(call);
  });
  return missing;
}

}  // namespace secc::middle
