#include "support/ir/heap.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <algorithm>
#include <vector>

#include "support/error.h"
#include "support/ir/intrinsics.h"
#include "support/ir/lowered.h"
#include "support/ir/program.h"

namespace secc::ir {
namespace {

constexpr uint64_t kHeapCells = uint64_t{1} << 26;
constexpr uint64_t kTicketCells = 2;
constexpr uint64_t kListsInPool = 32;

/// Segregated free lists: a pool has one for each power of two. Places are offsets into the heap,
/// which holds ticket 0, the heads of the lists, and then blocks and tickets as they are made.
///
/// A ticket is its flag, then the place of its block. Two cells precede a block: the place of its
/// list and, while it is free, the next block of the list.
constexpr const char* kAllocator = R"(
@heap.start = internal global [1 x i64] zeroinitializer
@heap.top = internal global [1 x i64] zeroinitializer
@heap.end = internal global [1 x i64] zeroinitializer

define internal ptr @heap.cell(i64 %place) {
  %start = load ptr, ptr @heap.start
  %cell = getelementptr i64, ptr %start, i64 %place
  ret ptr %cell
}

define internal ptr @heap.address(i64 %place) {
  %cell = call ptr @heap.cell(i64 %place)
  %none = icmp eq i64 %place, 0
  %address = select i1 %none, ptr null, ptr %cell
  ret ptr %address
}

define internal i64 @heap.extend(i64 %cells) {
  %top = load i64, ptr @heap.top
  %end = load i64, ptr @heap.end
  %next = add nsw i64 %top, %cells
  %fits = icmp sle i64 %next, %end
  br i1 %fits, label %grow, label %full
grow:
  store i64 %next, ptr @heap.top
  ret i64 %top
full:
  ret i64 0
}

define internal i64 @heap.borrow(i64 %cells, i64 %pool) {
entry:
  %end = load i64, ptr @heap.end
  %huge = icmp uge i64 %cells, %end
  br i1 %huge, label %full, label %round
round:
  %size = phi i64 [1, %entry], [%twice, %round]
  %list = phi i64 [%pool, %entry], [%nextList, %round]
  %twice = add nsw i64 %size, %size
  %nextList = add nsw i64 %list, 1
  %small = icmp slt i64 %size, %cells
  br i1 %small, label %round, label %look
look:
  %head = call ptr @heap.cell(i64 %list)
  %first = load i64, ptr %head
  %empty = icmp eq i64 %first, 0
  br i1 %empty, label %extend, label %reuse
reuse:
  %old = call ptr @heap.cell(i64 %first)
  %link = getelementptr i64, ptr %old, i64 -1
  %second = load i64, ptr %link
  store i64 %second, ptr %head
  br label %test
test:
  %at = phi i64 [0, %reuse], [%next, %clear]
  %more = icmp slt i64 %at, %cells
  br i1 %more, label %clear, label %cleared
clear:
  %cell = getelementptr i64, ptr %old, i64 %at
  store i64 0, ptr %cell
  %next = add nsw i64 %at, 1
  br label %test
cleared:
  ret i64 %first
extend:
  %whole = add nsw i64 %size, 2
  %header = call i64 @heap.extend(i64 %whole)
  %failed = icmp eq i64 %header, 0
  br i1 %failed, label %full, label %new
new:
  %listCell = call ptr @heap.cell(i64 %header)
  store i64 %list, ptr %listCell
  %place = add nsw i64 %header, 2
  ret i64 %place
full:
  ret i64 0
}

define internal void @heap.give_back(i64 %place) {
entry:
  %none = icmp eq i64 %place, 0
  br i1 %none, label %done, label %enlist
enlist:
  %block = call ptr @heap.cell(i64 %place)
  %listCell = getelementptr i64, ptr %block, i64 -2
  %link = getelementptr i64, ptr %block, i64 -1
  %list = load i64, ptr %listCell
  %head = call ptr @heap.cell(i64 %list)
  %first = load i64, ptr %head
  store i64 %first, ptr %link
  store i64 %place, ptr %head
  br label %done
done:
  ret void
}

define internal ptr @heap.place_in(i64 %ticket) {
  %flag = call ptr @heap.cell(i64 %ticket)
  %cell = getelementptr i64, ptr %flag, i64 1
  ret ptr %cell
}

define internal i64 @heap.take(i64 %cells, i64 %pool) {
  %ticket = call i64 @heap.extend(i64 2)
  %noTicket = icmp eq i64 %ticket, 0
  br i1 %noTicket, label %full, label %borrow
borrow:
  %place = call i64 @heap.borrow(i64 %cells, i64 %pool)
  %noBlock = icmp eq i64 %place, 0
  br i1 %noBlock, label %full, label %taken
taken:
  %cell = call ptr @heap.place_in(i64 %ticket)
  store i64 %place, ptr %cell
  ret i64 %ticket
full:
  ret i64 0
}

define internal ptr @heap.block(i64 %ticket) {
  %cell = call ptr @heap.place_in(i64 %ticket)
  %place = load i64, ptr %cell
  %address = call ptr @heap.address(i64 %place)
  ret ptr %address
}

define internal void @heap.release(i64 %ticket) {
  %cell = call ptr @heap.place_in(i64 %ticket)
  %place = load i64, ptr %cell
  store i64 0, ptr %cell
  call void @heap.give_back(i64 %place)
  ret void
}
)";

bool concernsHeap(const llvm::Instruction& instruction) {
  using enum Intrinsic;
  const std::optional<Intrinsic> intrinsic = intrinsicOf(&instruction);
  return intrinsic == Take || intrinsic == Block || intrinsic == Release ||
         intrinsic == FreedFlag || intrinsic == Borrow || intrinsic == LocalTicket;
}

class HeapExpander {
 public:
  explicit HeapExpander(llvm::Module& module) : module_(module), builder_(module.getContext()) {
    llvm::SMDiagnostic problem;
    ensure(!llvm::parseAssemblyInto({kAllocator, "allocator"}, &module, nullptr, problem),
           "the allocator is valid IR");
  }

