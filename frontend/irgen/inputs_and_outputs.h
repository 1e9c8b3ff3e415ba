#pragma once

#include "frontend/irgen/memory.h"

/// `input` and `output` variables: their entries in the manifest, and their way through the port.
namespace secc::frontend {

/// Follows the characters of one string that is sent, and finds its end.
class StringEnd {
 public:
  explicit StringEnd(Emitter& out);

  /// The next character, or 0 if an earlier one was 0.
  llvm::Value* cleared(llvm::Value* character) const;

 private:
  Emitter& out_;
  Place zeros_;
};

void readInput(Emitter& out, const Variable& input);

/// Outputs take the first print sites, so this comes before any code is emitted.
void declareOutput(ModuleEmitter& module, const Variable& output);

/// Sends the outputs, and ends the run.
void emitEnd(Emitter& out, llvm::Value* status);

/// C's `exit`.
void emitExit(Emitter& out, llvm::Value* status);

}  // namespace secc::frontend
