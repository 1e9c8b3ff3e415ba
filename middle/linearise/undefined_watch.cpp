#include "middle/linearise/undefined_watch.h"

#include "middle/linearise/undefined_behaviour.h"
#include "middle/marks.h"

namespace secc::middle {
namespace {

/// Live code may shift into the sign, as gcc allows, so a loop is first given time to end by
/// itself.
constexpr int kLateTestsAllowed = 128;

constexpr const char* kRunawayMessage =
    "this goes on after a signed overflow, a long shift or an access out of range";

}  // namespace

UndefinedWatch::UndefinedWatch(Emission& out)
    : out_(out), isActive_(out.module.undefined.concerns(out.instance)) {
  out.mayBeLive = out.builder.getTrue();
  if (isActive_ && out.instance.isPredicated) receive();
}

void UndefinedWatch::enter(BlockId block) {
  if (!isActive_ || block == 0) return;
  const bool isLive = !out_.instance.isPredicated && !out_.instance.blocks[block].control;
  out_.mayBeLive = isLive ? out_.builder.getTrue() : out_.read(arrivals_.lookup(block));
}

void UndefinedWatch::passTo(BlockId target, bool isFromLatch) {
  if (!isActive_) return;
  IRBuilder<>& builder = out_.builder;
  AllocaInst* arrival = slotAt(arrivals_, target, builder.getInt1Ty());
  if (!out_.instance.procedure.graph.isHeader(target)) {
    return out_.write(arrival, builder.CreateOr(out_.read(arrival), out_.mayBeLive));
  }
  out_.write(arrival, out_.mayBeLive);
  if (!isFromLatch) {
    out_.write(slotAt(lateTests_, target, builder.getInt32Ty()), builder.getInt32(0));
  }
}

void UndefinedWatch::notice(const Instruction& operation) {
  if (!isActive_ || !out_.module.undefined.isWatched(out_.instance, operation)) return;
  out_.mayBeLive =
      out_.builder.CreateAnd(out_.builder.CreateNot(goesWrong(operation)), out_.mayBeLive);
}

Value* UndefinedWatch::goesWrong(const Instruction& operation) {
  IRBuilder<>& builder = out_.builder;
  const auto operand = [&](unsigned number) { return out_.valueOf(operation.getOperand(number)); };
  if (!operation.isBinaryOp()) return builder.CreateICmpUGE(operand(1), operand(2));
  if (operation.isIntDivRem()) return builder.CreateIsNull(operand(1));
  const unsigned bits = operation.getType()->getIntegerBitWidth();
  if (operation.isShift()) {
    Value* isLong = builder.CreateICmpUGE(operand(1), builder.getIntN(bits, bits));
    if (!ir::purposeOf(operation)) return isLong;
    Value* isNegative = builder.CreateIsNeg(out_.valueOf(&operation));
    return builder.CreateOr(builder.CreateAnd(builder.CreateIsNotNeg(operand(0)), isNegative),
                            isLong);
  }
  Type* wide = builder.getIntNTy(2 * bits);
  Value* left = builder.CreateSExt(operand(0), wide);
  Value* exact = builder.CreateBinOp(cast<llvm::BinaryOperator>(operation).getOpcode(), left,
                                     builder.CreateSExt(operand(1), wide));
  const APInt limit = APInt::getOneBitSet(2 * bits, bits - 1);
  Value* isBelow = builder.CreateICmpSLT(exact, builder.getInt(-limit));
  return builder.CreateOr(isBelow, builder.CreateICmpSGE(exact, builder.getInt(limit)));
}

void UndefinedWatch::beforeBranch(BlockId block, const std::array<BasicBlock*, 2>& edges) {
  const std::optional<unsigned> side = out_.module.undefined.wayOut(out_.instance, block);
  if (!side) return;
  IRBuilder<>& builder = out_.builder;
  BasicBlock* late = out_.newBlock();
  BasicBlock* leave = out_.newBlock();
  BasicBlock* test = out_.newBlock();
  builder.CreateCondBr(out_.mayBeLive, test, late);
  out_.start(late);
  AllocaInst* count = lateTests_.lookup(out_.instance.procedure.graph[block].loop->header);
  Value* tests = builder.CreateAdd(out_.read(count), builder.getInt32(1));
  out_.write(count, tests);
  builder.CreateCondBr(builder.CreateICmpSGT(tests, builder.getInt32(kLateTestsAllowed)), leave,
                       test);
  out_.start(leave);
  faultIfLive();
  builder.CreateBr(edges[*side]);
  out_.start(test);
}

Parts UndefinedWatch::aroundCall(const CallInst& call, llvm::function_ref<Parts()> emitCall) {
  const Instance& callee = *out_.instance[call].callee;
  if (!isActive_ || !callee.isPredicated || !out_.module.undefined.concerns(callee))
    return emitCall();
  send();
  const bool mayLeaveOut = out_.module.undefined.mayRecurseForEver(out_.instance) &&
                           callee.procedure.cycle == out_.instance.procedure.cycle;
  Parts result;
  if (mayLeaveOut) {
    const PartSlots slots(out_, call.getType()->isVoidTy() ? Layout() : out_.layoutOf(call));
    BasicBlock* make = out_.newBlock();
    BasicBlock* leaveOut = out_.newBlock();
    BasicBlock* next = out_.newBlock();
    out_.builder.CreateCondBr(out_.mayBeLive, make, leaveOut);
    out_.start(make);
    slots.write(emitCall());
    out_.builder.CreateBr(next);
    out_.start(leaveOut);
    faultIfLive();
    out_.builder.CreateBr(next);
    out_.start(next);
    result = slots.read();
  } else {
    result = emitCall();
  }
  receive();
  return result;
}

void UndefinedWatch::beforeReturn() {
  if (isActive_ && out_.instance.isPredicated) send();
}

AllocaInst* UndefinedWatch::slotAt(DenseMap<BlockId, AllocaInst*>& slots, BlockId block,
                                   Type* type) {
  AllocaInst*& slot = slots[block];
  if (slot == nullptr) slot = out_.newSlot(type);
  return slot;
}

Value* UndefinedWatch::sharedCell() {
  constexpr llvm::StringLiteral kName = "secc.may_be_live";
  Module& module = *out_.target.function->getParent();
  if (GlobalVariable* known = module.getNamedGlobal(kName)) return known;
  return newBuffer(module, 1, kName, {out_.module.mayBeLiveRegion});
}

void UndefinedWatch::send() {
  emitStore(out_.builder, out_.mayBeLive, sharedCell(), out_.module.mayBeLiveRegion);
}

void UndefinedWatch::receive() {
  out_.mayBeLive = emitLoad(out_.builder, out_.builder.getInt1Ty(), sharedCell(),
                            out_.module.mayBeLiveRegion, false);
}

void UndefinedWatch::faultIfLive() {
  std::vector<FaultSite>& sites = out_.module.manifest.faults;
  CallInst* fault = ir::emit(out_.builder, Intrinsic::PrivateFault, nullptr,
                             {out_.predicate, out_.builder.getInt32(sites.size())});
  sites.push_back({ir::locationOf(*fault), kRunawayMessage});
}

}  // namespace secc::middle
