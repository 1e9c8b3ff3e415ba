#include <llvm/ADT/MapVector.h>

#include "middle/marks.h"
#include "middle/reductions/merge_stack.h"
#include "middle/reductions/rewrites.h"
#include "middle/reductions/tournament.h"

namespace secc::middle {
namespace {

using llvm::CmpInst;
using Node = Diagrams::Node;
using Writer = IterationModel::Writer;

/// A score has at most 127 bits, of which the count of forced offers may take 48.
constexpr unsigned kMostKeyBits = 76;

/// A key without its extensions, which keep the order.
struct NarrowKey {
  Value* value;
  bool isSigned;
};

NarrowKey narrowed(const Tournament::Key& key) {
  NarrowKey narrow = {key.held, key.isSigned};
  while (isa<llvm::SExtInst, llvm::ZExtInst>(narrow.value)) {
    narrow.isSigned = narrow.isSigned && isa<llvm::SExtInst>(narrow.value);
    narrow.value = cast<Instruction>(narrow.value)->getOperand(0);
  }
  return narrow;
}

unsigned keyBitsOf(const Tournament& tournament) {
  unsigned bits = 0;
  for (const Tournament::Key& key : tournament.keys) bits += widthOf(narrowed(key).value);
  return bits;
}

/// Who needs the members of a tournament.
struct Readers {
  /// After the loop, or in a fault behind an open test that almost never holds.
  std::vector<Use*> rare;
  bool isEachIteration = false;
  bool onlyReduces = true;  ///< Nothing is stored, printed or passed to a function.
};

/// Whether `phi` is a choice or a sum. One that is both, as a count that starts again is, waits for
/// the iteration before in any case.
bool gainsFromIt(const Site& site, PHINode& phi) {
  IterationModel model(site.facts, &phi, site.open);
  if (!model.dependsOnState(site.facts.nextOf(phi))) return false;
  auto leaves = model.leavesOf(model.nextOf(phi));
  leaves.remove(&phi);
  const auto builds = [&](const Value* leaf) { return model.dependsOnState(leaf); };
  return llvm::all_of(leaves, builds) || llvm::none_of(leaves, builds);
}

Readers readersOf(const Site& site, const Tournament& tournament) {
  const LoopFacts& facts = site.facts;
  llvm::SetVector<Value*> reached;
  for (const Tournament::Member& member : tournament.members) reached.insert(member.phi);
  Readers readers;
  for (size_t index = 0; index < reached.size(); ++index) {
    for (Use& use : reached[index]->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      if (user->getParent() == nullptr || reached.contains(user)) continue;
      const bool isPhi = isa<PHINode>(user);
      if (!facts.loop.contains(user) || (ir::intrinsicOf(user) == Intrinsic::PrivateFault &&
                                         recordsRareFault(*user->getParent()))) {
        readers.rare.push_back(&use);
      } else if (isPure(*user) || (isPhi && !facts.nest.loops.isLoopHeader(user->getParent()))) {
        reached.insert(user);
      } else {
        readers.isEachIteration = true;
        const bool isReduced = isPhi && user->getParent() == facts.loop.getHeader() &&
                               gainsFromIt(site, *cast<PHINode>(user));
        readers.onlyReduces =
            readers.onlyReduces && (isReduced || MergeStack::isPush(*user) ||
                                    ir::intrinsicOf(user) == Intrinsic::PrivateFault);
      }
    }
  }
  return readers;
}

/// Each iteration pushes its offer on a `MergeStack`, under one number that decides every match:
/// its key, or else a *score*. From the top, a score holds the count of offers that were forced so
/// far, and the keys; or, for an offer that does not compete, something lower than any keys. Keys
/// that do not fit, such as reals, stay apart, and a match then takes two round trips.
class Rewriter {
 public:
  Rewriter(const Site& site, IterationModel& model, const Tournament& tournament, bool isRunning)
      : facts_(site.facts),
        model_(model),
        tournament_(tournament),
        end_(model, *facts_.loop.getLoopLatch()->getTerminator()),
        keyBits_(keyBitsOf(tournament) <= kMostKeyBits ? keyBitsOf(tournament) : 0) {
    IRBuilder<>& builder = end_.builder;
    const Node enabled = model.possibly(tournament.competes, std::not_fn(IterationModel::isOpen));
    competes_ = model.within(enabled, tournament.competes);
    depth_ = carry(builder.getInt32(0));
    Value* depth = depth_;
    if (!model.isOpenCondition(tournament.forces)) {
      forced_ = carry(builder.getIntN(keyBits_ == 0 ? 64 : 128, 0));
    } else if (tournament.forces != Diagrams::kFalse) {
      Value* forces = end_.write(tournament.forces);
      depth = builder.CreateSelect(forces, builder.getInt32(0), depth);
      wasForced_ = carry(builder.getFalse());
      setNext(wasForced_, builder.CreateOr(wasForced_, forces));
    }

    ValueMap offers;
    for (const auto& [phi, offer] : tournament.members) offers[phi] = end_.write(offer);
    MergeStack::Rules rules{.takesEqual = tournament.takesEqual && !tournament.keys.empty(),
                            .tallies = tournament.tallies.size(),
                            .firstNeverFalls = tournament.keys.empty(),
                            .firstCounts = tournament.keys.empty() && forced_ != nullptr &&
                                           tournament.tallies.empty() && enabled == Diagrams::kTrue,
                            .isRunning = isRunning};
    MergeStack::Entry entry = keysOf(offers, rules);
    for (const auto& [phi, offer] : tournament.members) {
      if (isFixed(offer)) continue;
      const auto* field = llvm::find(entry, offers[phi]);
      fields_[phi] = field - entry.begin();
      if (field == entry.end()) entry.push_back(offers[phi]);
    }
    for (PHINode* phi : tournament.tallies) {
      fields_[phi] = entry.size();
      entry.push_back(offers[phi]);
    }
    if (fields_.empty() && tournament.keys.empty()) {
      setNext(depth_, depth);
      return;
    }
    for (const Value* value : entry) rules.types.push_back(value->getType());
    stack_.emplace(*depth_->getFunction(), std::move(rules), site.regionCount);
    setNext(depth_, stack_->push(builder, end_.write(enabled), depth, entry));
  }

