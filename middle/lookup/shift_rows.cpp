#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>
#include <vector>

#include "middle/analysis/private_access.h"
#include "middle/analysis/private_values.h"
#include "middle/lookup/lookup.h"
#include "middle/lookup/scan_builder.h"
#include "middle/marks.h"
#include "middle/reductions/loop_facts.h"
#include "middle/specialise/addresses.h"
#include "support/ir/ranges.h"

namespace secc::middle {
namespace {

using Values = ScanBuilder::Values;

/// Below these, the rotation would save too little for its round trips.
constexpr int64_t kShortestRow = 48;
constexpr int64_t kFewestIterations = 24;
/// Where the number of iterations is not public, the first reads are scans.
constexpr int64_t kScansOnTrial = 4;
/// A row whose length is not a constant gets room for this many cells.
constexpr int64_t kLongestRow = 1 << 14;
constexpr unsigned kNarrowestIndex = 32;
constexpr unsigned kDeepestEvaluation = 12;

/// A load in a loop from an invariant row of private cells. Its index is an open part that moves
/// with the loop's counters, plus invariant parts, of which some are private.
struct SlidingRead {
  struct Term {
    Value* value;
    bool isNegated;
  };
  using Terms = SmallVector<Term, 2>;

  /// As an `i64`.
  static Value* sumOf(llvm::IRBuilderBase& builder, const Terms& terms) {
    Value* sum = builder.getInt64(0);
    for (const auto& [value, isNegated] : terms) {
      Value* term = builder.CreateSExtOrTrunc(value, sum->getType());
      sum = isNegated ? builder.CreateSub(sum, term) : builder.CreateAdd(sum, term);
    }
    return sum;
  }

  /// The most iterations of the loop, or null if that is not public.
  Value* countIterations(llvm::IRBuilderBase& builder) const {
    if (span.empty()) return nullptr;
    return builder.CreateSDiv(sumOf(builder, span), builder.getInt64(std::abs(step)));
  }

  Instruction* load;
  PrivateAccess access;
  BasicBlock* preheader;
  Terms moving = {};
  Terms fixed = {};    ///< The invariant open terms.
  Terms hidden = {};   ///< The invariant private terms.
  bool wraps = false;  ///< The terms give the index only modulo 2^32.
  /// Unless the run has faulted, the index is no more than its open terms.
  bool looksBack = false;
  std::vector<Instruction*> stores = {};  ///< Those of the loop that may write the row.

  /// How far a counter goes, and by how much in each iteration.
  Terms span = {};
  int64_t step = 0;
};

/// For `(int)x % count`, x: the row is rotated, so its index matters only modulo its length.
Value* dividendOf(Value* index, Value* count) {
  using namespace llvm::PatternMatch;
  Value* dividend = nullptr;
  uint64_t length = 0;
  const bool isCyclic = match(count, m_ConstantInt(length)) &&
                        match(index, m_SExt(m_SRem(m_Value(dividend), m_SpecificInt(length))));
  return isCyclic ? dividend : index;
}

/// Finds the sliding reads that are in one loop, and in no loop inside it.
class ReadFinder {
 public:
  ReadFinder(const LoopNest& nest, llvm::Loop& loop, const PrivateValues& privateValues)
      : facts_(nest, loop), invariants_(facts_), privateValues_(privateValues) {
    for (PHINode& phi : loop.getHeader()->phis()) {
      if (const auto counter = ir::asCounter(phi, loop); counter && !privateValues.contains(&phi)) {
        steps_[&phi] = counter->step.getSExtValue();
        counters_.insert(&phi);
      }
    }
  }

