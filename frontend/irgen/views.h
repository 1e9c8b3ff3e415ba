#pragma once

#include "frontend/irgen/pointer_casts.h"

/// Places that are read as another type than they have, and pointers to them. The rule is in
/// `semantics/views.h`.
namespace secc::frontend {

/// The `sizeof` of a type, which is 1 for `void`.
llvm::Value* bytesOf(Emitter& out, const Type& type);

/// `pointer[index]`, for a pointer that is a view.
Place viewAt(Emitter& out, const Typed& pointer, llvm::Value* index, const Type& type,
             std::string name);
/// The start of an array, read as a `type`; and that array again. Any other place is its own
/// storage.
Place viewOf(const Place& storage, const Type& type);
Place storageOf(const Place& place);

Place elementOfView(Emitter& out, const Place& array, llvm::Value* index);
std::shared_ptr<const View> fieldOfView(const Place& object, const Field& field);

/// For scalars, without their qualifiers.
llvm::Value* loadThroughView(Emitter& out, const Place& place);
void storeThroughView(Emitter& out, const Place& place, llvm::Value* value);

llvm::Value* pointerToView(Emitter& out, const Place& place, bool isDecay);

/// For two pointers that count bytes.
llvm::Value* compareViews(Emitter& out, llvm::CmpInst::Predicate predicate, const Typed& left,
                          const Typed& right);
llvm::Value* subtractViews(Emitter& out, const Typed& left, const Typed& right);

}  // namespace secc::frontend
