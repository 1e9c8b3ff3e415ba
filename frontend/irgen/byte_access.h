#pragma once

#include <utility>
#include <vector>

#include "frontend/irgen/memory.h"

/// The bytes of an array, as x86-64 would have them, found in the cells of its own type.
namespace secc::frontend {

/// A number of bytes. Its terms stay apart, so that it can be divided without dividing them.
struct Offset {
  llvm::Value* start = nullptr;  ///< A term of which nothing is known, or null.
  std::vector<std::pair<llvm::Value*, uint64_t>> terms{};  ///< Each with its factor.
  int64_t constant = 0;

  Offset plus(llvm::Value* value, uint64_t factor) const;
  llvm::Value* total(Emitter& out) const;
  /// The quotient, rounded down, and the remainder.
  std::pair<llvm::Value*, Offset> divide(Emitter& out, uint64_t divisor) const;
};

/// Gives an integer whose width is the next power of two. Padding reads as 0.
llvm::Value* readBytes(Emitter& out, const Place& array, const Offset& offset, uint64_t count);
void writeBytes(Emitter& out, const Place& array, const Offset& offset, uint64_t count,
                llvm::Value* value);

/// The value is a `void *`. They fault unless a pointer or a word starts there.
llvm::Value* readPointer(Emitter& out, const Place& array, const Offset& offset);
void writePointer(Emitter& out, const Place& array, const Offset& offset, llvm::Value* value);

/// Whether the value of a scalar is its bytes. If not, this emits a fault.
bool checkHasBytes(Emitter& out, const Type& scalar);

}  // namespace secc::frontend