  std::optional<SlidingRead> examine(Instruction& load, const PrivateAccess& access) {
    const auto& [index, count, stride] = access.dimensions.front();
    SlidingRead read{&load, access, facts_.loop.getLoopPreheader()};
    Value* isOutside = access.diversion != nullptr ? access.diversion->getCondition() : count;
    const auto isInvariant = [&](const Value* value) { return invariants_.contains(value); };
    Value* sum = dividendOf(index, count);
    if (access.dimensions.size() != 1 || !privateValues_.findsPrivateCell(load) ||
        !llvm::all_of(std::array{access.base, count, stride, isOutside}, isInvariant) ||
        facts_.callsTouch(regionOf(load)) || invariants_.mayClear(load.getOperand(0)) ||
        !addTerms(sum, false, read) || read.moving.empty() || !findStores(read) ||
        (sum != index && (read.wraps || read.looksBack))) {
      return std::nullopt;
    }
    findSpan(read);
    return read;
  }

 private:
  /// Gives false if `value` is no sum of such terms.
  bool addTerms(Value* value, bool isNegated, SlidingRead& read) const {
    const bool isPrivate = privateValues_.contains(value);
    if (widthOf(value) < kNarrowestIndex) return false;
    if (invariants_.contains(value)) {
      (isPrivate ? read.hidden : read.fixed).push_back({value, isNegated});
      return true;
    }
    if (!isPrivate) {
      read.moving.push_back({value, isNegated});
      return facts_.isInvariant(value, counters_);
    }
    auto& step = *cast<Instruction>(value);
    if (step.isCast() || ir::intrinsicOf(&step) == Intrinsic::InRange) {
      read.wraps |= isa<llvm::TruncInst, llvm::ZExtInst>(step);
      return addTerms(step.getOperand(0), isNegated, read);
    }
    if (!isa<llvm::AddOperator, llvm::SubOperator>(step) ||
        read.moving.size() + read.fixed.size() + read.hidden.size() > kDeepestEvaluation) {
      return false;
    }
    read.wraps |= widthOf(&step) < 64 && !step.hasNoSignedWrap();
    return addTerms(step.getOperand(0), isNegated, read) &&
           addTerms(step.getOperand(1), isNegated != isa<llvm::SubOperator>(step), read);
  }

  /// Gives false if the stores would spoil the rotated copy at once.
  bool findStores(SlidingRead& read) {
    Addresses addresses;
    const Address row = addresses.of(read.access.base);
    bool writesRow = false;
    for (Instruction& store : instructionsIn(facts_.loop)) {
      if (!isa<StoreInst>(store) || regionOf(store) != regionOf(*read.load)) continue;
      Value* address = undiverted(store.getOperand(1));
      const Value* object = addresses.of(address).object;
      if (object != nullptr && row.object != nullptr && object != row.object) continue;
      if (PrivateAccess::of(store)) return false;
      read.stores.push_back(&store);
      const auto* element = dyn_cast<llvm::GetElementPtrInst>(address);
      writesRow |= element != nullptr && element->getPointerOperand() == read.access.base;
    }
    // A table that is updated in place from its end, as in `t[w] = max(t[w], t[w - k] + v)`.
    read.looksBack = writesRow && read.moving.size() == 1 && !read.moving.front().isNegated &&
                     steps_.lookup(unextended(read.moving.front().value)) < 0 && subtracts(read);
    return !writesRow || read.looksBack;
  }

  /// Whether the private part of the index is -k, where a negative k faults in the first iteration.
  bool subtracts(const SlidingRead& read) const {
    if (read.hidden.size() != 1 || !read.hidden.front().isNegated) return false;
    const Value* amount = read.hidden.front().value;
    while (isa<llvm::SExtInst>(amount)) amount = cast<Instruction>(amount)->getOperand(0);
    if (isa<llvm::ZExtInst>(amount))
      return widthOf(unextended(amount)) < kNarrowestIndex || !read.wraps;
    if (read.wraps && widthOf(amount) > kNarrowestIndex) return false;
    const llvm::DominatorTree& dominators = facts_.nest.dominators;
    if (!dominators.dominates(read.load->getParent(), facts_.loop.getLoopLatch())) return false;
    return llvm::any_of(*read.load->getParent(), [&](const Instruction& fault) {
      return ir::intrinsicOf(&fault) == Intrinsic::PrivateFault &&
             atFirst(fault.getOperand(0), amount, 0) == ConstantRange(APInt(1, 1));
    });
  }

