#include "backend/codegen/ranges.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include "backend/codegen/llvm_numbers.h"
#include "support/ir/intrinsics.h"

namespace secc::backend::codegen {
namespace {

using llvm::ICmpInst;
using llvm::Instruction;

/// One to bound a counter by its test, one to see that it cannot wrap, one to use that.
constexpr unsigned kWalksForLoops = 3;
constexpr unsigned kMaxFactDepth = 4;
/// More than a machine's memory, so a run with a longer input ends before it has read it.
constexpr int kMaxAllocation = 1 << 30;

Interval truth(bool holds) {
  const int value = holds ? -1 : 0;
  return {value, value};
}

/// A value with the same signed number.
const llvm::Value* withoutExtension(const llvm::Value* value) {
  const auto* extension = llvm::dyn_cast<llvm::SExtInst>(value);
  return extension != nullptr ? extension->getOperand(0) : value;
}

/// 2^count, for the counts that are in range.
Interval powersOf(const Interval& count, unsigned bits) {
  const Interval valid = count.intersection({0, bits - 1}).value_or(Interval{0, bits - 1});
  return {powerOfTwo(valid.low.get_ui()), powerOfTwo(valid.high.get_ui())};
}

Interval quotientOf(const Interval& a, const Interval& b) {
  if (b.mayBeNegative()) return {-a.magnitude(), a.magnitude()};
  const mpz_class least = std::max<mpz_class>(b.low, 1);
  const mpz_class most = std::max<mpz_class>(b.high, 1);
  return {a.low / (a.low < 0 ? least : most), a.high / (a.high < 0 ? most : least)};
}

Interval remainderOf(const Interval& a, const Interval& b) {
  const mpz_class most = std::max<mpz_class>(b.magnitude() - 1, 0);
  return {std::clamp<mpz_class>(a.low, -most, 0), std::clamp<mpz_class>(a.high, 0, most)};
}

Interval shiftedRight(const Interval& a, const Interval& powers) {
  const auto by = [&](const mpz_class& power) {
    return Interval{a.low >> (bitLength(power) - 1), a.high >> (bitLength(power) - 1)};
  };
  return by(powers.low).hull(by(powers.high));
}

Interval bitwiseOf(const Interval& a, const Interval& b, bool isAnd) {
  if (isAnd && (!a.mayBeNegative() || !b.mayBeNegative())) {
    if (a.mayBeNegative()) return {0, b.high};
    return {0, b.mayBeNegative() ? a.high : std::min(a.high, b.high)};
  }
  const Interval both = a.hull(b);
  return both.mayBeNegative() ? Interval::ofSigned(both.width())
                              : Interval::ofUnsigned(both.width());
}

Interval binaryOf(unsigned opcode, const Interval& a, const Interval& b, unsigned bits) {
  switch (opcode) {
    case Instruction::Add:
      return a + b;
    case Instruction::Sub:
      return a - b;
    case Instruction::Mul:
      return a * b;
    case Instruction::UDiv:
      return quotientOf(a.asUnsigned(bits), b.asUnsigned(bits));
    case Instruction::SDiv:
      return quotientOf(a, b);
    case Instruction::URem:
      return remainderOf(a.asUnsigned(bits), b.asUnsigned(bits));
    case Instruction::SRem:
      return remainderOf(a, b);
    case Instruction::Shl:
      return a * powersOf(b, bits);
    case Instruction::LShr:
      return shiftedRight(a.asUnsigned(bits), powersOf(b, bits));
    case Instruction::AShr:
      return shiftedRight(a, powersOf(b, bits));
    default:
      return bitwiseOf(a, b, opcode == Instruction::And);
  }
}

Interval comparisonOf(ICmpInst::Predicate predicate, const Interval& a, const Interval& b,
                      unsigned bits) {
  if (ICmpInst::isUnsigned(predicate)) {
    return comparisonOf(ICmpInst::getSignedPredicate(predicate), a.asUnsigned(bits),
                        b.asUnsigned(bits), bits);
  }
  const Interval difference = a - b;
  const auto holdsFor = [&](int sign) {
    return truth(ICmpInst::compare(llvm::APInt(2, sign, true), llvm::APInt(2, 0), predicate));
  };
  const Interval atEnds = holdsFor(sgn(difference.low)).hull(holdsFor(sgn(difference.high)));
  return difference.contains({0, 0}) ? atEnds.hull(holdsFor(0)) : atEnds;
}

}  // namespace

/// One walk down the dominator tree. Each walk starts from sound ranges, and so leaves sound ones.
class Ranges::Walk {
 public:
  Walk(Ranges& ranges, llvm::Function& function) : ranges_(ranges), tree_(function) {
    for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
      const unsigned number = order_.size();
      order_[block] = number;
    }
  }