  void serve(const Readers& readers) {
    if (readers.isEachIteration) {
      for (const auto& [phi, value] : heldAt(*facts_.loop.getHeader()->getFirstInsertionPt()))
        const_cast<Value*>(phi)->replaceAllUsesWith(value);
      return;
    }
    llvm::MapVector<Instruction*, SmallVector<Use*>> places;
    for (Use* use : readers.rare) {
      auto* user = cast<Instruction>(use->getUser());
      places[isa<PHINode>(user) ? user->getParent()->getFirstNonPHI() : user].push_back(use);
    }
    for (const auto& [place, uses] : places) {
      Writer writer(model_, *place, heldAt(*place));
      for (Use* use : uses) {
        Value* value = writer.write(use->get());
        if (isa<PHINode>(use->getUser())) {
          use->getUser()->replaceAllUsesWith(value);
        } else {
          use->set(value);
        }
      }
    }
  }

 private:
  PHINode* carry(Value* initial) const {
    PHINode* phi = PHINode::Create(initial->getType(), 2, "", facts_.loop.getHeader()->begin());
    phi->addIncoming(initial, facts_.loop.getLoopPreheader());
    return phi;
  }

  void setNext(PHINode* phi, Value* next) const {
    phi->addIncoming(next, facts_.loop.getLoopLatch());
  }

  /// The same in every iteration.
  bool isFixed(Node offer) const {
    return model_[offer].leaf != nullptr && facts_.isInvariant(model_[offer].leaf);
  }

  static CmpInst::Predicate winning(bool prefersLess, bool isSigned) {
    const CmpInst::Predicate wins = prefersLess ? CmpInst::ICMP_SLT : CmpInst::ICMP_SGT;
    return isSigned ? wins : CmpInst::getUnsignedPredicate(wins);
  }

  Type* scoreType() const {
    return llvm::IntegerType::get(depth_->getContext(),
                                  keyBits_ > (forced_ != nullptr ? 0 : 60) ? 128 : 64);
  }

  Value* powerOfTwo(unsigned exponent) const {
    return ConstantInt::get(scoreType(),
                            APInt::getOneBitSet(scoreType()->getIntegerBitWidth(), exponent));
  }

