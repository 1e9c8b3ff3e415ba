#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <cstdint>

namespace llvm {
class Function;
class Instruction;
class Type;
class Value;
}  // namespace llvm

namespace secc::middle {

/// What the pure instruction `source` gives on `operands`, if that is a constant or one of them.
/// Unlike LLVM's folder it is total, as the predicated form demands: it never makes poison.
llvm::Value* fold(const llvm::Instruction& source, llvm::ArrayRef<llvm::Value*> operands);

/// The same for a `Pick`.
llvm::Value* foldPick(llvm::Value* index, llvm::ArrayRef<llvm::Value*> entries);

/// The initial value of a cell of a global, or null if it has no such cell.
llvm::Value* initialValue(const llvm::Value& global, int64_t cell, llvm::Type* type);

/// Makes each branch on a constant unconditional, and erases the blocks that are then unreachable.
/// Gives whether it changed anything.
bool foldConstantBranches(llvm::Function& function);

}  // namespace secc::middle