  /// Returns whether it met a loop.
  bool run() {
    struct Visit {
      const llvm::DomTreeNode* node;
      size_t facts;
    };
    std::vector<Visit> pending = {{tree_.getRootNode(), 0}};
    while (!pending.empty()) {
      const Visit visit = pending.back();
      pending.pop_back();
      forgetAfter(visit.facts);
      visitBlock(*visit.node->getBlock());
      const size_t first = pending.size();
      for (const llvm::DomTreeNode* child : *visit.node) pending.push_back({child, undo_.size()});
      std::ranges::sort(std::span(pending).subspan(first), std::greater(),
                        [&](const Visit& child) { return order_.at(child.node->getBlock()); });
    }
    return hasLoop_;
  }

 private:
  /// A new range for `value`, or a new order between it and `greater`.
  struct Change {
    const llvm::Value* value;
    std::optional<Interval> before;
    const llvm::Value* greater = nullptr;
  };

  Interval now(const llvm::Value* value) const {
    const auto fact = facts_.find(value);
    return fact != facts_.end() ? fact->second : ranges_.of(value);
  }

  void forgetAfter(size_t count) {
    for (; undo_.size() > count; undo_.pop_back()) {
      auto& [value, before, greater] = undo_.back();
      if (greater != nullptr) {
        orders_.erase({value, greater});
      } else if (before) {
        facts_[value] = std::move(*before);
      } else {
        facts_.erase(value);
      }
    }
  }

  /// A fact that contradicts what is known marks code that never runs, and is dropped.
  void learn(const llvm::Value* value, const Interval& bound) {
    const Interval known = now(value);
    const std::optional<Interval> narrowed = known.intersection(bound);
    if (!narrowed || bound.contains(known)) return;
    undo_.push_back({value, facts_.contains(value) ? std::optional(known) : std::nullopt});
    facts_[value] = *narrowed;
    if (const auto* extension = llvm::dyn_cast<llvm::CastInst>(value)) {
      const llvm::Value* source = extension->getOperand(0);
      const bool isSame =
          llvm::isa<llvm::SExtInst>(extension) ||
          (llvm::isa<llvm::ZExtInst>(extension) && narrowed->fits(bitsOf(source->getType())));
      if (isSame) learn(source, *narrowed);
    }
  }

  void learnDiffers(const llvm::Value* value, const Interval& other) {
    if (!other.isPoint()) return;
    const Interval range = now(value);
    if (range.isPoint()) return;
    if (range.low == other.low) learn(value, {range.low + 1, range.high});
    if (range.high == other.low) learn(value, {range.low, range.high - 1});
  }

  void learnComparison(ICmpInst::Predicate predicate, const llvm::Value* a, const llvm::Value* b) {
    if (ICmpInst::isGT(predicate) || ICmpInst::isGE(predicate)) {
      return learnComparison(ICmpInst::getSwappedPredicate(predicate), b, a);
    }
    if (predicate == ICmpInst::ICMP_NE) {
      learnDiffers(a, now(b));
      return learnDiffers(b, now(a));
    }
    if (predicate == ICmpInst::ICMP_EQ) {
      learn(a, now(b));
      return learn(b, now(a));
    }
    if (ICmpInst::isUnsigned(predicate)) {
      if (now(b).mayBeNegative()) return;
      learn(a, {0, now(b).high});
    }
    const int gap = ICmpInst::isLT(predicate) ? 1 : 0;
    const Interval left = now(a);
    const Interval right = now(b);
    if (left.low + gap > right.high) return;
    if (gap == 1 && orders_.insert({withoutExtension(a), withoutExtension(b)}).second)
      undo_.push_back({withoutExtension(a), std::nullopt, withoutExtension(b)});
    learn(a, {left.low, right.high - gap});
    learn(b, {left.low + gap, right.high});
  }

