#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frontend/diagnostic_kinds.h"
#include "frontend/semantics/checks.h"
#include "frontend/semantics/constants.h"
#include "frontend/semantics/context.h"
#include "frontend/semantics/conversions.h"
#include "support/image/manifest.h"
#include "support/wording.h"

namespace secc::frontend {

/// A call by name whose arguments are checked, and none of them null.
struct CallSite {
  std::string_view name;
  std::vector<ExpressionPtr> arguments;
  Location location;
  Context& context;
  PrintSite::Stream stream = PrintSite::Stream::Output;

  std::string describe(size_t index) const {
    return "argument " + std::to_string(index + 1) + " of " + code(name);
  }

  bool hasArguments(size_t wanted) const {
    if (arguments.size() == wanted) return true;
    context.fail(kBadCall, location,
                 code(name) + " takes " + counted(wanted, "argument") + ", but is given " +
                     std::to_string(arguments.size()));
    return false;
  }

  bool convertArgument(size_t index, const Type& type) {
    arguments[index] = convertForAssignment(toValue(std::move(arguments[index]), context), type,
                                            describe(index), context);
    return arguments[index] != nullptr;
  }

  /// A `void *` points to what it was just made from, or to what the other pointer among the
  /// arguments does, which the run checks. Failing both, it stays a `void *`.
  ExpressionPtr guessPointee(ExpressionPtr pointer, size_t index) const {
    pointer = withoutErasure(std::move(pointer));
    if (!pointer->type.isVoidPointer() || arguments.size() == 1) return pointer;
    const ExpressionPtr& other = arguments[1 - index];
    if (other == nullptr || (!other->type.isPointer() && !other->type.isArray()) ||
        !other->type.element().isComplete()) {
      return pointer;
    }
    const Type& element = other->type.element().innermost();
    const Type type = Type::pointerTo(element.withQualifiers(pointer->type.element().qualifiers()));
    return castPointer(std::move(pointer), type);
  }

  /// Makes an argument a pointer to elements that are not arrays, and gives their type.
  std::optional<Type> pointerArgument(size_t index) {
    // A private offset is cheaper in one row than in a whole matrix.
    ExpressionPtr& argument = arguments[index];
    const std::optional<uint64_t> size = arguments.size() == 3 && arguments[2] != nullptr
                                             ? constantValue(*arguments[2])
                                             : std::nullopt;
    const bool staysInRow = size && argument->type.isArray() && *size <= argument->type.bytes();
    argument = staysInRow ? toValue(std::move(argument), context)
                          : toWidestPointer(std::move(argument), context);
    if (argument == nullptr) return std::nullopt;
    if (argument->type.isVoidPointer()) argument = guessPointee(std::move(argument), index);
    if (!argument->type.isPointer()) {
      context.fail(kTypeMismatch, argument->location,
                   describe(index) + " needs a pointer, not " + argument->type.shown());
      return std::nullopt;
    }
    if (argument->type.isVoidPointer() && arguments.size() > 1) return argument->type.element();
    if (!checkPointee(argument->type.element(), argument->location, context)) return std::nullopt;
    while (argument->type.element().isArray()) argument = flatten(std::move(argument));
    return argument->type.element();
  }

  ExpressionPtr finish(Builtin builtin, const Type& result, std::string text = {}) {
    return makeExpression(location, result,
                          BuiltinCall{builtin, std::move(arguments), std::move(text)});
  }

  /// For `memset` and its relatives.
  ExpressionPtr finishOnElements(Builtin builtin, const Type& result) {
    const bool isUntyped = arguments.front()->type.isVoidPointer();
    return makeExpression(location, result,
                          BuiltinCall{builtin, std::move(arguments), std::string(name), isUntyped});
  }
};

// Calls of the built-in functions that work on memory.

/// Refuses a call that would write to `const` elements.
bool checkDestination(CallSite& call, const Type& element);

ExpressionPtr checkMemset(CallSite& call);

/// `memcpy`, `memmove` or `memcmp`.
ExpressionPtr checkMemoryPair(CallSite& call);

/// `malloc` or `calloc`. IR generation finds the type of the elements.
ExpressionPtr checkAllocation(CallSite& call);

/// `free` or `realloc`. Their pointer keeps its own type.
ExpressionPtr checkRelease(CallSite& call);

/// Matches values with the conversions of a `printf` format.
ExpressionPtr checkPrint(std::string_view format, std::vector<ExpressionPtr> values,
                         Location location, Context& context);

// The built-in functions from which our headers make reals.

/// Whether `name` is one here. Only those that public macros expand to exist outside the headers.
bool isRealBuiltin(std::string_view name, Location location, const Context& context);

ExpressionPtr checkRealBuiltin(CallSite& call);

}  // namespace secc::frontend
