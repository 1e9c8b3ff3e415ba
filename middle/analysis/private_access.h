#pragma once

#include <optional>

#include "middle/ir.h"

namespace secc::middle {

/// The address of a load or store at private indices, taken apart. In full it is
/// `select isOutside, scratch, Masked(Subscript(... Subscript(base, ...) ...), enabled)`.
struct PrivateAccess {
  struct Dimension {
    Value* index;
    Value* count;
    Value* stride;
  };

  /// Nothing if the address is open.
  static std::optional<PrivateAccess> at(Value* address);
  /// Nothing unless it is a load or a store, at a private address.
  static std::optional<PrivateAccess> of(Instruction& instruction);

  /// `cell`, or the scratch cell if this access goes there.
  Value* diverted(llvm::IRBuilderBase& builder, Value* cell) const;

  Value* base = nullptr;
  SmallVector<Dimension, 1> dimensions;  ///< The outermost comes first.
  Instruction* subscript = nullptr;      ///< Of the last dimension.
  Value* enabled = nullptr;              ///< Null unless the address is that of a store.
  SelectInst* diversion = nullptr;       ///< Null if the open part is always in range.
};

/// For a store at a private address that adds to its cell: the load of the cell, and each step from
/// there to the stored value. For any other, nothing.
SmallVector<Instruction*, 4> updateStepsOf(Instruction& store);

/// base + index * stride.
Value* elementAt(llvm::IRBuilderBase& builder, Value* base, Value* index, Value* stride);

}  // namespace secc::middle
