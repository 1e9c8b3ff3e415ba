#pragma once

#include <array>

#include "middle/linearise/emission.h"

namespace secc::middle {

/// Keeps `Emission::mayBeLive` in the instances that `UndefinedBehaviour` concerns, and acts on it.
/// The bit travels along edges as a predicate does, but is open.
class UndefinedWatch {
 public:
  explicit UndefinedWatch(Emission& out);

  void enter(BlockId block);
  void passTo(BlockId target, bool isFromLatch);
  /// Follows the emission of `operation`.
  void notice(const Instruction& operation);
  /// Precedes the open branch that ends `block`, and may take one of its `edges` instead.
  void beforeBranch(BlockId block, const std::array<BasicBlock*, 2>& edges);
  /// Gives the result of `emitCall`, or zero if it leaves out a recursive call.
  Parts aroundCall(const CallInst& call, llvm::function_ref<Parts()> emitCall);
  void beforeReturn();

 private:
  Value* goesWrong(const Instruction& operation);
  AllocaInst* slotAt(DenseMap<BlockId, AllocaInst*>& slots, BlockId block, Type* type);
  Value* sharedCell();
  void send();
  void receive();
  void faultIfLive();

  Emission& out_;
  bool isActive_;
  DenseMap<BlockId, AllocaInst*> arrivals_;
  DenseMap<BlockId, AllocaInst*> lateTests_;  // By header.
};

}  // namespace secc::middle
