#include <ranges>
#include <utility>

#include "frontend/semantics/conversions.h"
#include "frontend/semantics/resolve_type.h"

namespace secc::frontend {
namespace {

ExpressionPtr valueOf(const Variable& local, Location location) {
  return makeExpression(location, local.type.unqualified(), Load{makeUse(location, local)});
}

ExpressionPtr measure(const Type& type, uint64_t (Type::*unit)() const, Location location) {
  if (type.variableLength() == nullptr) {
    return makeExpression(location, Type::sizeType(),
                          Constant{(type.*unit)(), std::make_shared<const Type>(type)});
  }
  return makeExpression(location, Type::sizeType(),
                        Arithmetic{Operator::Multiply, lengthOf(type, location),
                                   measure(type.element(), unit, location)});
}

}  // namespace

Type makeVariableArray(const Type& element, ExpressionPtr length, Lengths& lengths,
                       Context& context) {
  const Location location = length->location;
  BuiltinCall checked{Builtin::Length, {}, {}};
  checked.arguments.push_back(convert(std::move(length), Type::sizeType()));
  checked.arguments.push_back(measure(element, &Type::countedCells, location));
  Variable& local = context.addVariable("(length)", location, Type::sizeType(), Storage::Local);
  local.initializer = {makeExpression(location, local.type, std::move(checked)), {}};
  lengths.push_back(&local);
  return Type::arrayOf(element, local);
}

ExpressionPtr lengthOf(const Type& array, Location location) {
  if (array.variableLength() != nullptr) return valueOf(*array.variableLength(), location);
  return makeConstant(location, Type::sizeType(), array.length());
}

ExpressionPtr bytesOf(const Type& type, Location location) {
  return measure(type, &Type::bytes, location);
}

ExpressionPtr afterLengths(const Lengths& lengths, ExpressionPtr expression, Context& context) {
  if (!lengths.empty()) expression = toValue(std::move(expression), context);
  if (expression == nullptr) return nullptr;
  const Location location = expression->location;
  const Type type = expression->type;
  for (const Variable* length : std::views::reverse(lengths)) {
    Sequence both{makeExpression(location, length->type, LocalLiteral{length}),
                  std::move(expression)};
    expression = makeExpression(location, type, std::move(both));
  }
  return expression;
}

void passRowsAsElements(Variable& parameter, Lengths lengths, Context& context) {
  const Type type = parameter.type;
  parameter.regrouping = std::move(lengths);
  const bool hasRows = type.isPointer() && type.element().variableLength() != nullptr;
  if (!hasRows && parameter.regrouping.empty()) return;
  if (hasRows) parameter.type = Type::pointerTo(type.element().innermost());
  Variable& rows = context.addVariable(parameter.name, parameter.location, type, Storage::Local);
  rows.initializer = {castPointer(valueOf(parameter, parameter.location), type), {}};
  parameter.regrouping.push_back(&rows);
}

}  // namespace secc::frontend
