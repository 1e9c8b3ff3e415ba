#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>
#include <set>

#include "middle/analysis/value_ranges.h"
#include "middle/lookup/lookup.h"
#include "middle/lookup/scan_builder.h"
#include "middle/marks.h"
#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

/// What the second round trip must save.
constexpr int64_t kFewestCallsSaved = kShortestSplitTable - 1 - (4 + 5);

/// The tests of the rows wait in memory. A longer table than this squared gets wider rows.
constexpr int64_t kMostRows = 1024;

// A table whose entries are values. Its scan may be cheap already, by the index's range, by equal
// neighbours or by tests that it shares, and is then left alone.

/// An index as a value plus a constant. The scans of `t[i]` and `t[i + 1]` share their tests.
std::pair<Value*, uint64_t> rootOf(Value* index) {
  auto* operation = dyn_cast<Instruction>(index);
  if (operation == nullptr) return {index, 0};
  if (operation->isCast()) return rootOf(operation->getOperand(0));
  const bool adds = operation->getOpcode() == Instruction::Add;
  if (!adds && operation->getOpcode() != Instruction::Sub) return {index, 0};
  for (unsigned side = adds ? 0 : 1; side < 2; ++side) {
    if (const auto* constant = dyn_cast<ConstantInt>(operation->getOperand(side))) {
      const auto [root, offset] = rootOf(operation->getOperand(1 - side));
      return {root, adds ? offset + constant->getSExtValue() : offset - constant->getSExtValue()};
    }
  }
  return {index, 0};
}

/// Whether `placeComputations` may move `value` out of `loop`.
bool leavesLoop(const Value* value, const llvm::Loop& loop,
                llvm::SmallPtrSetImpl<const Value*>& seen) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || !loop.contains(instruction) || !seen.insert(value).second)
    return true;
  return !isa<PHINode>(instruction) && !instruction->mayReadOrWriteMemory() &&
         llvm::all_of(instruction->operand_values(),
                      [&](const Value* operand) { return leavesLoop(operand, loop, seen); });
}

/// Whether one set of tests serves other entries in each iteration of a loop.
bool sharesTestsAcrossIterations(const CallInst& pick, const llvm::LoopInfo& loops) {
  const llvm::Loop* loop = loops.getLoopFor(pick.getParent());
  llvm::SmallPtrSet<const Value*, 16> seen;
  const auto leaves = [&](const Value* operand) { return leavesLoop(operand, *loop, seen); };
  return loop != nullptr && leaves(pick.getArgOperand(0)) && !llvm::all_of(pick.args(), leaves);
}

/// The picks at one index, over the positions from `first` to `last` that it can have.
class Picks {
 public:
  Picks(std::vector<CallInst*> picks, const ConstantRange& range) : picks_(std::move(picks)) {
    for (const CallInst* pick : picks_) last_ = std::max<int64_t>(last_, pick->arg_size() - 2);
    first_ = std::clamp(range.getSignedMin().getSExtValue(), first_, last_);
    last_ = std::clamp(range.getSignedMax().getSExtValue(), first_, last_);
    const double entries = static_cast<double>(last_ - first_ + 1);
    width_ = std::max(1L, std::lround(std::sqrt(entries / static_cast<double>(picks_.size()))));
  }

  /// Adds the positions, less `offset`, at which the scans would pay for a test.
  void listTests(uint64_t offset, std::set<uint64_t>& tests) const {
    using namespace llvm::PatternMatch;
    std::set<uint64_t> madeAnyway;
    for (Value* user : picks_.front()->getArgOperand(0)->users()) {
      uint64_t position = 0;
      if (match(user, m_SpecificICmp(ICmpInst::ICMP_SGE, m_Value(), m_ConstantInt(position))))
        madeAnyway.insert(position);
    }
    for (int64_t position = first_ + 1; position <= last_; ++position) {
      const auto changes = [&](const CallInst* pick) {
        return entryAt(*pick, position) != entryAt(*pick, position - 1);
      };
      if (!madeAnyway.contains(position) && llvm::any_of(picks_, changes))
        tests.insert(position - offset);
    }
  }

