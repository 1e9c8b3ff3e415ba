#pragma once

#include <optional>
#include <vector>

#include "frontend/semantics/context.h"

/// Making types. A mistake is reported, and gives the invalid type.
namespace secc::frontend {

// Arrays whose length is set at run time. Each length is kept in a local of its own.

/// The locals that a type needs defined, in order. Where a null one is given, it may need none.
using Lengths = std::vector<Variable*>;

Type makeVariableArray(const Type& element, ExpressionPtr length, Lengths& lengths,
                       Context& context);

/// The length of a complete array type.
ExpressionPtr lengthOf(const Type& array, Location location);

/// The `sizeof` of a complete type.
ExpressionPtr bytesOf(const Type& type, Location location);

/// Defines the lengths, and then gives the value of `expression`.
ExpressionPtr afterLengths(const Lengths& lengths, ExpressionPtr expression, Context& context);

/// If the parameter points to variable rows, makes it point to their elements, and sets its
/// `regrouping`. The caller cannot know the lengths, so only the callee can make safe rows.
void passRowsAsElements(Variable& parameter, Lengths lengths, Context& context);

// From specifiers and declarators to types.

struct BaseType {
  Type type;
  std::optional<ast::Spelling> storage;  ///< `typedef`, `extern`, `static`, `auto` or `register`.
  std::optional<Location> input;
  std::optional<Location> output;
  bool isInline = false;

  bool is(std::string_view storageClass) const { return storage && storage->text == storageClass; }
};

/// Also defines the structs and enums whose bodies stand in the specifiers.
BaseType resolveSpecifiers(const ast::Specifiers& specifiers, Context& context);

/// For what is no global variable: reports an `input` or `output`, and says whether there was one.
bool refuseInputOrOutput(const BaseType& base, Context& context);

/// The type of a variable or a typedef.
Type resolveObjectType(const Type& base, const ast::Declarator& declarator, Context& context,
                       Lengths* lengths = nullptr);

/// The type of a declarator of an array, with its first length left unstated.
Type resolveRowsType(const Type& base, const ast::Declarator& declarator, Context& context,
                     Lengths* lengths = nullptr);

/// The result of a declarator of a function.
Type resolveResultType(const Type& base, const ast::Declarator& declarator, Context& context);

/// The parameters of a list, as locals that are in no scope. An array or a function is a pointer.
/// Nothing if the list has `...`.
std::optional<std::vector<Variable*>> resolveParameters(const ast::FunctionOf& list,
                                                        Context& context);

/// The type in a cast or `sizeof`.
Type resolveTypeName(const ast::TypeName& name, Context& context, Lengths* lengths = nullptr);

/// An array, unless it would be over `kMaxObjectCells`.
Type makeArray(const Type& element, uint64_t length, Location location, Context& context);

/// Checks that objects of `type` can exist. `name` is the object's.
bool checkComplete(const Type& type, const ast::Spelling& name, Context& context);

// Structs and enums: defines one that has a body, and otherwise looks up its tag.

Type resolveStruct(const ast::Record& record, Context& context);
Type resolveEnum(const ast::Enumeration& enumeration, Context& context);

/// GNU C lets `enum e;` and `enum e *p;` come before the enum's definition.
void declareForwardEnum(const ast::Declaration& declaration, Context& context);

/// The positions that lead to a field of a struct type. Empty after an error.
std::vector<size_t> findField(const Type& type, const ast::Spelling& name, Context& context);

}  // namespace secc::frontend
