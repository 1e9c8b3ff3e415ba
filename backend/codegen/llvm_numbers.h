#pragma once

#include <gmpxx.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instruction.h>

#include <optional>

#include "support/ir/big_numbers.h"
#include "support/ir/intrinsics.h"

/// Open integers as LLVM holds them.
namespace secc::backend::codegen {

/// The width of an open value; an address counts as 64 bits.
inline unsigned bitsOf(const llvm::Type* type) {
  return type->isIntegerTy() ? type->getIntegerBitWidth() : 64;
}

/// The signed value of a constant other than an address. Null, `undef` and `poison` are zero.
inline std::optional<mpz_class> numberOf(const llvm::Value* value) {
  if (!llvm::isa<llvm::ConstantData>(value)) return std::nullopt;
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value);
  return constant != nullptr ? ir::toNumber(constant->getValue(), true) : mpz_class(0);
}

/// The x of `xor x, -1`, or null.
inline const llvm::Value* complementedIn(const llvm::Instruction& instruction) {
  if (instruction.getOpcode() != llvm::Instruction::Xor) return nullptr;
  const auto* mask = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
  return mask != nullptr && mask->isMinusOne() ? instruction.getOperand(0) : nullptr;
}

}  // namespace secc::backend::codegen
