#pragma once

#include "middle/linearise/memory_emitter.h"
#include "middle/linearise/undefined_watch.h"

namespace secc::middle {

/// Emits what blocks do, under the current predicate: all but their `phi`s and branches.
class BlockEmitter {
 public:
  /// Binds the parameters, and sets the predicate of the entry.
  explicit BlockEmitter(Emission& out);

  void emit(const BasicBlock& block);
  UndefinedWatch& watch() { return watch_; }

 private:
  void emitInstruction(const Instruction& instruction, const Rewrites& rewrites);
  void emitIntrinsic(const CallInst& call, Intrinsic intrinsic);
  Parts emitCall(const CallInst& call);
  void emitReturn(const ReturnInst& source);

  Emission& out_;
  MemoryEmitter memory_;
  UndefinedWatch watch_;
};

/// Whether `instruction` does anything that a caller's private condition must switch off.
bool needsCallersPredicate(const Instance& instance, const Instruction& instruction);

}  // namespace secc::middle
