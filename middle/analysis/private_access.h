#pragma once

#include <llvm/ADT/SmallVector.h>

#include <optional>

namespace llvm {
class Instruction;
class IRBuilderBase;
class SelectInst;
class Value;
}  // namespace llvm

namespace secc::middle {

/// The address of a load or store at private indices, taken apart. In full it is
/// `select isOutside, scratch, Masked(Subscript(... Subscript(base, ...) ...), enabled)`.
struct PrivateAccess {
  struct Dimension {
    llvm::Value* index;
    llvm::Value* count;
    llvm::Value* stride;
  };

  /// Nothing if the address is open.
  static std::optional<PrivateAccess> at(llvm::Value* address);
  /// Nothing unless it is a load or a store, at a private address.
  static std::optional<PrivateAccess> of(llvm::Instruction& instruction);

  /// `cell`, or the scratch cell if this access goes there.
  llvm::Value* diverted(llvm::IRBuilderBase& builder, llvm::Value* cell) const;

  llvm::Value* base = nullptr;
  llvm::SmallVector<Dimension, 1> dimensions;  ///< The outermost comes first.
  llvm::Instruction* subscript = nullptr;      ///< Of the last dimension.
  llvm::Value* enabled = nullptr;              ///< Null unless the address is that of a store.
  llvm::SelectInst* diversion = nullptr;       ///< Null if the open part is always in range.
};

/// For a store at a private address that adds to its cell: the load of the cell, and each step from
/// there to the stored value. For any other, nothing.
llvm::SmallVector<llvm::Instruction*, 4> updateStepsOf(llvm::Instruction& store);

/// base + index * stride.
llvm::Value* elementAt(llvm::IRBuilderBase& builder, llvm::Value* base, llvm::Value* index,
                       llvm::Value* stride);

}  // namespace secc::middle
