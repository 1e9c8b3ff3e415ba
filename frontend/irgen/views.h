#pragma once

#include <utility>
#include <vector>

#include "frontend/irgen/memory.h"

/// Places that are read as another type than they have, and pointers to them. The rule is in
/// `semantics/views.h`.
namespace secc::frontend {

/// The `sizeof` of a type, which is 1 for `void`.
Value* bytesOf(Emitter& out, const Type& type);

/// `pointer[index]`, for a pointer that is a view.
Place viewAt(Emitter& out, const Typed& pointer, Value* index, const Type& type, std::string name);
/// The start of an array, read as a `type`; and that array again. Any other place is its own
/// storage.
Place viewOf(const Place& storage, const Type& type);
Place storageOf(const Place& place);

Place elementOfView(Emitter& out, const Place& array, Value* index);
std::shared_ptr<const View> fieldOfView(const Place& object, const Field& field);

/// For scalars, without their qualifiers.
Value* loadThroughView(Emitter& out, const Place& place);
void storeThroughView(Emitter& out, const Place& place, Value* value);

Value* pointerToView(Emitter& out, const Place& place, bool isDecay);

/// For two pointers that count bytes.
Value* compareViews(Emitter& out, llvm::CmpInst::Predicate predicate, const Typed& left,
                    const Typed& right);
Value* subtractViews(Emitter& out, const Typed& left, const Typed& right);

// The bytes of an array, as x86-64 would have them, found in the cells of its own type.

/// A number of bytes. Its terms stay apart, so that it can be divided without dividing them.
struct Offset {
  Value* start = nullptr;                            ///< A term of which nothing is known, or null.
  std::vector<std::pair<Value*, uint64_t>> terms{};  ///< Each with its factor.
  int64_t constant = 0;

  Offset plus(Value* value, uint64_t factor) const;
  Value* total(Emitter& out) const;
  /// The quotient, rounded down, and the remainder.
  std::pair<Value*, Offset> divide(Emitter& out, uint64_t divisor) const;
};

/// Gives an integer whose width is the next power of two. Padding reads as 0.
Value* readBytes(Emitter& out, const Place& array, const Offset& offset, uint64_t count);
void writeBytes(Emitter& out, const Place& array, const Offset& offset, uint64_t count,
                Value* value);

/// The value is a `void *`. They fault unless a pointer or a word starts there.
Value* readPointer(Emitter& out, const Place& array, const Offset& offset);
void writePointer(Emitter& out, const Place& array, const Offset& offset, Value* value);

/// Whether the value of a scalar is its bytes. If not, this emits a fault.
bool checkHasBytes(Emitter& out, const Type& scalar);

}  // namespace secc::frontend
