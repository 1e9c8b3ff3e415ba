#include "middle/lookup/scan_builder.h"

#include "middle/marks.h"

namespace secc::middle {

BasicBlock* ScanBuilder::cut() {
  BasicBlock* block = GetInsertBlock();
  BasicBlock* rest = block->splitBasicBlock(GetInsertPoint());
  block->getTerminator()->eraseFromParent();
  SetInsertPoint(block);
  return rest;
}

BasicBlock* ScanBuilder::newBlock(BasicBlock* before) {
  return BasicBlock::Create(getContext(), "", before->getParent(), before);
}

void ScanBuilder::resumeIn(BasicBlock* block) {
  SetInsertPoint(block, block->begin());
  SetCurrentDebugLocation(access_.getDebugLoc());
}

ScanBuilder::Values ScanBuilder::whileBelow(Value* end, const Values& initial,
                                            llvm::function_ref<Values(const Values&)> body) {
  BasicBlock* after = cut();
  BasicBlock* before = GetInsertBlock();
  BasicBlock* header = newBlock(after);
  BasicBlock* iteration = newBlock(after);
  CreateBr(header);
  SetInsertPoint(header);
  const auto carry = [&](Value* value) {
    PHINode* phi = CreatePHI(value->getType(), 2);
    phi->addIncoming(value, before);
    return phi;
  };
  const Values carried(llvm::map_range(initial, carry));
  CreateCondBr(CreateICmpSLT(carried.front(), end), iteration, after);
  SetInsertPoint(iteration);
  CreateBr(header);
  resumeIn(iteration);
  for (const auto& [phi, value] : llvm::zip(header->phis(), body(carried)))
    phi.addIncoming(value, GetInsertBlock());
  resumeIn(after);
  return carried;
}

ScanBuilder::Values ScanBuilder::loop(Value* first, Value* end, Value* step, const Values& initial,
                                      llvm::function_ref<Values(Value*, const Values&)> body) {
  Values all = {first};
  all.append(initial);
  all = whileBelow(end, all, [&](const Values& carried) {
    Values next = body(carried.front(), Values(llvm::drop_begin(carried)));
    next.insert(next.begin(), CreateNSWAdd(carried.front(), step));
    return next;
  });
  return Values(llvm::drop_begin(all));
}

ScanBuilder::Values ScanBuilder::branch(Value* condition, llvm::function_ref<Values()> ifTrue,
                                        llvm::function_ref<Values()> ifFalse) {
  BasicBlock* after = cut();
  BasicBlock* first = newBlock(after);
  const BranchInst* fork = CreateCondBr(condition, first, newBlock(after));
  Values merged;
  for (const unsigned side : {0U, 1U}) {
    SetInsertPoint(fork->getSuccessor(side));
    CreateBr(after);
    resumeIn(fork->getSuccessor(side));
    for (const auto& [index, value] : llvm::enumerate(side == 0 ? ifTrue() : ifFalse())) {
      if (side == 0) merged.push_back(PHINode::Create(value->getType(), 2, "", after->begin()));
      cast<PHINode>(merged[index])->addIncoming(value, GetInsertBlock());
    }
  }
  SetInsertPoint(after->getFirstNonPHI());
  SetCurrentDebugLocation(access_.getDebugLoc());
  return merged;
}

Value* ScanBuilder::update(Value* condition, Value* entry, Value* old, Value* known) {
  return ir::emit(*this, Intrinsic::Update, entry->getType(), {condition, entry, old, known});
}

Value* ScanBuilder::scan(Value* count, ValueAt isReached, ValueAt entryAt) {
  Value* top = entryAt(getInt64(0));
  const auto addEntry = [&](Value* position, const Values& carried) -> Values {
    Value* entry = entryAt(position);
    return {update(isReached(position), entry, carried[0], carried[1]), entry};
  };
  return loop(getInt64(1), count, getInt64(1), {top, top}, addEntry).front();
}

Value* ScanBuilder::unrolledScan(int64_t count, ValueOf isReached, ValueOf entryAt) {
  Value* previous = entryAt(0);
  Value* chosen = previous;
  for (int64_t number = 1; number < count; ++number) {
    Value* entry = entryAt(number);
    if (entry != previous) chosen = update(isReached(number), entry, chosen, previous);
    previous = entry;
  }
  return chosen;
}

Value* ScanBuilder::loadLike(const PrivateAccess& access, Value* cell) {
  return emitLoad(*this, llvm::getLoadStoreType(&access_), access.diverted(*this, cell),
                  regionOf(access_), access.enabled != nullptr || isMarkedPrivate(access_));
}

std::vector<Instruction*> privateAccessesIn(Module& module, unsigned opcode) {
  std::vector<Instruction*> found;
  for (Instruction& access : instructionsIn(module)) {
    if (access.getOpcode() == opcode && PrivateAccess::of(access)) found.push_back(&access);
  }
  std::ranges::reverse(found);
  return found;
}

}  // namespace secc::middle
