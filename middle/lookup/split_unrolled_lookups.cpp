#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <cmath>
#include <optional>
#include <set>
#include <vector>

#include "middle/analysis/private_values.h"
#include "middle/analysis/value_ranges.h"
#include "middle/lookup/lookup.h"
#include "support/ir/intrinsics.h"

namespace secc::middle {
namespace {

using llvm::ConstantInt;
using llvm::Instruction;
using llvm::Value;

/// `Update(index >= position, entry, old, previous)`, with open entries.
struct Step {
  Instruction* update;
  int64_t position;

  Value* test() const { return update->getOperand(0); }
  Value* index() const { return llvm::cast<Instruction>(test())->getOperand(0); }
  Value* entry() const { return update->getOperand(1); }
  Value* old() const { return update->getOperand(2); }
  Value* previous() const { return update->getOperand(3); }
};

/// The steps of one read, at consecutive positions.
using Scan = std::vector<Step>;

std::optional<Step> stepOf(Instruction& update, const PrivateValues& privateValues) {
  if (ir::intrinsicOf(&update) != ir::Intrinsic::Update) return std::nullopt;
  const auto* test = llvm::dyn_cast<llvm::ICmpInst>(update.getOperand(0));
  if (test == nullptr || test->getPredicate() != llvm::ICmpInst::ICMP_SGE ||
      !privateValues.contains(test) || privateValues.contains(update.getOperand(1))) {
    return std::nullopt;
  }
  const auto* position = llvm::dyn_cast<ConstantInt>(test->getOperand(1));
  if (position == nullptr || position->getBitWidth() != 64 || !position->getValue().isIntN(32))
    return std::nullopt;
  return Step{&update, position->getSExtValue()};
}

std::vector<Scan> findScans(llvm::Function& function, const PrivateValues& privateValues) {
  std::vector<Scan> scans;
  llvm::DenseMap<const Value*, size_t> endingAt;
  for (Instruction& instruction : llvm::instructions(function)) {
    const std::optional<Step> step = stepOf(instruction, privateValues);
    if (!step) continue;
    if (!privateValues.contains(step->old())) {
      endingAt[&instruction] = scans.size();
      scans.push_back({*step});
    } else if (const auto found = endingAt.find(step->old()); found != endingAt.end()) {
      const size_t number = found->second;
      const Step& last = scans[number].back();
      if (last.index() != step->index() || last.position + 1 != step->position ||
          !last.update->hasOneUse()) {
        continue;
      }
      scans[number].push_back(*step);
      endingAt[&instruction] = number;
    }
  }
  return scans;
}

/// An index as a value plus a constant. The scans of `t[i]` and `t[i + 1]` share their tests.
std::pair<Value*, uint64_t> rootOf(Value* index) {
  auto* operation = llvm::dyn_cast<Instruction>(index);
  if (operation == nullptr) return {index, 0};
  if (operation->isCast()) return rootOf(operation->getOperand(0));
  const bool adds = operation->getOpcode() == Instruction::Add;
  if (!adds && operation->getOpcode() != Instruction::Sub) return {index, 0};
  for (unsigned side = adds ? 0 : 1; side < 2; ++side) {
    if (const auto* constant = llvm::dyn_cast<ConstantInt>(operation->getOperand(side))) {
      const auto [root, offset] = rootOf(operation->getOperand(1 - side));
      return {root, adds ? offset + constant->getSExtValue() : offset - constant->getSExtValue()};
    }
  }
  return {index, 0};
}

/// Whether `placeComputations` may move `value` out of `loop`.
bool leavesLoop(const Value* value, const llvm::Loop& loop,
                llvm::SmallPtrSetImpl<const Value*>& seen) {
  const auto* instruction = llvm::dyn_cast<Instruction>(value);
  if (instruction == nullptr || !loop.contains(instruction) || !seen.insert(value).second)
    return true;
  return !llvm::isa<llvm::PHINode>(instruction) && !instruction->mayReadOrWriteMemory() &&
         llvm::all_of(instruction->operand_values(),
                      [&](const Value* operand) { return leavesLoop(operand, loop, seen); });
}

/// Whether one set of tests serves other entries in each pass of a loop.
bool sharesTestsAcrossPasses(const Scan& scan, const llvm::LoopInfo& loops) {
  const llvm::Loop* loop = loops.getLoopFor(scan.back().update->getParent());
  llvm::SmallPtrSet<const Value*, 16> seen;
  return loop != nullptr && leavesLoop(scan.front().index(), *loop, seen) &&
         !llvm::all_of(scan,
                       [&](const Step& step) { return leavesLoop(step.entry(), *loop, seen); });
}

/// The reads at one index, over the positions from `first` to `last` that it can have.
class Lookups {
 public:
  Lookups(std::vector<Scan> scans, const llvm::ConstantRange& range) : scans_(std::move(scans)) {
    for (const Scan& scan : scans_) {
      first_ = std::min(first_, scan.front().position - 1);
      last_ = std::max(last_, scan.back().position);
    }
    first_ = std::clamp(range.getSignedMin().getSExtValue(), first_, last_);
    last_ = std::clamp(range.getSignedMax().getSExtValue(), first_, last_);
    const double entries = static_cast<double>(last_ - first_ + 1);
    width_ = std::max(1L, std::lround(std::sqrt(entries / static_cast<double>(scans_.size()))));
  }

