#pragma once

#include <span>

#include "frontend/irgen/emitter.h"
#include "frontend/irgen/memory.h"

/// The standard library, emitted in place. `values` are the arguments, already evaluated.
namespace secc::frontend {

void emitPrint(Emitter& out, const Print& print, std::span<const Typed> values);

Value* emitBuiltin(Emitter& out, const BuiltinCall& call, std::span<const Typed> values);

/// `qsort`: its checks, and the sorting network of <__prelude.h> around its comparison.
void emitSort(Emitter& out, const Sort& sort);

// Memory whose size is set at run time.

/// `malloc`, `calloc` or `realloc`, as a pointer of `type`. If that is `void *`, the elements are
/// those of the pointer that is resized, or of the function's `Variant`, or of a `sizeof`, or
/// bytes.
Value* emitAllocation(Emitter& out, const BuiltinCall& call, std::span<const Typed> values,
                      const Type& type);

void emitFree(Emitter& out, const Typed& pointer);

/// The length of a variable array whose elements take `cells` each; or a fault, and then 0.
Value* emitLength(Emitter& out, Value* length, Value* cells);

/// Gives a variable array its zeroed cells.
void emitVariableArray(Emitter& out, const Variable& array);

/// The product of two sizes, or more than any block has.
Value* cappedProduct(Emitter& out, Value* left, Value* right);

// `input` and `output` variables: their entries in the manifest, and their way through the port.

/// The next character of a string that is sent, or 0 if an earlier one was 0. It counts those in
/// `zeros`, a temporary `int`.
Value* clearedAfterEnd(Emitter& out, const Place& zeros, Value* character);

void readInput(Emitter& out, const Variable& input);

/// Outputs take the first print sites, so this comes before any code is emitted.
void declareOutput(ModuleEmitter& module, const Variable& output);

/// Sends the outputs, and ends the run.
void emitEnd(Emitter& out, Value* status);

/// C's `exit`.
void emitExit(Emitter& out, Value* status);

}  // namespace secc::frontend
