#pragma once

#include <functional>
#include <span>

#include "frontend/irgen/emitter.h"

/// Objects and pointers: addressing, reading and writing, with the marks that qualifiers ask for.
namespace secc::frontend {

/// A C value. That of a struct is its address.
struct Typed {
  Value* value = nullptr;
  Type type;
};

/// The parts of a C pointer.
struct Pointer {
  Value* base;
  Value* index;
  Value* count;
  /// If it is a view. The index and the count are then in its own elements, and rounded down.
  std::optional<Typed> view{};
};

/// The length of a complete array type, and the cells of any type.
Value* lengthOf(Emitter& out, const Type& array);
Value* cellsOf(Emitter& out, const Type& type);

/// How many of the innermost elements make one `type`.
Value* rowLength(Emitter& out, const Type& type);

/// Promises that `size` is open. `use` says what it is.
Value* openSize(Emitter& out, Value* size, const std::string& use);

Pointer unpack(Emitter& out, Value* pointer);
Pointer unpack(Emitter& out, const Typed& pointer);

/// A pointer to an object or, with `isDecay`, to the first element of an array. It is a view if
/// the place is one.
Value* pointerTo(Emitter& out, const Place& object, bool isDecay);

/// `pointer + offset` or `pointer - offset`.
Value* movePointer(Emitter& out, const Typed& pointer, Operator op, const Typed& offset);

/// The same place as a pointer to a row, counted in the row's elements.
Value* flattenPointer(Emitter& out, const Typed& pointer);

/// A number that orders pointers into one array, and is 0 for null.
Value* addressOf(Emitter& out, const Typed& pointer);

/// An index, extended to 64 bits.
Value* toIndex(Emitter& out, const Typed& index);

Place elementOf(Emitter& out, const Place& array, Value* index);
Place fieldOf(Emitter& out, const Place& object, const Field& field);

/// `pointer[index]`, where the elements have `type`.
Place pointeeOf(Emitter& out, const Pointer& pointer, Value* index, const Type& type,
                std::string name);

/// Marks a scalar as it becomes one of `type`, whose qualifiers it takes on.
Value* qualify(Emitter& out, const Typed& value, const Type& type, const ir::Purpose& purpose);

/// What a bit-field gives back once `value` is stored in it.
Value* narrowed(Emitter& out, Value* value, const Field& bitField);

Typed load(Emitter& out, const Place& place);

/// Stores a scalar or copies a struct, and gives what was stored.
Typed store(Emitter& out, const Place& place, const Typed& value,
            ir::Role role = ir::Role::Assignment);

/// The same, for a value of the place's own type.
inline void store(Emitter& out, const Place& place, Value* value) {
  store(out, place, {value, place.type});
}
/// Zeroes a local.
void clear(Emitter& out, const Place& local);

/// A zeroed local without a name in the source.
Place makeTemporary(Emitter& out, const Type& type, const std::string& name);

/// Calls `visit` for each integer or pointer of an object, with the matching one of `other`, which
/// has the same layout. Arrays become loops.
void forEachLeaf(Emitter& out, const Place& object, const Place& other,
                 llvm::function_ref<void(const Place&, const Place&)> visit);
void forEachLeaf(Emitter& out, const Place& object, llvm::function_ref<void(const Place&)> visit);

// Casts of pointers.

/// Casts a pointer to or from `void *`, to a view, or to rows of another shape.
///
/// A `void *` or a view is *erased*: its count has 2^40 times the tag of its object's elements
/// (`support/ir/type_tags.h`). A cast back to another type that is no view is a fault. In a program
/// with views, its index and count are in bytes. In any other, they are in cells and in elements.
Value* emitPointerCast(Emitter& out, const Typed& pointer, const Type& type);

/// Whether `pointer` is erased, in a program with views.
bool countsBytes(Emitter& out, const Type& pointer);

/// What one `element` adds to the index of a `void *`.
uint64_t erasedStride(Emitter& out, const Type& element);

/// `pointer`, erased as one to the start of `bytes` that hold `element`s.
Value* eraseWithSize(Emitter& out, Value* pointer, const Type& element, Value* bytes);

/// Of an erased pointer that counts bytes.
Value* bytesInObject(Emitter& out, Value* pointer);
Value* leadsTo(Emitter& out, Value* pointer, const Type& element);
/// Its base, for accesses to `element`s.
Value* baseAs(Emitter& out, Value* pointer, const Type& element);

/// The same place, as a view of `element`s.
Typed asView(Emitter& out, const Typed& pointer, const Type& element);

using TypedOperation = std::function<Value*(Emitter&, std::span<const Typed>)>;

/// Runs `operation` on `values`, with each `void *` among them cast to the type that the first
/// points to. Only the run knows that type, so this calls a function with an arm for each. With
/// `mixesTypes` the values end with a size, and the last arm works on views of bytes.
Value* emitForPointee(Emitter& out, const std::string& name, std::span<const Typed> values,
                      const Type& result, TypedOperation operation, bool mixesTypes = false);

}  // namespace secc::frontend
