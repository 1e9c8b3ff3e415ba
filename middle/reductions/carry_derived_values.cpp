#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <deque>

#include "middle/analysis/private_access.h"
#include "middle/analysis/value_ranges.h"
#include "middle/marks.h"
#include "middle/reductions/iteration_model.h"
#include "middle/reductions/loop_facts.h"
#include "middle/reductions/reductions.h"
#include "middle/reductions/web.h"
#include "support/ir/reals.h"

namespace secc::middle {
namespace {

/// This keeps the time linear.
constexpr size_t kMostComparedImages = 256;

/// `x < 0 ? -x : x`, or `x > y ? x - y : y - x`.
bool isAbsoluteValue(const Instruction& choice) {
  using namespace llvm::PatternMatch;
  const auto isDifference = [](Value* result, Value* left, Value* right) {
    return match(result, m_NSWSub(m_Specific(left), m_Specific(right))) ||
           (result == left && match(right, m_Zero()));
  };
  const auto* test = isa<SelectInst>(choice) ? dyn_cast<ICmpInst>(choice.getOperand(0)) : nullptr;
  if (test == nullptr || !test->isSigned()) return false;
  const bool isLess = ICmpInst::isLT(test->getPredicate()) || ICmpInst::isLE(test->getPredicate());
  Value* low = test->getOperand(isLess ? 0 : 1);
  Value* high = test->getOperand(isLess ? 1 : 0);
  return isDifference(choice.getOperand(1), high, low) &&
         isDifference(choice.getOperand(2), low, high);
}

/// A sum of squares and absolute values, as a distance is. It is never negative, unless a signed
/// overflow has made it mean nothing.
bool isMagnitude(Value* value) {
  using namespace llvm::PatternMatch;
  llvm::SmallSetVector<Value*, 8> terms;
  terms.insert(value);
  for (size_t index = 0; index < terms.size(); ++index) {
    if (match(terms[index], m_CombineOr(m_NonNegative(), m_ZExt(m_Value())))) continue;
    auto* term = dyn_cast<Instruction>(terms[index]);
    if (term == nullptr) return false;
    const std::optional<ir::RealOperation> real = ir::realOperationOf(term);
    const bool isProduct =
        match(term, m_NSWMul(m_Value(), m_Value())) || real == ir::RealOperation::Multiply;
    if (isAbsoluteValue(*term) || (isProduct && term->getOperand(0) == term->getOperand(1)))
      continue;
    if (isMerge(term)) {
      terms.insert(armsOf(*term).begin(), armsOf(*term).end());
    } else if (isa<llvm::SExtInst>(term) || real == ir::RealOperation::FromInteger) {
      terms.insert(term->getOperand(0));
    } else if (match(term, m_NSWAdd(m_Value(), m_Value()))) {
      terms.insert(term->op_begin(), term->op_end());
    } else {
      return false;
    }
  }
  return true;
}

/// Works on one function. Its blocks stay as they are until `finish`.
class Deriver {
 public:
  Deriver(Function& function, PrivateValues& privateValues, std::optional<ValueRanges>& ranges)
      : function_(function), nest_(function), privateValues_(privateValues), ranges_(ranges) {
    for (Instruction& step : llvm::instructions(function)) {
      if (isa<LoadInst, ICmpInst>(step) && privateValues.contains(&step) &&
          nest_.loops.getLoopFor(step.getParent()))
        candidates_.push_back(&step);
    }
  }

  bool hasWork() const { return !candidates_.empty(); }

  void run() {
    for (Instruction* candidate : candidates_) {
      if (const std::optional<PrivateAccess> read = PrivateAccess::of(*candidate))
        carryRead(*candidate, *read);
    }
    for (Instruction* candidate : candidates_) {
      if (auto* test = dyn_cast<ICmpInst>(candidate)) carryTest(*test);
    }
  }

  void finish() {
    for (const auto& [fault, mayHappen] : rareFaults_)
      fault->moveBefore(llvm::SplitBlockAndInsertIfThen(mayHappen, fault, false));
  }

 private:
  void noteAdditions(const llvm::Loop& loop) {
    SmallVector<BasicBlock*> blocks = {loop.getLoopPreheader()};
    llvm::append_range(blocks, loop.blocks());
    privateValues_.update(blocks);
  }

