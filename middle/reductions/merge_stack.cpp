#include "middle/reductions/merge_stack.h"

#include "middle/marks.h"

namespace secc::middle {
namespace {

using Entry = MergeStack::Entry;

/// No loop makes 2^48 iterations. Entries start in row 1, and row 0 hands the winner over.
constexpr uint64_t kRows = 50;
/// 15 matches of 16 are between entries of at most this k.
constexpr unsigned kSmallSize = 3;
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

bool MergeStack::isPush(const Instruction& instruction) {
  const Function* callee = ir::calleeOf(instruction);
  return callee != nullptr && callee->getName().starts_with(kPushName);
}

Entry MergeStack::winner(IRBuilder<>& builder, Value* depth) {
  builder.CreateCall(winner_, {cells_, depth});
  return load(builder, cells_, builder.getInt32(0), true);
}

Function* MergeStack::newFunction(const char* name, Type* result,
                                  ArrayRef<Type*> parameters) const {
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
  for (Type* type : rules_.types) {
    const size_t column = entry.size() + (isTotal ? rules_.types.size() : 0);
    entry.push_back(
        emitLoad(builder, type, cell(builder, cells, row, column), firstRegion_ + column, true));
  }
  return entry;
}

void MergeStack::store(IRBuilder<>& builder, Value* cells, Value* row, bool isTotal,
                       const Entry& entry) const {
  size_t column = isTotal ? rules_.types.size() : 0;
  for (Value* value : entry) {
    emitStore(builder, value, cell(builder, cells, row, column), firstRegion_ + column);
    ++column;
  }
}

// All the keys are tested at once, and their outcomes are the digits of a margin.
Value* MergeStack::laterWins(IRBuilder<>& builder, const Entry& earlier, const Entry& later,
                             bool takesEqual) const {
  size_t column = rules_.hasRank ? 1 : 0;
  Value* margin = rules_.hasRank ? builder.CreateNSWSub(later[0], earlier[0]) : builder.getInt64(0);
  for (const auto [key, strict] : llvm::enumerate(rules_.laterWins)) {
    const bool isLast = key + 1 == rules_.laterWins.size();
    const auto order = isLast && takesEqual ? llvm::CmpInst::getNonStrictPredicate(strict) : strict;
    Value* wins = builder.CreateICmp(order, later[column], earlier[column]);
    if (isLast && column == 0) return wins;
    const auto digit = [&](Value* test) {
      return builder.CreateZExt(builder.CreateFreeze(test), margin->getType());
    };
    margin = builder.CreateNSWAdd(builder.CreateNSWAdd(margin, margin), digit(wins));
    if (!isLast) {
      Value* loses = builder.CreateICmp(order, earlier[column], later[column]);
      margin = builder.CreateNSWSub(margin, digit(loses));
    }
    ++column;
  }
  return builder.CreateICmpSGT(margin, builder.getInt64(0));
}

Value* MergeStack::tally(IRBuilder<>& builder, Value* wins, Value* winsOrTies, Value* earlier,
                         Value* later) {
  Value* zero = Constant::getNullValue(later->getType());
  Value* kept = builder.CreateSelect(wins, zero, earlier);
  return builder.CreateNSWAdd(kept, builder.CreateSelect(winsOrTies, later, zero));
}

Entry MergeStack::match(IRBuilder<>& builder, const Entry& earlier, const Entry& later,
                        Value* wins) const {
  if (rules_.combine != nullptr)
    return {builder.CreateCall(rules_.combine, {earlier[0], later[0]})};
  Value* winsOrTies = wins;
  if (wins == nullptr) {
    wins = laterWins(builder, earlier, later, false);
    winsOrTies = laterWins(builder, earlier, later, true);
  }
  Entry winner;
  for (const auto& [first, second] : llvm::zip(earlier, later)) {
    if (winner.empty() && rules_.firstNeverFalls) {
      winner.push_back(second);
    } else if (winner.size() + rules_.tallies >= later.size()) {
      winner.push_back(tally(builder, wins, winsOrTies, first, second));
    } else {
      winner.push_back(builder.CreateSelect(rules_.takesEqual ? winsOrTies : wins, second, first));
    }
  }
  return winner;
}

// An entry is stored before its first match, so that a real has the scale of the stack by then:
//   if (!isEnabled) return depth;
//   entries[++depth] = entry;
//   for (k = 0; depth > 1 && sizes[depth - 1] == k; k++, depth--)
//     entries[depth - 1] = match(entries[depth - 1], entries[depth]);
//   sizes[depth] = k; return depth;
void MergeStack::definePush() {
  IRBuilder<> builder(module_.getContext());
  SmallVector<Type*> parameters = {builder.getPtrTy(), builder.getInt32Ty(), builder.getInt1Ty()};
  parameters.append(rules_.types);
  push_ = newFunction(kPushName, builder.getInt32Ty(), parameters);
  Value* cells = push_->getArg(0);
  const size_t sizes = columns_ - 1;
  Entry entry;
  for (Argument& value : llvm::drop_begin(push_->args(), 3)) {
    markPrivate(value);
    entry.push_back(&value);
  }

  builder.SetInsertPoint(newBlock(push_));
  BasicBlock* skip = newBlock(push_);
  BasicBlock* header = newBlock(push_);
  BasicBlock* done = newBlock(push_);
  leaveUnless(builder, push_->getArg(2), skip);
  Value* one = builder.getInt32(1);
  store(builder, cells, builder.CreateNSWAdd(push_->getArg(1), one), false, entry);
  const Entry counters = beginLoop(builder, header, {push_->getArg(1), builder.getInt32(0)});
  Value* below = counters[0];
  Value* size = counters[1];
  Value* top = builder.CreateNSWAdd(below, one);
  leaveUnless(builder, builder.CreateICmpSGE(below, one), done);
  Value* other = emitLoad(builder, size->getType(), cell(builder, cells, below, sizes),
                          firstRegion_ + sizes, false);
  leaveUnless(builder, builder.CreateICmpEQ(other, size), done);
  const Entry earlier = load(builder, cells, below, false);
  const Entry later = load(builder, cells, top, false);
  const auto play = [&](Value* wins) {
    store(builder, cells, below, false, match(builder, earlier, later, wins));
    closeLoop(builder, header, {builder.CreateNSWSub(below, one), builder.CreateNSWAdd(size, one)});
  };
  // The counts of two neighbours of 2^k entries differ by at most 2^k, and a narrow test is cheap.
  if (rules_.firstCounts) {
    BasicBlock* large = newBlock(push_);
    leaveUnless(builder, builder.CreateICmpSLE(size, builder.getInt32(kSmallSize)), large);
    Value* lead = builder.CreateNSWSub(later[0], earlier[0]);
    setLimit(*cast<Instruction>(lead), 1U << kSmallSize);
    play(builder.CreateICmpSGT(lead, Constant::getNullValue(lead->getType())));
    builder.SetInsertPoint(large);
  }
  play(nullptr);

  builder.SetInsertPoint(done);
  emitStore(builder, size, cell(builder, cells, top, sizes), firstRegion_ + sizes);
  builder.CreateRet(top);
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
  for (Type* type : rules_.types) zeros.push_back(Constant::getNullValue(type));
  finish(zeros);
}

}  // namespace secc::middle