  /// The keys as one number, of magnitude below 2^(keyBits + 1), that is greater if it is better.
  Value* meritOf(IRBuilder<>& builder, ValueMap members) const {
    Value* merit = Constant::getNullValue(scoreType());
    if (keyBits_ == 0) return merit;
    for (const Tournament::Key& key : tournament_.keys) {
      const auto [held, isSigned] = narrowed(key);
      Value* digit =
          builder.CreateIntCast(facts_.recompute(held, builder, members), scoreType(), isSigned);
      // A key that has overflowed would spill into the next digit, or below the lowest score.
      if (auto* conversion = dyn_cast<CastInst>(digit)) markNeedsOperandsInRange(*conversion);
      merit = builder.CreateNSWMul(merit, powerOfTwo(widthOf(held)));
      merit =
          key.prefersLess ? builder.CreateNSWSub(merit, digit) : builder.CreateNSWAdd(merit, digit);
    }
    return merit;
  }

  Value* lowestScore(IRBuilder<>& builder) const {
    return builder.CreateNeg(powerOfTwo(keyBits_ + 1));
  }

  Value* scoreOf(const ValueMap& offers) {
    IRBuilder<>& builder = end_.builder;
    Value* forced = nullptr;
    if (forced_ != nullptr) {
      Value* step = end_.count(end_.write(tournament_.forces), forced_->getType());
      if (!tournament_.keys.empty()) step = builder.CreateNSWMul(step, powerOfTwo(keyBits_ + 2));
      forced = builder.CreateNSWAdd(forced_, step);
      setNext(forced_, forced);
      if (tournament_.keys.empty()) return forced;
    }
    Value* score = meritOf(builder, offers);
    if (competes_ != Diagrams::kTrue)
      score = builder.CreateSelect(end_.write(competes_), score, lowestScore(builder));
    return forced != nullptr ? builder.CreateNSWAdd(forced, score) : score;
  }

  /// The values that decide a match.
  MergeStack::Entry keysOf(ValueMap offers, MergeStack::Rules& rules) {
    const bool isRanked = forced_ != nullptr || competes_ != Diagrams::kTrue;
    if (tournament_.keys.empty() || (keyBits_ != 0 && (isRanked || tournament_.keys.size() > 1))) {
      rules.laterWins = {CmpInst::ICMP_SGT};
      return {scoreOf(offers)};
    }
    MergeStack::Entry entry;
    rules.hasRank = isRanked;
    if (isRanked) entry.push_back(scoreOf(offers));
    for (const Tournament::Key& key : tournament_.keys) {
      const auto [held, isSigned] = narrowed(key);
      rules.laterWins.push_back(winning(key.prefersLess, isSigned));
      entry.push_back(facts_.recompute(held, end_.builder, offers));
    }
    return entry;
  }

  /// Key by key, as a program would write it, so that a loop around this one recognises it.
  Value* isBetter(IRBuilder<>& builder, ValueMap& offer, ValueMap& held, bool orEqual) const {
    Value* wins = nullptr;
    for (const Tournament::Key& key : llvm::reverse(tournament_.keys)) {
      Value* first = facts_.recompute(key.held, builder, offer);
      Value* second = facts_.recompute(key.held, builder, held);
      const CmpInst::Predicate order = winning(key.prefersLess, key.isSigned);
      Value* decides = builder.CreateICmp(orEqual ? CmpInst::getNonStrictPredicate(order) : order,
                                          first, second);
      wins = wins == nullptr
                 ? decides
                 : builder.CreateSelect(builder.CreateICmpEQ(first, second), wins, decides);
    }
    return wins;
  }

