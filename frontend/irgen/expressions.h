#pragma once

#include "frontend/irgen/memory.h"

namespace secc::frontend {

/// Evaluates an expression. One that names an object or is `void` gives no value.
Typed emitExpression(Emitter& out, const Expression& expression);

/// What the branches of a condition stand for, and where they are placed.
struct BranchOrigin {
  ir::Purpose purpose;
  Location location;
};

/// Jumps on a `bool`. The operands of `&&`, `||` and `!` each branch for themselves.
void emitBranch(Emitter& out, const Expression& condition, llvm::BasicBlock* ifTrue,
                llvm::BasicBlock* ifFalse, const BranchOrigin& origin);

/// Brings a local to life, with its initial value.
Place emitDefinition(Emitter& out, const Variable& local);

/// Sets what the initial cells of a static variable lack.
void emitPendingGlobal(Emitter& out, PendingGlobal global);

}  // namespace secc::frontend