  /// The one private value that `value` is made from by casts, and by arithmetic with open values.
  Value* sourceOf(Value* value) const {
    for (auto* step = dyn_cast<Instruction>(value);
         step != nullptr && (step->isCast() || step->isIntDivRem() ||
                             isa<llvm::AddOperator, llvm::SubOperator, llvm::MulOperator>(step));
         step = dyn_cast<Instruction>(value)) {
      const auto isPrivate = [&](const Value* operand) { return privateValues_.contains(operand); };
      if (llvm::count_if(step->operands(), isPrivate) != 1) break;
      value = *llvm::find_if(step->operands(), isPrivate);
    }
    return value;
  }

  /// The outermost loop that `fits`, of `loop` and those around it.
  const LoopFacts* widest(llvm::Loop* loop, llvm::function_ref<bool(const LoopFacts&)> fits) {
    const LoopFacts* found = nullptr;
    for (; loop != nullptr && loop->isLoopSimplifyForm(); loop = loop->getParentLoop()) {
      const LoopFacts& facts = facts_.try_emplace(loop, nest_, *loop).first->second;
      if (!fits(facts)) break;
      found = &facts;
    }
    return found;
  }

  /// Structural equality. Loads may match, since the loop does not write their region.
  static bool isSameImage(Value* first, Value* second) {
    auto* left = dyn_cast<Instruction>(first);
    auto* right = dyn_cast<Instruction>(second);
    if (first == second || left == nullptr || right == nullptr) return first == second;
    if (left->getParent() != right->getParent() || !left->isSameOperationAs(right)) return false;
    if (isa<LoadInst>(left))
      return isSameImage(undiverted(left->getOperand(0)), undiverted(right->getOperand(0)));
    return isPure(*left) &&
           std::equal(left->op_begin(), left->op_end(), right->op_begin(), isSameImage);
  }

  /// Functions that agree on all the leaves are carried once.
  Value* carryOnce(const Web& web, Web::Images images) {
    if (carried_.size() > kMostComparedImages) carried_.pop_front();
    for (Web::Images& earlier : carried_) {
      const auto agrees = [&](bool isNegated) {
        return llvm::all_of(images, [&](const auto& leaf) {
          const auto other = earlier.find(leaf.first);
          if (other == earlier.end()) return false;
          if (!isNegated) return isSameImage(leaf.second, other->second);
          return isa<Constant>(leaf.second) && widthOf(leaf.second) == 1 &&
                 other->second == llvm::ConstantExpr::getNot(cast<Constant>(leaf.second));
        });
      };
      if (agrees(false)) return web.carry(earlier);
      if (!agrees(true)) continue;
      auto& root = *cast<Instruction>(web.nodes.front().front());
      return IRBuilder<>(&**root.getInsertionPointAfterDef()).CreateNot(web.carry(earlier));
    }
    return web.carry(carried_.emplace_back(std::move(images)));
  }

  // Reads.

  void carryRead(Instruction& load, const PrivateAccess& read) {
    Web::Tuple sources;
    for (const PrivateAccess::Dimension& dimension : read.dimensions)
      sources.push_back(sourceOf(dimension.index));
    const ValueSet given(sources.begin(), sources.end());
    const LoopFacts* facts =
        widest(nest_.loops.getLoopFor(load.getParent()), [&](const auto& loop) {
          return !loop.writes(regionOf(load)) && loop.isInvariant(load.getOperand(0), given);
        });
    if (facts == nullptr) return;
    const Web web(*facts, privateValues_, sources);
    const auto isPrivate = [&](const Value* value) { return privateValues_.contains(value); };
    if (!web.isCarried() || llvm::any_of(web.leaves, [&](const Web::Leaf& leaf) {
          return llvm::any_of(leaf.values, isPrivate);
        })) {
      return;
    }

    const bool hasSentinel = llvm::any_of(web.leaves, [](const Web::Leaf& leaf) {
      using namespace llvm::PatternMatch;
      return llvm::any_of(leaf.values, [](Value* value) { return match(value, m_Negative()); });
    });
    Web::Images entries;
    std::vector<Web::Images> isWrong(read.dimensions.size());
    for (const Web::Leaf& leaf : web.leaves) {
      IRBuilder<> builder(web.placeOf(leaf));
      ValueMap values;
      for (const auto& [source, value] : llvm::zip(sources, leaf.values)) values[source] = value;
      const auto atLeaf = [&](Value* value) { return facts->recompute(value, builder, values); };
      Value* isOutside = builder.getFalse();
      Value* address = atLeaf(read.base);
      for (const auto& [dimension, images] : llvm::zip(read.dimensions, isWrong)) {
        Value* index = stripTruncExt(builder, atLeaf(dimension.index), leaf);
        Value* count = atLeaf(dimension.count);
        images[leaf.values] =
            builder.CreateICmp(hasSentinel ? ICmpInst::ICMP_SGE : ICmpInst::ICMP_UGE, index, count);
        isOutside = builder.CreateOr(builder.CreateICmpUGE(index, count), isOutside);
        address = elementAt(builder, address, index, atLeaf(dimension.stride));
      }
      if (read.diversion != nullptr)
        isOutside = builder.CreateOr(atLeaf(read.diversion->getCondition()), isOutside);
      Instruction* entry = load.clone();
      entry->setOperand(0, divertedIf(builder, isOutside, address, regionOf(load)));
      entries[leaf.values] = builder.Insert(entry);
    }
    for (const auto& [dimension, images] : llvm::zip(read.dimensions, isWrong))
      guardFaults(dimension, web.carry(images, true), hasSentinel);
    load.replaceAllUsesWith(carryOnce(web, std::move(entries)));
    noteAdditions(facts->loop);
  }