  /// What the members hold in this iteration. Their initial values come in last, for the sake of a
  /// loop around this one.
  ValueMap heldAt(Instruction& place) {
    IRBuilder<> builder(&place);
    builder.SetCurrentDebugLocation(end_.builder.getCurrentDebugLocation());
    const MergeStack::Entry winner = stack_ ? stack_->winner(builder, depth_) : MergeStack::Entry();
    ValueMap best;
    ValueMap initial;
    for (const auto& [phi, offer] : tournament_.members) {
      ValueMap none;
      best[phi] = fields_.contains(phi) ? winner[fields_[phi]]
                                        : facts_.recompute(model_[offer].leaf, builder, none);
      initial[phi] = facts_.initialOf(*phi);
    }
    const auto takes = [&](bool orEqual) {
      Value* wins = builder.getFalse();
      if (!tournament_.keys.empty()) {
        wins = isBetter(builder, best, initial, orEqual);
        if (Value* flag = initial.lookup(tournament_.vacancy))
          wins = builder.CreateLogicalOr(tournament_.isVacantIfSet ? flag : builder.CreateNot(flag),
                                         wins);
        if (competes_ != Diagrams::kTrue)
          wins = builder.CreateLogicalAnd(
              wins, builder.CreateICmpSGT(winner.front(), lowestScore(builder)));
      }
      if (wasForced_ != nullptr) wins = builder.CreateLogicalOr(wasForced_, wins);
      if (forced_ == nullptr) return wins;
      Value* none = Constant::getNullValue(forced_->getType());
      return builder.CreateLogicalOr(builder.CreateICmpSGT(forced_, none), wins);
    };
    Value* wins = takes(false);
    Value* winsOrTies = takes(true);
    ValueMap held;
    Value* hasOffers = stack_ ? builder.CreateIsNotNull(depth_) : nullptr;
    for (const auto& [phi, offer] : tournament_.members) {
      Value* chosen = llvm::is_contained(tournament_.tallies, phi)
                          ? MergeStack::tally(builder, wins, winsOrTies, initial[phi], best[phi])
                          : builder.CreateSelect(tournament_.takesEqual ? winsOrTies : wins,
                                                 best[phi], initial[phi]);
      held[phi] = stack_ ? builder.CreateSelect(hasOffers, chosen, initial[phi]) : chosen;
    }
    return held;
  }

  const LoopFacts& facts_;
  IterationModel& model_;
  const Tournament& tournament_;
  Writer end_;
  unsigned keyBits_;   ///< In the score.
  Node competes_ = 0;  ///< In the iterations that push an offer.
  PHINode* depth_ = nullptr;
  PHINode* forced_ = nullptr;     ///< The count in the score, if forcing is private.
  PHINode* wasForced_ = nullptr;  ///< If it is open. Each time, it empties the stack.
  DenseMap<const PHINode*, size_t> fields_;
  std::optional<MergeStack> stack_;
};

bool isWorthPlaying(const Tournament& tournament, const Readers& readers, Tournaments kind) {
  if (readers.isEachIteration) return kind == Tournaments::Running && readers.onlyReduces;
  return !tournament.keys.empty() || kind != Tournaments::Compared;
}

}  // namespace

bool playTournament(const Site& site, Tournaments kind) {
  const LoopFacts& facts = site.facts;
  std::vector<ValueSet> later;
  for (PHINode* phi : site.carried) later.push_back(facts.dependents(phi, true));
  for (const auto& [seed, followsSeed] : llvm::zip(site.carried, later)) {
    if (facts.isSum(*seed)) continue;
    // A last match has no cycle that ties its values together, so any other may be one of them.
    SmallVector<PHINode*> state;
    SmallVector<PHINode*> cycle;
    for (const auto& [phi, followsPhi] : llvm::zip(site.carried, later)) {
      if (followsSeed.contains(phi) && followsPhi.contains(seed)) cycle.push_back(phi);
      if (followsSeed.contains(phi) || (!followsPhi.contains(seed) && !facts.isSum(*phi)))
        state.push_back(phi);
    }
    IterationModel model(facts, state, site.open);
    std::optional<Tournament> best;
    for (PHINode* leader : state) {
      if (!followsSeed.contains(leader)) continue;
      std::optional<Tournament> found = findTournament(model, *leader, state);
      const auto isMember = [&](const PHINode* phi) { return found->has(phi); };
      if (found && llvm::all_of(cycle, isMember) &&
          (!best || found->members.size() > best->members.size())) {
        best = std::move(found);
      }
    }
    if (!best) continue;
    const Readers readers = readersOf(site, *best);
    if (!isWorthPlaying(*best, readers, kind)) continue;
    Rewriter(site, model, *best, readers.isEachIteration).serve(readers);
    return true;
  }
  return false;
}

}  // namespace secc::middle