  void expand(llvm::CallInst& call) {
    builder_.SetInsertPoint(&call);
    llvm::Value* result = replacementOf(call);
    if (!call.use_empty()) call.replaceAllUsesWith(result);
    call.eraseFromParent();
  }

  void finish() {
    for (const auto& [function, loans] : loans_) {
      for (llvm::BasicBlock& block : *function) {
        if (!llvm::isa<llvm::ReturnInst>(block.getTerminator())) continue;
        builder_.SetInsertPoint(block.getTerminator());
        for (const Loan& loan : loans) giveBack(loan);
      }
      llvm::DominatorTree dominators(*function);
      llvm::PromoteMemToReg(llvm::to_vector(llvm::make_first_range(loans)), dominators);
    }
    llvm::BasicBlock& entry = module_.getFunction(kEntryName)->getEntryBlock();
    builder_.SetInsertPoint(&entry, entry.begin());
    llvm::Value* end = builder_.getInt64(kHeapCells);
    set("heap.start", emit(builder_, Intrinsic::Allocate, builder_.getPtrTy(), {end}));
    set("heap.top", builder_.getInt64(endOfLists_));
    set("heap.end", end);
  }

 private:
  /// A slot for the place or ticket that a call last gave, and the routine that takes it back.
  using Loan = std::pair<llvm::AllocaInst*, llvm::StringRef>;

  llvm::Value* ask(llvm::StringRef routine, llvm::ArrayRef<llvm::Value*> arguments) {
    return builder_.CreateCall(module_.getFunction(routine), arguments);
  }

  void set(llvm::StringRef global, llvm::Value* value) {
    builder_.CreateStore(value, module_.getNamedGlobal(global));
  }

  llvm::Value* poolOf(const llvm::CallInst& call) { return pool(constantArgument(call, 1)); }

  llvm::Value* pool(uint64_t number) {
    const uint64_t place = kTicketCells + number * kListsInPool;
    endOfLists_ = std::max(endOfLists_, place + kListsInPool);
    return builder_.getInt64(place);
  }

  llvm::Value* replacementOf(llvm::CallInst& call) {
    llvm::Value* first = call.getArgOperand(0);
    switch (*intrinsicOf(&call)) {
      case Intrinsic::Take:
        return ask("heap.take", {first, poolOf(call)});
      case Intrinsic::Block:
        return ask("heap.block", {first});
      case Intrinsic::Release:
        return ask("heap.release", {first});
      case Intrinsic::FreedFlag:
        return ask("heap.cell", {first});
      case Intrinsic::LocalTicket:
        // No cell of an empty block is ever touched, so any pool will do.
        return lend(call, "heap.take", {builder_.getInt64(0), pool(0)}, "heap.release");
      default:
        return ask("heap.cell",
                   {lend(call, "heap.borrow", {first, poolOf(call)}, "heap.give_back")});
    }
  }

  /// What `taker` gives lasts until `call` is made again, or its function returns.
  llvm::Value* lend(llvm::CallInst& call, llvm::StringRef taker,
                    llvm::ArrayRef<llvm::Value*> arguments, llvm::StringRef returner) {
    llvm::IRBuilder<> top(&call.getFunction()->getEntryBlock().front());
    const Loan loan{top.CreateAlloca(top.getInt64Ty()), returner};
    top.CreateStore(top.getInt64(0), loan.first);
    loans_[call.getFunction()].push_back(loan);
    giveBack(loan);
    llvm::Value* taken = ask(taker, arguments);
    builder_.CreateStore(taken, loan.first);
    emit(builder_, Intrinsic::Fault, nullptr,
         {builder_.CreateIsNull(taken), call.getArgOperand(call.arg_size() - 1)});
    return taken;
  }

  void giveBack(const Loan& loan) {
    ask(loan.second, {builder_.CreateLoad(builder_.getInt64Ty(), loan.first)});
  }

  llvm::Module& module_;
  llvm::IRBuilder<> builder_;
  llvm::MapVector<llvm::Function*, std::vector<Loan>> loans_;
  uint64_t endOfLists_ = kTicketCells;
};

}  // namespace

void expandHeap(llvm::Module& module) {
  std::vector<llvm::CallInst*> calls;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& call : llvm::instructions(function)) {
      if (concernsHeap(call)) calls.push_back(llvm::cast<llvm::CallInst>(&call));
    }
  }
  if (calls.empty()) return;
  HeapExpander expander(module);
  for (llvm::CallInst* call : calls) expander.expand(*call);
  expander.finish();
}

}  // namespace secc::ir