  /// The outcome of a comparison whose operands an earlier test has put in order, as a loop's test
  /// does for the check of an index.
  std::optional<bool> repeatedOutcome(const Instruction& instruction) const {
    const auto* test = llvm::dyn_cast<ICmpInst>(&instruction);
    if (test == nullptr) return std::nullopt;
    for (const unsigned side : {0U, 1U}) {
      const llvm::Value* less = test->getOperand(side);
      if (orders_.contains(
              {withoutExtension(less), withoutExtension(test->getOperand(1 - side))}) &&
          !(test->isUnsigned() && now(less).mayBeNegative())) {
        return ICmpInst::compare(llvm::APInt(2, side), llvm::APInt(2, 1 - side),
                                 test->getPredicate());
      }
    }
    return std::nullopt;
  }

  void learnCondition(const llvm::Value* condition, bool holds, unsigned depth = 0) {
    learn(condition, truth(holds));
    const auto* instruction = llvm::dyn_cast<Instruction>(condition);
    if (instruction == nullptr || depth == kMaxFactDepth) return;
    if (const auto* test = llvm::dyn_cast<ICmpInst>(instruction)) {
      learnComparison(holds ? test->getPredicate() : test->getInversePredicate(),
                      test->getOperand(0), test->getOperand(1));
    } else if (instruction->getOpcode() == (holds ? Instruction::And : Instruction::Or)) {
      for (const llvm::Value* part : instruction->operands())
        learnCondition(part, holds, depth + 1);
    } else if (const llvm::Value* negated = complementedIn(*instruction)) {
      learnCondition(negated, !holds, depth + 1);
    }
  }

  void learnEdge(const llvm::BasicBlock& from, const llvm::BasicBlock& to) {
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(from.getTerminator());
    if (branch != nullptr && from.getUniqueSuccessor() == nullptr) {
      learnCondition(branch->getCondition(), branch->getSuccessor(0) == &to);
    }
  }

  void noteUse(const llvm::Use& use) {
    if (const auto fact = facts_.find(use.get()); fact != facts_.end()) {
      ranges_.narrowedUses_[&use] = fact->second;
    } else {
      ranges_.narrowedUses_.erase(&use);
    }
  }

  void visitBlock(const llvm::BasicBlock& block) {
    if (const llvm::BasicBlock* from = block.getSinglePredecessor()) learnEdge(*from, block);
    for (const Instruction& instruction : block) visitInstruction(instruction);
    for (const llvm::BasicBlock* to : llvm::successors(&block)) {
      hasLoop_ = hasLoop_ || order_.at(to) <= order_.at(&block);
      const size_t facts = undo_.size();
      learnEdge(block, *to);
      for (const llvm::PHINode& phi : to->phis()) {
        noteUse(phi.getOperandUse(phi.getBasicBlockIndex(&block)));
      }
      forgetAfter(facts);
    }
  }

  void visitInstruction(const Instruction& instruction) {
    if (!llvm::isa<llvm::PHINode>(instruction)) {
      for (const llvm::Use& use : instruction.operands()) {
        if (isOpen(use->getType())) noteUse(use);
      }
    }
    if (instruction.getType()->isIntegerTy()) {
      const unsigned bits = bitsOf(instruction.getType());
      const std::optional<bool> outcome = repeatedOutcome(instruction);
      Interval range = outcome ? truth(*outcome) : ranges_.exact(instruction);
      if (range.isPoint()) range.low = range.high = signedValue(range.low, bits);
      ranges_.values_[&instruction] = range.fits(bits) ? range : Interval::ofSigned(bits);
    } else if (ir::intrinsicOf(&instruction) == ir::Intrinsic::Fault) {
      learnCondition(instruction.getOperand(0), false);
    } else if (ir::intrinsicOf(&instruction) == ir::Intrinsic::Allocate) {
      learn(instruction.getOperand(0), {0, kMaxAllocation});
    }
  }

