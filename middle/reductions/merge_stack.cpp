#include "middle/reductions/merge_stack.h"

#include <llvm/IR/Module.h>

#include "middle/marks.h"
#include "support/ir/intrinsics.h"

namespace secc::middle {
namespace {

using llvm::BasicBlock;
using llvm::Function;
using llvm::IRBuilder;
using llvm::PHINode;
using llvm::Value;
using Entry = MergeStack::Entry;

/// No loop makes 2^48 passes. Entries start in row 1, and row 0 hands the winner over.
constexpr uint64_t kRows = 50;
constexpr const char* kPushName = "tournament.push";

BasicBlock* newBlock(Function* function) {
  return BasicBlock::Create(function->getContext(), "", function);
}

/// Jumps to `header`, and gives its `phi` nodes.
Entry beginLoop(IRBuilder<>& builder, BasicBlock* header, const Entry& initial) {
  BasicBlock* before = builder.GetInsertBlock();
  builder.CreateBr(header);
  builder.SetInsertPoint(header);
  Entry carried;
  for (Value* value : initial) {
    PHINode* phi = builder.CreatePHI(value->getType(), 2);
    phi->addIncoming(value, before);
    carried.push_back(phi);
  }
  return carried;
}

void closeLoop(IRBuilder<>& builder, BasicBlock* header, const Entry& next) {
  for (const auto& [phi, value] : llvm::zip(header->phis(), next))
    phi.addIncoming(value, builder.GetInsertBlock());
  builder.CreateBr(header);
}

/// Goes on in a new block if `condition` holds.
void leaveUnless(IRBuilder<>& builder, Value* condition, BasicBlock* exit) {
  BasicBlock* next = newBlock(exit->getParent());
  builder.CreateCondBr(condition, next, exit);
  builder.SetInsertPoint(next);
}

}  // namespace

MergeStack::MergeStack(Function& user, Rules rules, unsigned& regionCount)
    : module_(*user.getParent()),
      rules_(std::move(rules)),
      columns_(2 * rules_.types.size() + 1),
      firstRegion_(std::exchange(regionCount, regionCount + columns_)) {
  IRBuilder<> builder(&user.getEntryBlock().front());
  cells_ = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt64Ty(), kRows * columns_),
                                nullptr, "tournament");
  definePush();
  defineWinner();
}

Value* MergeStack::push(IRBuilder<>& builder, Value* isEnabled, Value* depth, const Entry& entry) {
  Entry arguments = {cells_, depth, isEnabled};
  arguments.append(entry);
  return builder.CreateCall(push_, arguments);
}

bool MergeStack::isPush(const llvm::Instruction& instruction) {
  const Function* callee = ir::calleeOf(instruction);
  return callee != nullptr && callee->getName().starts_with(kPushName);
}

Entry MergeStack::winner(IRBuilder<>& builder, Value* depth) {
  builder.CreateCall(winner_, {cells_, depth});
  return load(builder, cells_, builder.getInt32(0), true);
}

Function* MergeStack::newFunction(const char* name, llvm::Type* result,
                                  llvm::ArrayRef<llvm::Type*> parameters) const {
  return Function::Create(llvm::FunctionType::get(result, parameters, false),
                          Function::InternalLinkage, name, module_);
}

Value* MergeStack::cell(IRBuilder<>& builder, Value* cells, Value* row, size_t column) const {
  Value* offset = builder.CreateAdd(builder.CreateSExt(row, builder.getInt64Ty()),
                                    builder.getInt64(column * kRows));
  return builder.CreateGEP(builder.getInt64Ty(), cells, offset);
}

Entry MergeStack::load(IRBuilder<>& builder, Value* cells, Value* row, bool isTotal) const {
  Entry entry;
  for (llvm::Type* type : rules_.types) {
    const size_t column = entry.size() + (isTotal ? rules_.types.size() : 0);
    llvm::LoadInst* value = builder.CreateLoad(type, cell(builder, cells, row, column));
    setRegion(*value, firstRegion_ + column);
    markPrivate(*value);
    entry.push_back(value);
  }
  return entry;
}

void MergeStack::store(IRBuilder<>& builder, Value* cells, Value* row, bool isTotal,
                       const Entry& entry) const {
  size_t column = isTotal ? rules_.types.size() : 0;
  for (Value* value : entry) {
    setRegion(*builder.CreateStore(value, cell(builder, cells, row, column)),
              firstRegion_ + column);
    ++column;
  }
}

