#include <llvm/IR/PatternMatch.h>

#include "middle/marks.h"
#include "middle/reductions/iteration_model.h"
#include "middle/reductions/rewrites.h"
#include "middle/specialise/addresses.h"

namespace secc::middle {
namespace {

using Node = Diagrams::Node;
using Writer = IterationModel::Writer;

/// A flag that *waits* in one state until the first *hit*, and then stays in the other.
class StickyFlag {
 public:
  /// `followers` are the carried values that depend on the flag, the flag included.
  StickyFlag(const Site& site, PHINode& flag, ArrayRef<PHINode*> followers)
      : facts_(site.facts),
        flag_(flag),
        followers_(followers),
        model_(facts_, followers, site.open) {}

  bool recognise() {
    const Node isSet = model_.of(&flag_);
    const Node next = model_.nextOf(flag_);
    waitsWhileSet_ = model_.implies(next, isSet);
    if (!waitsWhileSet_ && !model_.implies(isSet, next)) return false;
    const Node waits = waitsWhileSet_ ? isSet : model_.negate(isSet);
    const Node willWait = waitsWhileSet_ ? next : model_.negate(next);
    flips_ = model_.both(waits, model_.negate(willWait));
    hit_ = model_.given(flips_, model_[isSet].atom, waitsWhileSet_);

    // Only the first hit matters, so a flag that is steady until then counts as it was at first.
    for (PHINode* other : followers_) {
      if (other != &flag_ && widthOf(other) == 1 &&
          model_.choose(willWait, model_.nextOf(*other), model_.of(other)) == model_.of(other)) {
        steady_[other] = facts_.initialOf(*other);
      }
    }
    const ValueSet later = facts_.dependents(&flag_, true);
    for (const Diagrams::Atom atom : model_.atomsOf(hit_)) {
      Value* tested = model_.valueOf(atom);
      if ((model_.dependsOnState(tested) || later.contains(tested)) && !steady_.contains(tested))
        return false;
    }
    if (waitsThroughMemory(later)) return false;
    if (waitsWhileSet_) assume(facts_.initialOf(flag_));
    findFirstMatches();
    return hit_ != Diagrams::kFalse && !model_.isExhausted();
  }

  void rewrite() {
    llvm::Loop& loop = facts_.loop;
    Writer before(model_, *loop.getLoopPreheader()->getTerminator());
    Type* type = before.builder.getInt64Ty();
    Value* initial = facts_.initialOf(flag_);
    waitsAtFirst_ = waitsWhileSet_ ? initial : before.builder.CreateNot(initial);
    Value* start = before.builder.getInt64(0);
    // A loop around this one may have the same sticky flag, and must be able to see that.
    if (loop.isOutermost()) {
      start = before.count(before.builder.CreateNot(waitsAtFirst_), type);
      waitsAtFirst_ = before.builder.getTrue();
    }
    hits_ = PHINode::Create(type, 2, "hits", loop.getHeader()->begin());
    hits_->addIncoming(start, loop.getLoopPreheader());

    Writer end(model_, *loop.getLoopLatch()->getTerminator(), steady_);
    hits_->addIncoming(
        end.builder.CreateAdd(hits_, end.count(end.write(hit_), type), "", true, true),
        loop.getLoopLatch());
    std::vector<std::pair<Value*, Value*>> replacements;
    for (Instruction* flip : flipTests_) {
      Writer there(model_, *flip, steady_);
      replacements.emplace_back(
          flip, there.builder.CreateLogicalAnd(isFirst(there, hit_), waitsAtFirst_));
    }

    IRBuilder<> top(&*loop.getHeader()->getFirstInsertionPt());
    top.SetCurrentDebugLocation(end.builder.getCurrentDebugLocation());
    hasNoHits_ = top.CreateICmpSLE(hits_, top.getInt64(0));
    for (const FirstMatch& match : matches_) sumUp(match, top, end);
    Value* waits = top.CreateLogicalAnd(hasNoHits_, waitsAtFirst_);
    replacements.emplace_back(&flag_, waitsWhileSet_ ? waits : top.CreateNot(waits));
    llvm::append_range(replacements, totals_);
    for (const auto& [old, fresh] : replacements) old->replaceAllUsesWith(fresh);
  }

 private:
  /// A value that only the first hit may change.
  struct FirstMatch {
    PHINode* phi;
    Node condition;  ///< For it to change, if the flag waits.
    Node value;
    Node guard = Diagrams::kTrue;  ///< A part of the condition that is steady.
  };

  /// Whether an iteration tests what the last one stored under the flag, as an insertion sort does.
  bool waitsThroughMemory(const ValueSet& later) {
    llvm::SetVector<Value*> tested;
    for (const Diagrams::Atom atom : model_.atomsOf(hit_)) tested.insert(model_.valueOf(atom));
    Addresses addresses;
    for (size_t index = 0; index < tested.size(); ++index) {
      auto* step = dyn_cast<Instruction>(tested[index]);
      if (step == nullptr || !facts_.loop.contains(step)) continue;
      tested.insert(step->op_begin(), step->op_end());
      if (!isa<LoadInst>(step)) continue;
      const Address read = addresses.of(undiverted(step->getOperand(0)));
      for (const Value* value : later) {
        const auto* store = dyn_cast<StoreInst>(value);
        if (store == nullptr || regionOf(*store) != regionOf(*step)) continue;
        const Address written = addresses.of(undiverted(store->getOperand(1)));
        if (written.base != read.base || written.offset != read.offset || read.isStatic)
          return true;
      }
    }
    return false;
  }