  Ranges& ranges_;
  llvm::DominatorTree tree_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> order_;
  std::unordered_map<const llvm::Value*, Interval> facts_;
  llvm::DenseSet<std::pair<const llvm::Value*, const llvm::Value*>> orders_;  ///< Signed, strict.
  std::vector<Change> undo_;
  bool hasLoop_ = false;
};

Ranges::Ranges(llvm::Function& function) {
  Walk walk(*this, function);
  if (!walk.run()) return;
  for (unsigned round = 1; round < kWalksForLoops; ++round) walk.run();
}

Interval Ranges::of(const llvm::Value* value) const {
  if (const std::optional<mpz_class> number = numberOf(value)) return {*number, *number};
  const auto found = values_.find(value);
  return found != values_.end() ? found->second : Interval::ofSigned(bitsOf(value->getType()));
}

Interval Ranges::at(const llvm::Use& use) const {
  const auto found = narrowedUses_.find(&use);
  return found != narrowedUses_.end() ? found->second : of(use.get());
}

Interval Ranges::exact(const Instruction& instruction) const {
  const auto operand = [&](unsigned index) { return at(instruction.getOperandUse(index)); };
  const auto operandBits = [&] { return bitsOf(instruction.getOperand(0)->getType()); };
  if (instruction.isBinaryOp()) {
    if (complementedIn(instruction) != nullptr) return Interval{-1, -1} - operand(0);
    return binaryOf(instruction.getOpcode(), operand(0), operand(1), operandBits());
  }
  switch (instruction.getOpcode()) {
    case Instruction::Trunc:
    case Instruction::SExt:
    case Instruction::PtrToInt:
    case Instruction::Freeze:
      return operand(0);
    case Instruction::ZExt:
      return operand(0).asUnsigned(operandBits());
    case Instruction::Select:
      return operand(1).hull(operand(2));
    case Instruction::ICmp:
      return comparisonOf(llvm::cast<ICmpInst>(instruction).getPredicate(), operand(0), operand(1),
                          operandBits());
    case Instruction::PHI:
      return ofPhi(llvm::cast<llvm::PHINode>(instruction));
    default:
      return Interval::ofSigned(bitsOf(instruction.getType()));
  }
}

// A value that is the phi itself plus a step >= 0, without wrapping, cannot lower its least value.
Interval Ranges::ofPhi(const llvm::PHINode& phi) const {
  std::optional<mpz_class> low;
  std::optional<mpz_class> high;
  for (const llvm::Use& use : phi.incoming_values()) {
    const Interval range = at(use);
    const Interval step = stepOf(phi, use.get()).value_or(Interval{-1, 1});
    if (step.low < 0) low = std::min(low.value_or(range.low), range.low);
    if (step.high > 0) high = std::max(high.value_or(range.high), range.high);
  }
  return low && high ? Interval{*low, *high} : Interval::ofSigned(bitsOf(phi.getType()));
}

std::optional<Interval> Ranges::stepOf(const llvm::PHINode& phi, const llvm::Value* next) const {
  const auto* step = llvm::dyn_cast<llvm::BinaryOperator>(next);
  if (step == nullptr || step->getOperand(0) != &phi) return std::nullopt;
  if (!exact(*step).fits(bitsOf(phi.getType()))) return std::nullopt;
  Interval amount = at(step->getOperandUse(1));
  if (step->getOpcode() == Instruction::Add) return amount;
  if (step->getOpcode() == Instruction::Sub) return Interval{0, 0} - amount;
  return std::nullopt;
}

}  // namespace secc::backend::codegen