  /// Adds the positions, less `offset`, at which the scans pay for a test.
  void listTests(uint64_t offset, std::set<uint64_t>& tests) const {
    const auto isUpdate = [](const Value* user) {
      return ir::intrinsicOf(user) == ir::Intrinsic::Update;
    };
    for (const Scan& scan : scans_) {
      for (const Step& step : scan) {
        if (step.position > first_ && step.position <= last_ && step.entry() != step.previous() &&
            !tests.contains(step.position - offset) &&
            llvm::all_of(step.test()->users(), isUpdate)) {
          tests.insert(step.position - offset);
        }
      }
    }
  }

  int64_t callsIfSplit() const {
    return (last_ - first_) / width_ + std::ssize(scans_) * (width_ - 1);
  }

  void split() const {
    for (const Scan& scan : scans_) scan.back().update->replaceAllUsesWith(inTwoLevels(scan));
  }

 private:
  using EntryAt = llvm::function_ref<Value*(int64_t)>;

  static Value* entryAt(const Scan& scan, int64_t position) {
    if (position < scan.front().position) return scan.front().old();
    return scan[std::min(position, scan.back().position) - scan.front().position].entry();
  }

  /// Entry n, where the first n of `tests` hold and no others.
  static Value* choose(llvm::IRBuilder<>& builder, llvm::ArrayRef<Value*> tests, EntryAt entry) {
    Value* previous = entry(0);
    Value* chosen = previous;
    for (int64_t number = 1; Value * test : tests) {
      Value* next = entry(number++);
      if (next == previous) continue;
      chosen =
          ir::emit(builder, ir::Intrinsic::Update, next->getType(), {test, next, chosen, previous});
      previous = next;
    }
    return chosen;
  }

  Value* inTwoLevels(const Scan& scan) const {
    llvm::IRBuilder<> builder(scan.back().update);
    Value* index = scan.front().index();
    const auto startOf = [&](int64_t row) { return builder.getInt64(first_ + row * width_); };
    std::vector<Value*> rows;
    for (int64_t row = 1; first_ + row * width_ <= last_; ++row)
      rows.push_back(builder.CreateICmpSGE(index, startOf(row)));
    Value* start = choose(builder, rows, startOf);
    std::vector<Value*> columns;
    for (int64_t column = 1; column < width_; ++column) {
      columns.push_back(
          builder.CreateICmpSGE(index, builder.CreateAdd(start, builder.getInt64(column))));
    }
    return choose(builder, columns, [&](int64_t column) {
      return choose(builder, rows,
                    [&](int64_t row) { return entryAt(scan, first_ + row * width_ + column); });
    });
  }

  std::vector<Scan> scans_;
  int64_t first_ = INT64_MAX;
  int64_t last_ = 0;
  int64_t width_;
};

using ScansByIndex = llvm::MapVector<Value*, std::vector<Scan>>;

/// The reads at indices with one root are split together, or not at all.
void planFamily(ScansByIndex& family, const llvm::LoopInfo& loops, const ValueRanges& ranges,
                std::vector<Lookups>& plans) {
  std::vector<Lookups> members;
  std::set<uint64_t> tests;
  int64_t callsIfSplit = 0;
  for (auto& [index, scans] : family) {
    if (llvm::any_of(scans, [&](const Scan& scan) { return sharesTestsAcrossPasses(scan, loops); }))
      return;
    const Lookups& lookups = members.emplace_back(std::move(scans), ranges.of(index));
    lookups.listTests(rootOf(index).second, tests);
    callsIfSplit += lookups.callsIfSplit();
  }
  if (callsIfSplit + kFewestCallsSaved <= std::ssize(tests))
    std::ranges::move(members, std::back_inserter(plans));
}

}  // namespace

void splitUnrolledLookups(llvm::Module& module) {
  const PrivateValues privateValues(module);
  std::optional<Carriers> carriers;
  std::optional<ValueRanges> ranges;
  std::vector<Lookups> plans;
  for (llvm::Function& function : module) {
    llvm::MapVector<Value*, ScansByIndex> families;
    for (Scan& scan : findScans(function, privateValues)) {
      Value* index = scan.front().index();
      families[rootOf(index).first][index].push_back(std::move(scan));
    }
    if (families.empty()) continue;
    if (!ranges) ranges.emplace(module, carriers.emplace(module));
    const llvm::LoopInfo loops{llvm::DominatorTree(function)};
    for (auto& [root, family] : families) planFamily(family, loops, *ranges, plans);
  }
  for (const Lookups& lookups : plans) lookups.split();
}

}  // namespace secc::middle
