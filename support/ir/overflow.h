#pragma once

#include <string>

namespace llvm {
class IRBuilderBase;
class Value;
}  // namespace llvm

/// The check of one signed `add`, `sub`, `mul`, `sdiv` or `srem`, named by LLVM's opcode.
namespace secc::ir {

/// An `i1`: whether the operation overflows. Constants give a constant.
llvm::Value* emitOverflowTest(llvm::IRBuilderBase& builder, unsigned opcode, llvm::Value* left,
                              llvm::Value* right);

std::string overflowMessage(unsigned opcode);

}  // namespace secc::ir