  /// The range of `value` in the first iteration, if `amount` is negative.
  ConstantRange atFirst(const Value* value, const Value* amount, unsigned depth) const {
    const unsigned width = widthOf(value);
    if (value == amount) return {APInt::getSignedMinValue(width), APInt(width, 0)};
    if (const auto* constant = dyn_cast<ConstantInt>(value)) return constant->getValue();
    const auto* step = dyn_cast<Instruction>(value);
    const auto* phi = dyn_cast<PHINode>(value);
    if (phi != nullptr && phi->getParent() == facts_.loop.getHeader())
      return atFirst(facts_.initialOf(*phi), amount, depth);
    if (step == nullptr || depth == kDeepestEvaluation || !isPure(*step) ||
        widthOf(step->getOperand(0)) == 0)
      return ConstantRange::getFull(width);
    const auto operand = [&](unsigned index) {
      return atFirst(step->getOperand(index), amount, depth + 1);
    };
    if (isChoice(step)) {
      const ConstantRange condition = operand(0);
      if (condition.isSingleElement()) return operand(condition.getLower().isOne() ? 1 : 2);
    } else if (isa<llvm::SubOperator>(step) && step->hasNoSignedWrap()) {
      return operand(0).ssub_sat(operand(1));  // An overflow is unbounded, or a fault.
    } else if (isa<llvm::AddOperator>(step) || step->isBitwiseLogicOp() ||
               isa<CastInst, ICmpInst>(step)) {
      return ir::Ranges::ofOperation(
          *step, [&](const Value* each) { return atFirst(each, amount, depth + 1); }, true);
    }
    return ConstantRange::getFull(width);
  }

  /// From a test of a counter before the read. A branch on the host's own limit would steer.
  void findSpan(SlidingRead& read) const {
    for (const auto& [condition, holds] : facts_.nest.testsBefore(*read.load->getParent())) {
      const auto* test = dyn_cast<ICmpInst>(condition);
      if (test == nullptr || !facts_.loop.isLoopExiting(test->getParent())) continue;
      const Value* counter = unextended(test->getOperand(0));
      if (steps_.lookup(counter) == 0) continue;
      Value* first = facts_.initialOf(*cast<PHINode>(counter));
      if (!ir::followsFromLengths(first) || !ir::followsFromLengths(test->getOperand(1))) continue;
      read.step = steps_.lookup(counter);
      read.span = {{test->getOperand(1), read.step < 0}, {first, read.step > 0}};
    }
  }

  const LoopFacts facts_;
  const Invariants invariants_;
  const PrivateValues& privateValues_;
  ValueSet counters_;
  DenseMap<const Value*, int64_t> steps_;
};

std::vector<SlidingRead> findSlidingReads(Function& function, const PrivateValues& privateValues) {
  const LoopNest nest(function);
  std::vector<SlidingRead> reads;
  for (llvm::Loop* loop : nest.outerFirst()) {
    std::optional<ReadFinder> finder;
    for (BasicBlock* block : loop->blocks()) {
      if (nest.loops.getLoopFor(block) != loop) continue;
      for (Instruction& load : *block) {
        const std::optional<PrivateAccess> access = PrivateAccess::of(load);
        if (!access || access->enabled != nullptr) continue;
        if (!finder) finder.emplace(nest, *loop, privateValues);
        if (auto read = finder->examine(load, *access)) reads.push_back(std::move(*read));
      }
    }
  }
  return reads;
}

/// Serves the reads of one row at one sliding index. The first of them, at index s, rotates the row
/// by s into a buffer. A read at s + d then finds its cell at the open position d mod n. Open tests
/// send it to the scan instead if d is too far, or if the loop may have written that cell since.
class Shifter {
 public:
  Shifter(const SlidingRead& read, unsigned region, std::vector<AllocaInst*>& slots)
      : read_(read), row_(read.access.dimensions.front()), region_(region) {
    const auto* length = dyn_cast<ConstantInt>(row_.count);
    room_ = length != nullptr ? std::min(length->getSExtValue(), kLongestRow) : kLongestRow;
    buffer_ = newBuffer(*read.load->getModule(), 2 * room_, "secc.shifted");
    IRBuilder<> entry(&read.load->getFunction()->getEntryBlock().front());
    IRBuilder<> before(read.preheader->getTerminator());
    for (AllocaInst** slot : {&reads_, &isRotated_, &anchor_, &start_, &firstWritten_}) {
      *slot = slots.emplace_back(entry.CreateAlloca(entry.getInt64Ty()));
      before.CreateStore(before.getInt64(0), *slot);
    }
    for (Instruction* store : read.stores) {
      IRBuilder<> builder(store);
      Value* offset =
          builder.CreateSub(numberOf(builder, store->getOperand(1)), get(builder, start_));
      builder.CreateStore(least(builder, offset, get(builder, firstWritten_)), firstWritten_);
    }
  }