  /// Hits count only if the flag waits at first, so what that implies need not be tested.
  void assume(Value* condition) {
    using namespace llvm::PatternMatch;
    Value* first = nullptr;
    Value* second = nullptr;
    if (!match(condition, m_LogicalAnd(m_Value(first), m_Value(second)))) return;
    for (const Diagrams::Atom atom : model_.atomsOf(hit_)) {
      Value* negated = nullptr;
      if (match(first, m_Not(m_Value(negated))) &&
          match(model_.valueOf(atom), m_Not(m_Specific(negated))) &&
          facts_.loop.isLoopInvariant(model_.valueOf(atom))) {
        hit_ = model_.given(hit_, atom, true);
      }
    }
    assume(second);
  }

  void findFirstMatches() {
    const Diagrams::Atom flag = model_[model_.of(&flag_)].atom;
    for (PHINode* phi : followers_) {
      const Node changes = model_.changes(*phi);
      const bool canStay = facts_.isSum(*phi) && facts_.loop.isOutermost();
      if (phi == &flag_ || canStay || !model_.implies(changes, flips_)) continue;
      const Node value = model_.within(changes, model_.nextOf(*phi));
      if (model_.usesState(value)) continue;
      // Each change is a hit, also in switched-off code, so that there is never a second.
      const Node condition = model_.both(hit_, model_.given(changes, flag, waitsWhileSet_));
      FirstMatch& match = matches_.emplace_back(FirstMatch{phi, condition, value});
      const Node guard = model_.possibly(match.condition, [&](Diagrams::Atom atom) {
        return !steady_.contains(model_.valueOf(atom));
      });
      if (model_.both(guard, hit_) == match.condition) match = {phi, hit_, value, guard};
    }
    for (Instruction& test : instructionsIn(facts_.loop)) {
      if (test.getType()->isIntegerTy(1) && isPure(test) && model_.dependsOnState(&test) &&
          model_.of(&test) == flips_) {
        flipTests_.push_back(&test);
      }
    }
  }

  /// `condition > hits` is `condition && hits == 0`, in one sign test that a choice can use as is.
  Value* isFirst(Writer& writer, Node condition) {
    Value* holds = writer.count(writer.write(condition), hits_->getType());
    return writer.builder.CreateICmpSGT(holds, hits_);
  }

  /// The value changes at most once, from its initial value, so the update is a sum.
  void sumUp(const FirstMatch& match, IRBuilder<>& top, Writer& end) {
    llvm::Loop& loop = facts_.loop;
    Value* changes = isFirst(end, match.condition);
    const auto once = [&](Value* value, Value* base) {
      PHINode* sum = PHINode::Create(base->getType(), 2, "", loop.getHeader()->begin());
      sum->addIncoming(base, loop.getLoopPreheader());
      sum->addIncoming(
          ir::emit(end.builder, Intrinsic::Update, base->getType(), {changes, value, sum, base}),
          loop.getLoopLatch());
      return sum;
    };
    Value* initial = facts_.initialOf(*match.phi);
    Value* value = end.write(match.value);
    if (loop.isOutermost()) {
      if (match.guard != Diagrams::kTrue)
        value = end.builder.CreateSelect(end.write(match.guard), value, initial);
      totals_.emplace_back(match.phi, once(value, initial));
      return;
    }

    // Apply the outer loop's carried value last, so that it stays a reduction of that loop.
    ValueMap none;
    value = facts_.isInvariant(value) ? facts_.recompute(value, top, none)
                                      : once(value, Constant::getNullValue(value->getType()));
    Value* hasChanged =
        match.condition == hit_ ? top.CreateNot(hasNoHits_) : once(top.getTrue(), top.getFalse());
    Writer before(model_, *loop.getLoopPreheader()->getTerminator(), steady_);
    Value* may = before.builder.CreateLogicalAnd(before.write(match.guard), waitsAtFirst_);
    totals_.emplace_back(match.phi,
                         top.CreateSelect(top.CreateLogicalAnd(hasChanged, may), value, initial));
  }

  const LoopFacts& facts_;
  PHINode& flag_;
  ArrayRef<PHINode*> followers_;
  IterationModel model_;
  bool waitsWhileSet_ = false;
  Node flips_ = 0;
  Node hit_ = 0;
  ValueMap steady_;
  std::vector<FirstMatch> matches_;
  std::vector<Instruction*> flipTests_;

  Value* waitsAtFirst_ = nullptr;
  PHINode* hits_ = nullptr;
  Value* hasNoHits_ = nullptr;
  std::vector<std::pair<Value*, Value*>> totals_;
};

}  // namespace

bool countStickyFlag(const Site& site) {
  // A flag in a loop's condition comes after the predicate that it ends, and is better taken first.
  for (PHINode* flag : llvm::reverse(site.carried)) {
    if (!flag->getType()->isIntegerTy(1) || site.facts.isSum(*flag)) continue;
    const ValueSet later = site.facts.dependents(flag, true);
    // A loop around this one must also see through the sum that tells whether an exit was taken.
    SmallVector<PHINode*> followers;
    for (PHINode& phi : site.facts.loop.getHeader()->phis()) {
      if (later.contains(&phi) && (llvm::is_contained(site.carried, &phi) ||
                                   (widthOf(&phi) == 1 && !site.facts.loop.isOutermost()))) {
        followers.push_back(&phi);
      }
    }
    StickyFlag sticky(site, *flag, followers);
    if (!sticky.recognise()) continue;
    sticky.rewrite();
    return true;
  }
  return false;
}

}  // namespace secc::middle
