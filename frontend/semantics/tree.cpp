#include "frontend/semantics/tree.h"

#include <utility>

namespace secc::frontend {

ExpressionPtr makeExpression(Location location, Type type, Expression::Node node) {
  return std::make_unique<Expression>(Expression{location, std::move(type), std::move(node)});
}

ExpressionPtr makeConstant(Location location, const Type& type, uint64_t value) {
  return makeExpression(location, type,
                        Constant{type.isInteger() ? type.format().convert(value) : 0});
}

std::string nameOf(const Expression& expression) {
  if (const auto* use = expression.as<VariableUse>()) return use->variable->name;
  if (const auto* literal = expression.as<LocalLiteral>()) return literal->variable->name;
  if (const auto* load = expression.as<Load>()) return nameOf(*load->object);
  if (const auto* address = expression.as<AddressOf>()) return nameOf(*address->object);
  if (const auto* offset = expression.as<PointerOffset>()) return nameOf(*offset->pointer);
  if (const auto* update = expression.as<Update>()) return nameOf(*update->target);
  if (const auto* cast = expression.as<QualifierCast>()) return nameOf(*cast->operand);
  if (const auto* call = expression.as<Call>()) return call->callee->name + "()";
  if (const auto* subscript = expression.as<Subscript>()) {
    return (subscript->index == nullptr ? "*" : "") + nameOf(*subscript->base);
  }
  if (const auto* member = expression.as<Member>()) {
    const auto* pointee = member->base->as<Subscript>();
    if (pointee == nullptr || pointee->index != nullptr)
      return fieldPath(nameOf(*member->base), *member->field);
    return nameOf(*pointee->base) + "->" + std::string(member->field->name);
  }
  return "(...)";
}

}  // namespace secc::frontend