  /// `read` has the row and the index of the first.
  void rewrite(const SlidingRead& read) {
    ScanBuilder builder(*read.load);
    Value* position = read.sumOf(builder, read.moving);
    Value* isDue =
        builder.CreateAnd(paysOff(builder, read), builder.CreateIsNull(get(builder, isRotated_)));
    builder.branch(isDue, [&] { return rotate(builder, read, position); }, [] { return Values(); });

    Value* distance = builder.CreateSub(position, get(builder, anchor_));
    if (read.wraps) distance = wrapped(builder, distance);
    distance = builder.CreateSelect(builder.CreateIsNeg(distance),
                                    builder.CreateAdd(distance, row_.count), distance);
    Value* isHeld = builder.CreateAnd(builder.CreateICmpULT(distance, row_.count),
                                      builder.CreateIsNotNull(get(builder, isRotated_)));
    if (!read.stores.empty()) {
      Value* last = builder.CreateSub(row_.count, builder.getInt64(1));
      if (read.looksBack)
        last = least(builder, builder.CreateAdd(position, read.sumOf(builder, read.fixed)), last);
      isHeld = builder.CreateAnd(isHeld, builder.CreateICmpULT(builder.CreateMul(last, row_.stride),
                                                               get(builder, firstWritten_)));
    }
    const Values found = builder.branch(
        isHeld, [&] { return Values{loadAt(builder, distance)}; },
        [&] { return Values{builder.Insert(read.load->clone())}; });
    read.load->replaceAllUsesWith(found.front());
  }

 private:
  static Value* get(IRBuilder<>& builder, AllocaInst* slot) {
    return builder.CreateLoad(builder.getInt64Ty(), slot);
  }
  static Value* numberOf(IRBuilder<>& builder, Value* address) {
    return builder.Insert(new llvm::PtrToIntInst(address, builder.getInt64Ty()));
  }
  static Value* least(IRBuilder<>& builder, Value* first, Value* second) {
    return builder.CreateSelect(builder.CreateICmpULT(first, second), first, second);
  }
  static Value* wrapped(IRBuilder<>& builder, Value* number) {
    return builder.CreateSExt(builder.CreateTrunc(number, builder.getInt32Ty()), number->getType());
  }

  Value* loadAt(ScanBuilder& builder, Value* position) const {
    return emitLoad(builder, read_.load->getType(),
                    elementAt(builder, buffer_, position, builder.getInt64(1)), region_, true);
  }

  void storeAt(ScanBuilder& builder, Value* position, Value* value) const {
    emitStore(builder, value, elementAt(builder, buffer_, position, builder.getInt64(1)), region_);
  }

  Value* paysOff(ScanBuilder& builder, const SlidingRead& read) const {
    Value* pays =
        builder.CreateAnd(builder.CreateICmpSGE(row_.count, builder.getInt64(kShortestRow)),
                          builder.CreateICmpSLE(row_.count, builder.getInt64(room_)));
    if (Value* iterations = read.countIterations(builder))
      return builder.CreateAnd(
          builder.CreateICmpSGE(iterations, builder.getInt64(kFewestIterations)), pays);
    Value* reads = get(builder, reads_);
    builder.CreateStore(builder.CreateNSWAdd(reads, builder.getInt64(1)), reads_);
    return builder.CreateAnd(builder.CreateICmpSGE(reads, builder.getInt64(kScansOnTrial)), pays);
  }

