#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace llvm {
class Instruction;
class Value;
}  // namespace llvm

namespace secc::middle {

/// What the pure instruction `source` gives on `operands`, if that is a constant or one of them.
/// Unlike LLVM's folder it is total, as the linear form demands: it never makes poison.
llvm::Value* fold(const llvm::Instruction& source, llvm::ArrayRef<llvm::Value*> operands);

}  // namespace secc::middle
