#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>

#include "middle/analysis/private_values.h"
#include "middle/lookup/lookup.h"
#include "middle/lookup/scan_builder.h"
#include "middle/lookup/sliding_read.h"
#include "middle/marks.h"

namespace secc::middle {
namespace {

using llvm::AllocaInst;
using llvm::Instruction;
using llvm::Value;
using Values = ScanBuilder::Values;

/// Below these, the rotation would save too little for its round trips.
constexpr int64_t kShortestRow = 48;
constexpr int64_t kFewestIterations = 24;
/// Where the number of iterations is not public, the first reads are scans.
constexpr int64_t kScansOnTrial = 4;
/// A row whose length is not a constant gets room for this many cells.
constexpr int64_t kLongestRow = 1 << 14;

/// Serves the reads of one row at one sliding index. The first of them, at index s, rotates the row
/// by s into a buffer. A read at s + d then finds its cell at the open position d mod n. Open tests
/// send it to the scan instead if d is too far, or if the loop may have written that cell since.
class Shifter {
 public:
  Shifter(const SlidingRead& read, unsigned region, std::vector<AllocaInst*>& slots)
      : read_(read), row_(read.access.dimensions.front()), region_(region) {
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(row_.count);
    room_ = length != nullptr ? std::min(length->getSExtValue(), kLongestRow) : kLongestRow;
    buffer_ = newBuffer(*read.load->getModule(), 2 * room_, "secc.shifted");
    llvm::IRBuilder<> entry(&read.load->getFunction()->getEntryBlock().front());
    llvm::IRBuilder<> before(read.preheader->getTerminator());
    for (AllocaInst** slot : {&reads_, &isRotated_, &anchor_, &start_, &firstWritten_}) {
      *slot = slots.emplace_back(entry.CreateAlloca(entry.getInt64Ty()));
      before.CreateStore(before.getInt64(0), *slot);
    }
    for (Instruction* store : read.stores) {
      llvm::IRBuilder<> builder(store);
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
  static Value* get(llvm::IRBuilder<>& builder, AllocaInst* slot) {
    return builder.CreateLoad(builder.getInt64Ty(), slot);
  }
  static Value* numberOf(llvm::IRBuilder<>& builder, Value* address) {
    return builder.Insert(new llvm::PtrToIntInst(address, builder.getInt64Ty()));
  }
  static Value* least(llvm::IRBuilder<>& builder, Value* first, Value* second) {
    return builder.CreateSelect(builder.CreateICmpULT(first, second), first, second);
  }
  static Value* wrapped(llvm::IRBuilder<>& builder, Value* number) {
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
  llvm::GlobalVariable* buffer_;
  AllocaInst* reads_ = nullptr;
  AllocaInst* isRotated_ = nullptr;
  AllocaInst* anchor_ = nullptr;        ///< The moving part of the index at the rotation.
  AllocaInst* start_ = nullptr;         ///< The row's address.
  AllocaInst* firstWritten_ = nullptr;  ///< The least offset from there of a store since.
};

}  // namespace

void shiftRows(llvm::Module& module) {
  if (privateAccessesIn(module, Instruction::Load).empty()) return;
  const PrivateValues privateValues(module);
  unsigned region = countRegions(module);
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    const std::vector<SlidingRead> reads = findSlidingReads(function, privateValues);
    std::map<std::tuple<llvm::BasicBlock*, Value*, unsigned>, Shifter> shifters;
    std::vector<AllocaInst*> slots;
    for (const SlidingRead& read : reads) {
      const auto* length = llvm::dyn_cast<llvm::ConstantInt>(read.access.dimensions.front().count);
      if (length != nullptr && length->getSExtValue() < kShortestRow) continue;
      const auto key = std::tuple(read.preheader, read.access.subscript, regionOf(*read.load));
      shifters.try_emplace(key, read, region++, slots).first->second.rewrite(read);
    }
    llvm::DominatorTree dominators(function);
    llvm::PromoteMemToReg(slots, dominators);
  }
}

}  // namespace secc::middle
