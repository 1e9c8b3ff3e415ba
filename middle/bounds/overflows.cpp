#include "middle/bounds/overflows.h"

#include <utility>

#include "middle/marks.h"
#include "support/ir/lowered.h"
#include "support/ir/reals.h"

namespace secc::middle {
namespace {

/// A sum that was multiplied this often is a hash rather than a total: unreduced, it would spell
/// its terms.
constexpr unsigned kMultiplicationsOfHash = 3;

bool hasSignedPromise(const Value* value) {
  const auto* flags = dyn_cast<llvm::OverflowingBinaryOperator>(value);
  return flags != nullptr && flags->hasNoSignedWrap();
}

bool isFit(const Value* value) {
  return ir::realOperationOf(value) == ir::RealOperation::Fit;
}

bool multiplies(const Value* value) {
  return isa<llvm::MulOperator, llvm::ShlOperator>(value);
}

bool rangesAllowOverflow(const Instruction& operation,
                         llvm::function_ref<ConstantRange(const Value*)> rangeOf) {
  const unsigned width = widthOf(&operation);
  const auto range = [&](unsigned operand) { return rangeOf(operation.getOperand(operand)); };
  if (isFit(&operation)) return range(0).getMinSignedBits() > width;
  if (operation.getOpcode() == Instruction::SDiv) {
    return range(0).contains(APInt::getSignedMinValue(width)) &&
           range(1).contains(APInt::getAllOnes(width));
  }
  if (!hasSignedPromise(&operation)) return false;
  // The region is exact for one right operand, so a constant goes there.
  const unsigned right = operation.isCommutative() && range(0).isSingleElement() ? 0 : 1;
  return !ConstantRange::makeGuaranteedNoWrapRegion(
              cast<llvm::BinaryOperator>(operation).getOpcode(), range(right),
              llvm::OverflowingBinaryOperator::NoSignedWrap)
              .contains(range(1 - right));
}

}  // namespace

Overflows::Overflows(const Module& module, const Analyses& analyses, const ValueRanges& openRanges)
    : analyses_(analyses) {
  for (const Instruction& operation : instructionsIn(module)) inspect(operation, openRanges);
  byRanges_ = spread(risky_, false);
}

void Overflows::inspect(const Instruction& operation, const ValueRanges& openRanges) {
  for (const Use& use : operation.operands()) {
    if (!analyses_.privateValues.contains(use)) continue;
    uses_[nodeOf(use)].push_back(&use);
    if (const Value* receiver = receiverOf(use)) feeders_[receiver].push_back(nodeOf(use));
  }
  if (analyses_.privateValues.contains(&operation)) {
    if (rangesAllowOverflow(operation, [&](const Value* x) { return analyses_.ranges.of(x); }))
      risky_.push_back(&operation);
  } else if (isUnchecked(operation) && rangesAllowOverflow(operation, [&](const Value* x) {
               return openRanges.at(x, operation);
             })) {
    checkResult(&operation);  // An open integer wraps at once.
  }
}

const Value* Overflows::nodeOf(const Value* value) const {
  return analyses_.carriers.nodeOf(value);
}

/// The node whose number is a sum or a multiple of what `use` gives, or that very number.
const Value* Overflows::receiverOf(const Use& use) const {
  if (const Value* carrier = analyses_.carriers.writtenBy(use)) return carrier;
  const auto* user = cast<Instruction>(use.getUser());
  if (needsOperandsInRange(*user)) return nullptr;
  const Wiring::Kind wiring = analyses_.bitUse.wiringOf(user).kind;
  const bool passes = isa<llvm::AddOperator, llvm::SubOperator, llvm::MulOperator>(user) ||
                      user->isCast() || isFit(user) || wiring == Wiring::Kind::Invert ||
                      wiring == Wiring::Kind::ShiftLeft ||
                      (isChoice(user) && use.getOperandNo() != 0);
  return passes ? user : nullptr;
}

Overflows::States Overflows::spread(const std::vector<const Value*>& sources,
                                    bool stopsAtHarm) const {
  States states;
  SmallVector<const Value*> pending;
  const auto raise = [&](const Value* node, State state) {
    if (State& held = states[node]; held < state) {
      held = state;
      pending.push_back(node);
    }
  };
  for (const Value* source : sources) raise(source, State::Unbounded);
  while (!pending.empty()) {
    const Value* node = pending.pop_back_val();
    const auto uses = uses_.find(node);
    if (uses == uses_.end()) continue;
    for (const Use* use : uses->second) {
      const Value* receiver = receiverOf(*use);
      if (receiver == nullptr) continue;
      const Value* user = analyses_.carriers.writtenBy(*use) != nullptr ? nullptr : receiver;
      const auto harm = harmful_.find({user, *use});
      if (stopsAtHarm && harm != harmful_.end() && states[node] >= harm->second) continue;
      const bool wraps = isa<llvm::TruncInst, llvm::ZExtInst>(receiver) ||
                         (isa<llvm::BinaryOperator>(receiver) && !hasSignedPromise(receiver));
      raise(receiver, wraps ? State::Unwrapped : states[node]);
    }
  }
  return states;
}

bool Overflows::mayHaveOverflowed(const Value* value) const {
  return byRanges_.contains(nodeOf(value));
}

// Notes.

void Overflows::noteResult(const Value* operation, Node node) {
  results_[operation].push_back(node);
}

void Overflows::noteExact(const Value* user, const Value* value) {
  if (user != value && mayHaveOverflowed(value))
    harmful_.try_emplace({user, value}, State::Unwrapped);
}

void Overflows::noteReliance(const Value* user, const Value* value) {
  if (user != value && mayHaveOverflowed(value)) harmful_[{user, value}] = State::Unbounded;
}

void Overflows::noteTest(const Instruction& user, Node node) {
  tests_.emplace_back(&user, node);
}

void Overflows::notePrint(const Instruction& print, const Value* value, Node node,
                          Instruction& output) {
  prints_.push_back({&print, value, node, &output});
}

// Conclusions.

bool Overflows::isProven(const Value* operation, const Bounds& bounds) const {
  const auto found = results_.find(operation);
  return found != results_.end() && llvm::all_of(found->second, [&](Node node) {
           return bounds[node] && bounds[node]->fits(widthOf(operation));
         });
}

/// Whatever way the lowering takes.
bool Overflows::reliesOnRange(const Use& use, State state) const {
  const auto* user = cast<Instruction>(use.getUser());
  const auto isPrint = [](const Value* call) {
    return ir::intrinsicOf(call) == Intrinsic::PrintValue;
  };
  if (const auto* test = dyn_cast<ICmpInst>(user)) {
    // A choice may narrow its arm by the range of the other operand.
    const auto narrowsOther = [&](const User* choice) {
      return isChoice(choice) && !states_.contains(choice) &&
             (analyses_.ranges.narrows(*cast<Instruction>(choice), true) ||
              analyses_.ranges.narrows(*cast<Instruction>(choice), false));
    };
    return state == State::Unwrapped || test->isUnsigned() ||
           analyses_.ranges.of(test).isSingleElement() || llvm::any_of(test->users(), narrowsOther);
  }
  if (analyses_.bitUse.wiringOf(user).kind == Wiring::Kind::KeepLow)
    return !llvm::all_of(user->users(), isPrint);
  const std::optional<Intrinsic> intrinsic = ir::intrinsicOf(user);
  return receiverOf(use) == nullptr && !isPrint(user) && intrinsic != Intrinsic::OutOfRange &&
         intrinsic != Intrinsic::InRange;
}

/// By node, on its longest way from the inputs. Factors in a row count as one.
DenseMap<const Value*, unsigned> Overflows::countMultiplications() const {
  DenseMap<const Value*, unsigned> counts;
  SmallVector<const Value*> pending;
  llvm::append_range(pending, llvm::make_first_range(uses_));
  while (!pending.empty()) {
    const Value* node = pending.pop_back_val();
    const auto uses = uses_.find(node);
    if (uses == uses_.end()) continue;
    for (const Use* use : uses->second) {
      const Value* receiver = receiverOf(*use);
      if (receiver == nullptr || isa<llvm::TruncInst>(receiver)) continue;
      const bool isNew = multiplies(receiver) && !multiplies(node);
      const unsigned count =
          std::min(counts.lookup(node) + (isNew ? 1 : 0), kMultiplicationsOfHash);
      if (count <= counts.lookup(receiver)) continue;
      counts[receiver] = count;
      pending.push_back(receiver);
    }
  }
  return counts;
}

void Overflows::checkPrints(const Bounds& bounds) {
  std::vector<const Value*> unproven = risky_;
  std::erase_if(unproven, [&](const Value* operation) { return isProven(operation, bounds); });
  const States all = spread(unproven, false);
  DenseMap<const Value*, unsigned> counts;
  if (!states_.empty()) counts = countMultiplications();
  for (const auto& [print, value, node, output] : prints_) {
    const auto code = static_cast<int64_t>(ir::constantArgument(*cast<CallInst>(output), 0));
    const port::ValueFormat before = port::ValueFormat::decode(code);
    port::ValueFormat format = before;
    const State state = all.lookup(nodeOf(value));
    format.fits = before.isExact && state == State::InRange;
    format.isExact = before.isExact && state == State::Unbounded;
    output->setOperand(0, ConstantInt::get(output->getOperand(0)->getType(),
                                           code - before.encode() + format.encode()));
    // A real is checked where it is cut, and is otherwise released whole.
    const bool isHash = states_.contains(nodeOf(value)) && !originsOf(*print).empty() &&
                        counts.lookup(nodeOf(value)) == kMultiplicationsOfHash;
    if (isHash && !bounds[node]) {
      checkUpstream(value, false);
    } else if (isHash && format.isExact) {
      checkUse(print, print->getOperand(0));
    } else if (format.isExact && !bounds[node]) {
      unboundedPrints_.push_back(value);
    }
  }
}

void Overflows::checkResult(const Value* operation) {
  for (const Origin& origin : originsOf(*cast<Instruction>(operation))) {
    if (origin.isUnchecked) checks_.results.insert(origin.number);
  }
}

/// At the use if the source has it, since a sum is then checked once, however long it is.
void Overflows::checkUse(const Value* user, const Value* value) {
  const auto* operation = llvm::dyn_cast_or_null<Instruction>(user);
  if (operation == nullptr || originsOf(*operation).empty() ||
      !llvm::is_contained(operation->operand_values(), value)) {
    return checkUpstream(value, true);
  }
  for (const Use& use : operation->operands()) {
    if (use != value) continue;
    for (const Origin& origin : originsOf(*operation))
      checks_.operands.insert({origin.number, use.getOperandNo()});
  }
}

void Overflows::checkUpstream(const Value* value, bool stopsAtCasts) {
  for (SmallVector<const Value*> pending = {nodeOf(value)}; !pending.empty();) {
    const Value* node = pending.pop_back_val();
    if (!states_.contains(node) || !traced_.insert({node, stopsAtCasts}).second) continue;
    const auto* conversion = dyn_cast<CastInst>(node);
    if (stopsAtCasts && conversion != nullptr && !originsOf(*conversion).empty()) {
      checkUse(conversion, conversion->getOperand(0));
      continue;
    }
    if (sources_.contains(node)) checkResult(node);
    llvm::append_range(pending, feeders_.lookup(node));
  }
}

OverflowChecks Overflows::finish(const Bounds& bounds) {
  std::vector<const Value*> sources;
  for (const Value* value : risky_) {
    const auto& operation = *cast<Instruction>(value);
    if (!isUnchecked(operation) || isProven(value, bounds)) continue;
    if (results_.contains(value)) {
      sources.push_back(value);
    } else if (analyses_.bitUse.demandOf(value) == widthOf(value)) {
      checkResult(value);  // It was made modulo 2^width, and so wraps at once.
    }
  }
  sources_.insert(sources.begin(), sources.end());
  // What follows a harmful use needs no check of its own, once that use has one.
  states_ = spread(sources, true);

  for (const auto& [node, state] : states_) {
    if (analyses_.ranges.of(node).isSingleElement()) checkUpstream(node, false);
    for (const Use* use : uses_.lookup(node)) {
      if (reliesOnRange(*use, state)) checkUse(use->getUser(), *use);
    }
  }
  for (const auto& [use, harmful] : harmful_) {
    const auto& [user, value] = use;
    if (states_.lookup(nodeOf(value)) >= harmful) checkUse(user, value);
  }
  // A number with no bound may have no reliable sign.
  for (const auto& [user, node] : tests_) {
    if (states_.empty() || bounds[node]) continue;
    for (const Value* operand : user->operand_values()) checkUpstream(operand, false);
  }
  checkPrints(bounds);

  OverflowChecks missing = std::exchange(checks_, {});
  traced_.clear();
  for (const Value* value : unboundedPrints_) checkUpstream(value, false);
  missing.resultsOnShares = std::move(checks_.results);
  return missing;
}

}  // namespace secc::middle