  int64_t callsIfSplit() const {
    return (last_ - first_) / width_ + std::ssize(picks_) * (width_ - 1);
  }

  void split() const {
    for (CallInst* pick : picks_) {
      pick->replaceAllUsesWith(inTwoLevels(*pick));
      pick->eraseFromParent();
    }
  }

 private:
  static Value* entryAt(const CallInst& pick, int64_t position) {
    return pick.getArgOperand(std::min<int64_t>(position + 1, pick.arg_size() - 1));
  }

  Value* inTwoLevels(CallInst& pick) const {
    ScanBuilder builder(pick);
    Value* index = pick.getArgOperand(0);
    const auto startOf = [&](int64_t row) { return builder.getInt64(first_ + row * width_); };
    std::vector<Value*> tests = {nullptr};
    while (first_ + std::ssize(tests) * width_ <= last_)
      tests.push_back(builder.CreateICmpSGE(index, startOf(std::ssize(tests))));
    const auto inRow = [&](ScanBuilder::ValueOf entry) {
      return builder.unrolledScan(
          std::ssize(tests), [&](int64_t row) { return tests[row]; }, entry);
    };
    Value* start = inRow(startOf);
    return builder.unrolledScan(
        width_,
        [&](int64_t column) {
          return builder.CreateICmpSGE(index, builder.CreateAdd(start, builder.getInt64(column)));
        },
        [&](int64_t column) {
          return inRow([&](int64_t row) { return entryAt(pick, first_ + row * width_ + column); });
        });
  }

  std::vector<CallInst*> picks_;
  int64_t first_ = 0;
  int64_t last_ = 0;
  int64_t width_;
};

using PicksByIndex = llvm::MapVector<Value*, std::vector<CallInst*>>;

/// The picks at indices with one root are split together, or not at all.
void planFamily(PicksByIndex& family, const llvm::LoopInfo& loops, const ValueRanges& ranges,
                std::vector<Picks>& plans) {
  std::vector<Picks> members;
  std::set<uint64_t> tests;
  int64_t callsIfSplit = 0;
  for (auto& [index, picks] : family) {
    const auto shares = [&](const CallInst* pick) {
      return sharesTestsAcrossIterations(*pick, loops);
    };
    if (llvm::any_of(picks, shares)) return;
    const Picks& member = members.emplace_back(std::move(picks), ranges.of(index));
    member.listTests(rootOf(index).second, tests);
    callsIfSplit += member.callsIfSplit();
  }
  if (callsIfSplit + kFewestCallsSaved <= std::ssize(tests))
    std::ranges::move(members, std::back_inserter(plans));
}

std::vector<Picks> planPicks(Module& module, const PrivateValues& privateValues) {
  const auto isPrivate = [&](const Value* value) { return privateValues.contains(value); };
  std::optional<Carriers> carriers;
  std::optional<ValueRanges> ranges;
  std::vector<Picks> plans;
  for (Function& function : module) {
    llvm::MapVector<Value*, PicksByIndex> families;
    for (Instruction& pick : llvm::instructions(function)) {
      if (ir::intrinsicOf(&pick) != Intrinsic::Pick) continue;
      Value* index = pick.getOperand(0);
      if (isPrivate(index) && llvm::none_of(llvm::drop_begin(pick.operands()), isPrivate))
        families[rootOf(index).first][index].push_back(cast<CallInst>(&pick));
    }
    if (families.empty()) continue;
    if (!ranges) ranges.emplace(module, carriers.emplace(module));
    const llvm::LoopInfo loops = loopsOf(function);
    for (auto& [root, family] : families) planFamily(family, loops, *ranges, plans);
  }
  return plans;
}

// A table that is still in memory.

