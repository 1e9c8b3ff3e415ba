#pragma once

#include <functional>
#include <span>

#include "frontend/irgen/memory.h"

namespace secc::frontend {

/// Casts a pointer to or from `void *`, to a view, or to rows of another shape.
///
/// A `void *` or a view is *erased*: its count has 2^40 times the tag of its object's elements
/// (`support/ir/type_tags.h`). A cast back to another type that is no view is a fault. In a program
/// with views, its index and count are in bytes. In any other, they are in cells and in elements.
llvm::Value* emitPointerCast(Emitter& out, const Typed& pointer, const Type& type);

/// Whether `pointer` is erased, in a program with views.
bool countsBytes(Emitter& out, const Type& pointer);

/// What one `element` adds to the index of a `void *`.
uint64_t erasedStride(Emitter& out, const Type& element);

/// `pointer`, erased as one to the start of `bytes` that hold `element`s.
llvm::Value* eraseWithSize(Emitter& out, llvm::Value* pointer, const Type& element,
                           llvm::Value* bytes);

/// Of an erased pointer that counts bytes.
llvm::Value* bytesInObject(Emitter& out, llvm::Value* pointer);
llvm::Value* leadsTo(Emitter& out, llvm::Value* pointer, const Type& element);
/// Its base, for accesses to `element`s.
llvm::Value* baseAs(Emitter& out, llvm::Value* pointer, const Type& element);

/// The same place, as a view of `element`s.
Typed asView(Emitter& out, const Typed& pointer, const Type& element);

using TypedOperation = std::function<llvm::Value*(Emitter&, std::span<const Typed>)>;

/// Runs `operation` on `values`, with each `void *` among them cast to the type that the first
/// points to. Only the run knows that type, so this calls a function with an arm for each. With
/// `mixesTypes` the values end with a size, and the last arm works on views of bytes.
llvm::Value* emitForPointee(Emitter& out, const std::string& name, std::span<const Typed> values,
                            const Type& result, TypedOperation operation, bool mixesTypes = false);

}  // namespace secc::frontend