  /// Removes a `trunc` and the extension that follows it, if the counter fits the narrow type.
  Value* stripTruncExt(IRBuilder<>& builder, Value* index, const Web::Leaf& leaf) {
    using namespace llvm::PatternMatch;
    Value* narrow = nullptr;
    Value* counter = nullptr;
    if (!match(index, m_ZExtOrSExt(m_CombineAnd(m_Value(narrow), m_Trunc(m_Value(counter))))))
      return index;
    const unsigned spare = isa<llvm::SExtInst>(index) ? 1 : 0;
    const bool fits = llvm::all_of(leaf.takenIn, [&](const BasicBlock* block) {
      return ranges_->at(counter, block->back()).getActiveBits() + spare <= widthOf(narrow);
    });
    return fits ? builder.CreateZExt(counter, index->getType()) : index;
  }

  /// Puts the bounds check behind an open test of whether any leaf so far was out of range. A
  /// sentinel such as -1 always is, so with one only the upper check moves.
  void guardFaults(const PrivateAccess::Dimension& dimension, Value* mayBeWrong, bool hasSentinel) {
    using namespace llvm::PatternMatch;
    const auto test = m_SpecificICmp(ICmpInst::ICMP_SGE, m_Specific(dimension.index),
                                     m_Specific(dimension.count));
    const auto sign = m_SpecificICmp(ICmpInst::ICMP_SLT, m_Specific(dimension.index), m_Zero());
    std::vector<User*> users(dimension.index->user_begin(), dimension.index->user_end());
    for (size_t index = 0; index < users.size(); ++index) {
      User* user = users[index];
      Value* below = nullptr;
      Value* above = nullptr;
      const auto isAbove =
          m_CombineAnd(m_Value(above), m_CombineOr(test, m_Select(test, m_Value(), m_Zero())));
      if (match(user, isAbove) || match(user, m_Add(m_Value(), isAbove))) {
        llvm::append_range(users, user->users());
      } else if (ir::intrinsicOf(user) == Intrinsic::PrivateFault &&
                 match(user->getOperand(0), m_Add(m_Value(below), isAbove))) {
        Instruction* rare = cast<Instruction>(user)->clone();
        rare->insertBefore(cast<Instruction>(user));
        if (hasSentinel || !match(below, m_CombineOr(sign, m_Select(sign, m_Value(), m_Zero())))) {
          rare->setOperand(0, above);
          user->setOperand(0, below);
        } else {
          user->setOperand(0, ConstantInt::getFalse(user->getContext()));
        }
        rareFaults_.emplace_back(rare, mayBeWrong);
      }
    }
  }

  // Tests.

