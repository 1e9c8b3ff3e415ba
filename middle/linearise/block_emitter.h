#pragma once

#include "middle/linearise/memory_emitter.h"
#include "middle/linearise/undefined_watch.h"

namespace secc::middle {

/// Emits what blocks do, under the current predicate: all but their `phi`s and branches.
class BlockEmitter {
 public:
  /// Binds the parameters, and sets the predicate of the entry.
  explicit BlockEmitter(Emission& out);

  void emit(const llvm::BasicBlock& block);
  UndefinedWatch& watch() { return watch_; }

 private:
  void emitInstruction(const llvm::Instruction& instruction, const Rewrites& rewrites);
  void emitIntrinsic(const llvm::CallInst& call, ir::Intrinsic intrinsic);
  Parts emitCall(const llvm::CallInst& call);
  void emitReturn(const llvm::ReturnInst& source);

  Emission& out_;
  MemoryEmitter memory_;
  UndefinedWatch watch_;
};

/// Whether `instruction` does anything that a caller's private condition must switch off.
bool needsCallersPredicate(const Instance& instance, const llvm::Instruction& instruction);

}  // namespace secc::middle