Entry MergeStack::match(IRBuilder<>& builder, const Entry& earlier, const Entry& later) const {
  Value* laterWins = builder.CreateICmp(rules_.laterWins, later.front(), earlier.front());
  Entry winner;
  for (const auto& [first, second] : llvm::zip(earlier, later)) {
    const bool isKnown = winner.empty() && rules_.firstNeverFalls;
    winner.push_back(isKnown ? second : builder.CreateSelect(laterWins, second, first));
  }
  return winner;
}

//   if (!isEnabled) return depth;
//   for (k = 0; depth > 0 && sizes[depth] == k; k++) entry = match(entries[depth--], entry);
//   entries[++depth] = entry; sizes[depth] = k; return depth;
void MergeStack::definePush() {
  IRBuilder<> builder(module_.getContext());
  llvm::SmallVector<llvm::Type*> parameters = {builder.getPtrTy(), builder.getInt32Ty(),
                                               builder.getInt1Ty()};
  parameters.append(rules_.types);
  push_ = newFunction(kPushName, builder.getInt32Ty(), parameters);
  Value* cells = push_->getArg(0);
  const size_t sizes = columns_ - 1;
  Entry initial;
  for (llvm::Argument& value : llvm::drop_begin(push_->args(), 3)) {
    markPrivate(value);
    initial.push_back(&value);
  }
  initial.append({push_->getArg(1), builder.getInt32(0)});

  builder.SetInsertPoint(newBlock(push_));
  BasicBlock* skip = newBlock(push_);
  BasicBlock* header = newBlock(push_);
  BasicBlock* put = newBlock(push_);
  leaveUnless(builder, push_->getArg(2), skip);
  Entry entry = beginLoop(builder, header, initial);
  Value* size = entry.pop_back_val();
  Value* depth = entry.pop_back_val();
  Value* one = builder.getInt32(1);
  leaveUnless(builder, builder.CreateICmpSGE(depth, one), put);
  llvm::LoadInst* below = builder.CreateLoad(size->getType(), cell(builder, cells, depth, sizes));
  setRegion(*below, firstRegion_ + sizes);
  leaveUnless(builder, builder.CreateICmpEQ(below, size), put);
  Entry next = match(builder, load(builder, cells, depth, false), entry);
  next.append({builder.CreateSub(depth, one), builder.CreateAdd(size, one)});
  closeLoop(builder, header, next);

  builder.SetInsertPoint(put);
  Value* row = builder.CreateAdd(depth, one);
  store(builder, cells, row, false, entry);
  setRegion(*builder.CreateStore(size, cell(builder, cells, row, sizes)), firstRegion_ + sizes);
  builder.CreateRet(row);
  builder.SetInsertPoint(skip);
  builder.CreateRet(push_->getArg(1));
}

// From the top, since the entries below are larger, and ready later:
//   for (best = entries[depth], row = depth - 1; row > 0; row--) best = match(entries[row], best);
// If it is running, one match with totals[depth - 1] gives totals[depth].
void MergeStack::defineWinner() {
  IRBuilder<> builder(module_.getContext());
  winner_ = newFunction("tournament.winner", builder.getVoidTy(),
                        {builder.getPtrTy(), builder.getInt32Ty()});
  Value* cells = winner_->getArg(0);
  Value* depth = winner_->getArg(1);
  Value* zero = builder.getInt32(0);
  Value* one = builder.getInt32(1);
  const auto finish = [&](const Entry& best) {
    if (rules_.isRunning) store(builder, cells, depth, true, best);
    store(builder, cells, zero, true, best);
    builder.CreateRetVoid();
  };

  builder.SetInsertPoint(newBlock(winner_));
  BasicBlock* none = newBlock(winner_);
  BasicBlock* header = newBlock(winner_);
  BasicBlock* done = newBlock(winner_);
  leaveUnless(builder, builder.CreateICmpSGE(depth, one), none);
  Entry initial = load(builder, cells, depth, false);
  initial.push_back(builder.CreateSub(depth, one));
  Entry best = beginLoop(builder, header, initial);
  Value* row = best.pop_back_val();
  leaveUnless(builder, builder.CreateICmpSGE(row, one), done);
  Entry next = match(builder, load(builder, cells, row, rules_.isRunning), best);
  next.push_back(rules_.isRunning ? zero : builder.CreateSub(row, one));
  closeLoop(builder, header, next);

  builder.SetInsertPoint(done);
  finish(best);
  builder.SetInsertPoint(none);
  Entry zeros;
  for (llvm::Type* type : rules_.types) zeros.push_back(llvm::Constant::getNullValue(type));
  finish(zeros);
}

}  // namespace secc::middle