  void carryTest(ICmpInst& test) {
    const unsigned side = privateValues_.contains(test.getOperand(0)) ? 0 : 1;
    if (privateValues_.contains(test.getOperand(1 - side))) return;
    Value* source = sourceOf(test.getOperand(side));
    if (!isMerge(source)) return;
    const LoopFacts* facts =
        widest(nest_.loops.getLoopFor(test.getParent()),
               [&](const auto& loop) { return loop.isInvariant(&test, {source}); });
    if (facts == nullptr) return;
    const Web web(*facts, privateValues_, {source}, nullptr, isAbsoluteValue);
    if (!web.isCarried()) return;

    Web::Images images;
    llvm::SmallPtrSet<Value*, 2> inLoop;
    for (const Web::Leaf& leaf : web.leaves) {
      IRBuilder<> builder(web.placeOf(leaf));
      ValueMap values = {{source, leaf.values.front()}};
      std::optional<bool> known = outcomeOf(test, source, leaf);
      if (!known) known = outcomeIfTaken(test, web, leaf);
      Value* image = known ? builder.getInt1(*known) : facts->recompute(&test, builder, values);
      images[leaf.values] = image;
      if (!isOnlyInitial(web, leaf)) inLoop.insert(image);
    }
    const bool isFlag = inLoop.size() == 1 && isa<Constant>(*inLoop.begin());
    const std::optional<bool> waits = isFlag ? std::nullopt : guardsChanges(test, source);
    if (!isFlag && !waits) return;
    Value* carried = carryOnce(web, std::move(images));
    if (waits && test.isEquality() && *waits == test.isTrueWhenEqual() &&
        test.getOperand(side) == source) {
      changeOnce(*cast<PHINode>(source), carried, *waits);
    }
    test.replaceAllUsesWith(carried);
    noteAdditions(facts->loop);
  }

  /// Whether a leaf is only ever the initial value of a loop.
  bool isOnlyInitial(const Web& web, const Web::Leaf& leaf) const {
    return llvm::all_of(leaf.takenIn, [&](const BasicBlock* block) {
      const BasicBlock* next = block->getSingleSuccessor();
      return next != nullptr && nest_.loops.isLoopHeader(next) &&
             !nest_.loops.getLoopFor(next)->contains(block) &&
             llvm::none_of(web.nodes, [&](const Web::Tuple& node) {
               const auto* choice = cast<Instruction>(node.front());
               return choice->getParent() == block &&
                      llvm::is_contained(choice->operand_values(), leaf.values.front());
             });
    });
  }

  /// The outcome of `test` without which `source` never changes, if there is one.
  std::optional<bool> guardsChanges(ICmpInst& test, Value* source) {
    auto* phi = dyn_cast<PHINode>(source);
    llvm::Loop* loop = nest_.loops.getLoopFor(test.getParent());
    if (phi == nullptr || phi->getParent() != loop->getHeader()) return std::nullopt;
    const ValueSet open;
    IterationModel model(facts_.at(loop), phi, open);
    const Diagrams::Node changes = model.changes(*phi);
    for (const bool holds : {true, false}) {
      const Diagrams::Node guard = holds ? model.of(&test) : model.negate(model.of(&test));
      if (model.implies(changes, guard) && !model.isExhausted()) return holds;
    }
    return std::nullopt;
  }

  /// Lets `phi` change only where its flag flips. Any other update replaces the sentinel with
  /// itself.
  void changeOnce(PHINode& phi, Value* carried, bool waitsWhileSet) {
    auto* flag = dyn_cast<PHINode>(carried);
    if (flag == nullptr) return;
    BasicBlock* latch = nest_.loops.getLoopFor(phi.getParent())->getLoopLatch();
    IRBuilder<> builder(latch->getTerminator());
    Value* next = flag->getIncomingValueForBlock(latch);
    Value* flips = waitsWhileSet ? builder.CreateLogicalAnd(builder.CreateNot(next), flag)
                                 : builder.CreateLogicalAnd(next, builder.CreateNot(flag));
    phi.setIncomingValueForBlock(
        latch, builder.CreateSelect(flips, phi.getIncomingValueForBlock(latch), &phi));
  }

  /// The result of `test` with the leaf substituted for `source`, if it is a constant.
  std::optional<bool> outcomeOf(ICmpInst& test, Value* source, const Web::Leaf& leaf) {
    std::optional<bool> outcome;
    for (const BasicBlock* block : leaf.takenIn) {
      const std::optional<bool> here = outcomeIn(*block, test, source, leaf.values.front());
      if (!here || outcome == !*here) return std::nullopt;
      outcome = here;
    }
    return outcome;
  }

