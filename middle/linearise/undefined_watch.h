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
  void notice(const llvm::Instruction& operation);
  /// Precedes the open branch that ends `block`, and may take one of its `edges` instead.
  void beforeBranch(BlockId block, const std::array<llvm::BasicBlock*, 2>& edges);
  /// Gives the result of `emitCall`, or zero if it leaves out a recursive call.
  Parts aroundCall(const llvm::CallInst& call, llvm::function_ref<Parts()> emitCall);
  void beforeReturn();

 private:
  llvm::Value* goesWrong(const llvm::Instruction& operation);
  llvm::AllocaInst* slotAt(llvm::DenseMap<BlockId, llvm::AllocaInst*>& slots, BlockId block,
                           llvm::Type* type);
  llvm::Value* sharedCell();
  void send();
  void receive();
  void faultIfLive();

  Emission& out_;
  bool isActive_;
  llvm::DenseMap<BlockId, llvm::AllocaInst*> arrivals_;
  llvm::DenseMap<BlockId, llvm::AllocaInst*> lateTests_;  // By header.
};

}  // namespace secc::middle
