#pragma once

#include <cstdint>

#include "middle/ir.h"

namespace secc::middle {

/// What the pure instruction `source` gives on `operands`, if that is a constant or one of them.
/// Unlike LLVM's folder it is total, as the predicated form demands: it never makes poison.
Value* fold(const Instruction& source, ArrayRef<Value*> operands);

/// The same for a `Pick`.
Value* foldPick(Value* index, ArrayRef<Value*> entries);

/// The initial value of a cell of a global, or null if it has no such cell.
Value* initialValue(const Value& global, int64_t cell, Type* type);

/// Makes each branch on a constant unconditional, and erases the blocks that are then unreachable.
/// Gives whether it changed anything.
bool foldConstantBranches(Function& function);

}  // namespace secc::middle