  /// The same, by a private filter that the leaf must pass, as in `x > 0 && (least == 0 || ...)`.
  std::optional<bool> outcomeIfTaken(ICmpInst& test, const Web& web, const Web::Leaf& leaf) {
    auto* phi = dyn_cast<PHINode>(test.getOperand(0));
    const llvm::Loop* loop = nest_.loops.getLoopFor(test.getParent());
    const auto isUpdate = [](const Web::Tuple& node) { return isa<CallInst>(node[0]); };
    const auto isHere = [&](const auto* block) { return nest_.loops.getLoopFor(block) == loop; };
    if (phi == nullptr || phi->getParent() != loop->getHeader() || loop != &web.facts.loop ||
        !llvm::all_of(leaf.takenIn, isHere) || llvm::any_of(web.nodes, isUpdate)) {
      return std::nullopt;
    }
    const ValueSet open;
    IterationModel model(facts_.at(loop), phi, open);
    const Diagrams::Node changes = model.changes(*phi);
    for (const Diagrams::Atom atom : model.atomsOf(changes)) {
      for (const bool holds : {true, false}) {
        if (model.given(changes, atom, !holds) != Diagrams::kFalse || model.isExhausted()) continue;
        if (const auto outcome = implied(model.valueOf(atom), holds, test, leaf.values.front()))
          return outcome;
      }
    }
    return std::nullopt;
  }

  std::optional<bool> implied(Value* condition, bool holds, ICmpInst& test, Value* leaf) const {
    return llvm::isImpliedCondition(condition, test.getPredicate(), leaf, test.getOperand(1),
                                    function_.getParent()->getDataLayout(), holds);
  }

  std::optional<bool> outcomeIn(const BasicBlock& block, ICmpInst& test, Value* source,
                                Value* leaf) {
    const ConstantRange left = rangeIn(block, test.getOperand(0), source, leaf);
    const ConstantRange right = rangeIn(block, test.getOperand(1), source, leaf);
    if (left.icmp(test.getPredicate(), right)) return true;
    if (left.icmp(test.getInversePredicate(), right)) return false;
    if (test.getOperand(0) != source) return std::nullopt;
    if (leaf == test.getOperand(1)) return test.isTrueWhenEqual();
    for (const auto& [condition, holds] : nest_.testsBefore(block)) {
      if (const std::optional<bool> outcome = implied(condition, holds, test, leaf)) return outcome;
    }
    return std::nullopt;
  }

  ConstantRange rangeIn(const BasicBlock& block, Value* value, Value* source, Value* leaf) {
    if (value == source) return rangeIn(block, leaf, nullptr, nullptr);
    if (!privateValues_.contains(value)) return ranges_->at(value, block.back());
    const auto* step = dyn_cast<Instruction>(value);
    const auto operand = [&](unsigned index) {
      return rangeIn(block, step->getOperand(index), source, leaf);
    };
    if (const auto* conversion = dyn_cast<CastInst>(value))
      return operand(0).castOp(conversion->getOpcode(), widthOf(value));
    if (source != nullptr)
      return operand(0).binaryOp(cast<llvm::BinaryOperator>(step)->getOpcode(), operand(1));
    const ConstantRange any = ConstantRange::getFull(widthOf(value));
    return isMagnitude(value) ? any.abs(/*IntMinIsPoison=*/true) : any;
  }

  Function& function_;
  const LoopNest nest_;
  PrivateValues& privateValues_;
  const std::optional<ValueRanges>& ranges_;
  std::vector<Instruction*> candidates_;
  std::map<const llvm::Loop*, LoopFacts> facts_;
  std::deque<Web::Images> carried_;
  std::vector<std::pair<Instruction*, Value*>> rareFaults_;
};

}  // namespace

bool carryDerivedValues(Module& module) {
  if (!hasAnyLoop(module)) return false;
  PrivateValues privateValues(module);
  std::optional<ValueRanges> ranges;  // Of open values, once the blocks are settled.
  std::deque<Deriver> functions;
  for (Function& function : definitionsIn(module))
    functions.emplace_back(function, privateValues, ranges);
  if (llvm::none_of(functions, std::mem_fn(&Deriver::hasWork))) return false;
  const Carriers carriers(module);
  ranges.emplace(module, carriers, &privateValues);
  for (Deriver& function : functions) function.run();
  for (Deriver& function : functions) function.finish();
  return true;
}

}  // namespace secc::middle
