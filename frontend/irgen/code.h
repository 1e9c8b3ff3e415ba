#pragma once

#include "frontend/irgen/memory.h"

/// The code of a function: its statements, its expressions and the initial values of its locals.
namespace secc::frontend {

void emitFunctionBody(ModuleEmitter& module, const Variant& variant);

/// Evaluates an expression. One that names an object or is `void` gives no value.
Typed emitExpression(Emitter& out, const Expression& expression);

/// What the branches of a condition stand for, and where they are placed.
struct BranchOrigin {
  ir::Purpose purpose;
  Location location;
};

/// Jumps on a `bool`. The operands of `&&`, `||` and `!` each branch for themselves.
void emitBranch(Emitter& out, const Expression& condition, BasicBlock* ifTrue, BasicBlock* ifFalse,
                const BranchOrigin& origin);

/// Brings a local to life, with its initial value.
Place emitDefinition(Emitter& out, const Variable& local);

/// Sets what the initial cells of a static variable lack.
void emitPendingGlobal(Emitter& out, PendingGlobal global);

// The constant initialiser of something `private` is encrypted data, unless it is all zeros.

/// Whether it gives some private number a constant other than 0.
bool hasPrivateConstant(const Type& type, const Initializer& initializer);

/// Stores every private number of the object, zeros included, from the program's private constants.
/// Gives false, and does nothing, unless the initialiser of each is constant.
bool storePrivateConstants(Emitter& out, const Place& object, const Initializer& initializer);

/// Puts the blocks of a function with `goto` in the order of the source form, and gives each loop
/// one back edge. It keeps the source's order where it can. Every block must be reachable.
/// If a loop has two entrances, it changes nothing, and gives a jump that goes round that loop.
const llvm::Instruction* orderBlocks(llvm::Function& function);

}  // namespace secc::frontend