/// The least w with w min(w, kMostRows) >= count; or 1, which is the scan, for a short table.
Value* rowWidth(ScanBuilder& builder, Value* count) {
  if (const auto* length = dyn_cast<ConstantInt>(count)) {
    const auto entries = static_cast<double>(length->getSExtValue());
    return builder.getInt64(
        std::lround(std::ceil(std::max(std::sqrt(entries), entries / kMostRows))));
  }
  Value* one = builder.getInt64(1);
  Value* most = builder.getInt64(kMostRows);
  Value* width = builder.whileBelow(count, {one, one}, [&](const ScanBuilder::Values& at) {
    Value* wider = builder.CreateNSWAdd(at[1], one);
    Value* gained = builder.CreateSelect(builder.CreateICmpSLT(at[1], most),
                                         builder.CreateNSWAdd(at[1], wider), most);
    return ScanBuilder::Values{builder.CreateNSWAdd(at[0], gained), wider};
  })[1];
  return builder.CreateSelect(builder.CreateICmpSLT(count, builder.getInt64(kShortestSplitTable)),
                              one, width);
}

Value* loadInTwoLevels(Instruction& load, GlobalVariable& rowTests, unsigned region) {
  using Values = ScanBuilder::Values;
  const PrivateAccess access = *PrivateAccess::of(load);
  const PrivateAccess::Dimension& table = access.dimensions.front();
  ScanBuilder builder(load);
  Value* zero = builder.getInt64(0);
  Value* one = builder.getInt64(1);
  Value* width = rowWidth(builder, table.count);
  // Every position fits 32 bits. Saying so keeps the private sums from wrapping.
  const auto narrowed = [&](Value* at) { return builder.CreateTrunc(at, builder.getInt32Ty()); };
  const auto widened = [&](Value* at) { return builder.CreateZExt(at, builder.getInt64Ty()); };

  // The entry that `column` has in the index's row. `testOf` says if the index reaches a row.
  const auto inRow = [&](Value* column, ScanBuilder::ValueAt entryAt, auto testOf) {
    Value* top = entryAt(column);
    const auto addRow = [&](Value* position, const Values& at) -> Values {
      Value* entry = entryAt(position);
      Value* isReached = testOf(entry, elementAt(builder, &rowTests, at[2], one));
      return {builder.update(isReached, entry, at[0], at[1]), entry,
              builder.CreateNSWAdd(at[2], one)};
    };
    return builder.loop(builder.CreateNSWAdd(column, width), table.count, width, {top, top, zero},
                        addRow)[0];
  };
  Value* start = widened(inRow(zero, narrowed, [&](Value* rowStart, Value* cell) {
    Value* isReached = builder.CreateICmpSGE(table.index, widened(rowStart));
    emitStore(builder, isReached, cell, region);
    return isReached;
  }));
  const auto entryAt = [&](Value* position) {
    return builder.loadLike(access, elementAt(builder, access.base, position, table.stride));
  };
  const auto storedTest = [&](Value* /*entry*/, Value* cell) {
    return emitLoad(builder, builder.getInt1Ty(), cell, region, true);
  };
  return builder.scan(
      width,
      [&](Value* column) {
        return builder.CreateICmpSGE(table.index,
                                     builder.CreateAdd(start, widened(narrowed(column))));
      },
      [&](Value* column) { return inRow(column, entryAt, storedTest); });
}

}  // namespace

void splitLookups(Module& module) {
  std::vector<Instruction*> loads = privateAccessesIn(module, Instruction::Load);
  if (loads.empty() && ir::callsOf(module, Intrinsic::Pick).empty()) return;
  const PrivateValues privateValues(module);
  std::erase_if(loads, [&](Instruction* load) {
    const PrivateAccess::Dimension table = PrivateAccess::of(*load)->dimensions.front();
    const auto* length = dyn_cast<ConstantInt>(table.count);
    return privateValues.findsPrivateCell(*load) || !privateValues.contains(table.index) ||
           (length != nullptr && length->getSExtValue() < kShortestSplitTable);
  });
  for (const Picks& picks : planPicks(module, privateValues)) picks.split();
  if (loads.empty()) return;

  // No read starts inside another, so one array serves them all.
  GlobalVariable* rowTests = newBuffer(module, kMostRows, "secc.rows");
  const unsigned region = countRegions(module);
  for (Instruction* load : loads) {
    load->replaceAllUsesWith(loadInTwoLevels(*load, *rowTests, region));
    load->eraseFromParent();
  }
}

}  // namespace secc::middle