  /// The buffer starts as the row twice. For each bit of r = s mod n, from the top, every cell that
  /// is still needed takes the one 2^bit further on: (log n + 1) n G calls. If a later read at
  /// s + d is live, -n < s < 2n. Only sign tests look at s, so it may hold anything where none is.
  Values rotate(ScanBuilder& builder, const SlidingRead& read, Value* position) {
    Value* zero = builder.getInt64(0);
    Value* one = builder.getInt64(1);
    Value* count = row_.count;
    builder.CreateStore(one, isRotated_);
    builder.CreateStore(position, anchor_);
    builder.CreateStore(numberOf(builder, read.access.base), start_);
    builder.CreateStore(builder.getInt64(INT64_MAX), firstWritten_);
    builder.loop(zero, count, one, {}, [&](Value* at, const Values&) {
      Value* cell =
          builder.loadLike(read.access, elementAt(builder, read.access.base, at, row_.stride));
      storeAt(builder, at, cell);
      storeAt(builder, builder.CreateNSWAdd(at, count), cell);
      return Values();
    });

    Value* rest = read.wraps ? wrapped(builder, row_.index) : row_.index;
    const auto takeOff = [&](Value* amount) {
      Value* fits = builder.CreateICmpSGE(rest, amount);
      rest = builder.CreateNSWSub(rest, builder.CreateSelect(fits, amount, zero));
      return fits;
    };
    takeOff(count);
    rest = builder.CreateNSWAdd(rest, builder.CreateSelect(builder.CreateIsNeg(rest), count, zero));
    for (uint64_t size = llvm::bit_floor<uint64_t>(room_ - 1); size != 0; size /= 2) {
      Value* step = builder.getInt64(size);
      Value* moves = takeOff(step);
      Value* end = least(builder, builder.CreateAdd(count, builder.getInt64(size - 1)),
                         builder.CreateSub(builder.CreateAdd(count, count), step));
      end = builder.CreateSelect(builder.CreateICmpSLT(step, count), end, zero);
      builder.loop(zero, end, one, {}, [&](Value* at, const Values&) {
        Value* further = loadAt(builder, builder.CreateNSWAdd(at, step));
        storeAt(builder, at, builder.CreateSelect(moves, further, loadAt(builder, at)));
        return Values();
      });
    }
    return {};
  }

  const SlidingRead& read_;
  PrivateAccess::Dimension row_;
  unsigned region_;
  int64_t room_;
  GlobalVariable* buffer_;
  AllocaInst* reads_ = nullptr;
  AllocaInst* isRotated_ = nullptr;
  AllocaInst* anchor_ = nullptr;        ///< The moving part of the index at the rotation.
  AllocaInst* start_ = nullptr;         ///< The row's address.
  AllocaInst* firstWritten_ = nullptr;  ///< The least offset from there of a store since.
};

}  // namespace

bool shiftRows(Module& module) {
  if (privateAccessesIn(module, Instruction::Load).empty()) return false;
  const PrivateValues privateValues(module);
  unsigned region = countRegions(module);
  for (Function& function : definitionsIn(module)) {
    const std::vector<SlidingRead> reads = findSlidingReads(function, privateValues);
    std::map<std::tuple<BasicBlock*, Value*, unsigned>, Shifter> shifters;
    std::vector<AllocaInst*> slots;
    for (const SlidingRead& read : reads) {
      const auto* length = dyn_cast<ConstantInt>(read.access.dimensions.front().count);
      if (length != nullptr && length->getSExtValue() < kShortestRow) continue;
      const auto key = std::tuple(read.preheader, read.access.subscript, regionOf(*read.load));
      shifters.try_emplace(key, read, region++, slots).first->second.rewrite(read);
    }
    llvm::DominatorTree dominators(function);
    llvm::PromoteMemToReg(slots, dominators);
  }
  return true;
}

}  // namespace secc::middle
