#pragma once

#include <optional>

#include "frontend/semantics/variable_arrays.h"

/// From specifiers and declarators to types. A mistake is reported, and gives the invalid type.
namespace secc::frontend {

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

/// The parameter list, if the declarator declares a function.
const ast::FunctionOf* functionOf(const ast::Declarator& declarator);

/// The type of a variable or a typedef.
Type resolveObjectType(const Type& base, const ast::Declarator& declarator, Context& context,
                       Lengths* lengths = nullptr);

/// The type of a declarator of an array, with its first length left unstated.
Type resolveRowsType(const Type& base, const ast::Declarator& declarator, Context& context);

/// The result of a declarator for which `functionOf` holds.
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

}  // namespace secc::frontend
