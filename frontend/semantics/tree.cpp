#include "frontend/semantics/tree.h"

#include <bit>

#include <utility>

namespace secc::frontend {
namespace {

/// Follows at most `steps` operands, so that a long chain has a short name.
std::string nameWithin(const Expression& expression, int steps) {
  if (steps == 0) return "(...)";
  const auto name = [&](const ExpressionPtr& operand) { return nameWithin(*operand, steps - 1); };
  if (const auto* use = expression.as<VariableUse>()) return use->variable->name;
  if (const auto* literal = expression.as<LocalLiteral>()) return literal->variable->name;
  if (const auto* load = expression.as<Load>()) return name(load->object);
  if (const auto* address = expression.as<AddressOf>()) return name(address->object);
  if (const auto* offset = expression.as<PointerOffset>()) return name(offset->pointer);
  if (const auto* flat = expression.as<Flatten>()) return name(flat->pointer);
  if (const auto* cast = expression.as<PointerCast>()) return name(cast->pointer);
  if (const auto* update = expression.as<Update>()) return name(update->target);
  if (const auto* cast = expression.as<QualifierCast>()) return name(cast->operand);
  if (const auto* call = expression.as<Call>()) return call->callee->name + "()";
  if (const auto* subscript = expression.as<Subscript>()) {
    return (subscript->index == nullptr ? "*" : "") + name(subscript->base);
  }
  const auto* member = expression.as<Member>();
  if (member == nullptr) return "(...)";
  const auto* pointee = member->base->as<Subscript>();
  if (pointee == nullptr || pointee->index != nullptr) {
    return fieldPath(name(member->base), *member->field);
  }
  return name(pointee->base) + "->" + std::string(member->field->name);
}

}  // namespace

ExpressionPtr makeExpression(Location location, Type type, Expression::Node node) {
  return std::make_unique<Expression>(Expression{location, std::move(type), std::move(node)});
}

ExpressionPtr makeConstant(Location location, const Type& type, uint64_t value) {
  return makeExpression(location, type,
                        Constant{type.isInteger() ? type.format().convert(value) : 0});
}

ExpressionPtr makeReal(Location location, const Type& type, double value) {
  return makeExpression(location, type.unqualified(), Constant{std::bit_cast<uint64_t>(value)});
}

ExpressionPtr makeFault(Location location, std::string message) {
  BuiltinCall assertion{Builtin::Assert, {}, std::move(message)};
  assertion.arguments.push_back(makeConstant(location, Type::boolType(), 0));
  return makeExpression(location, Type::voidType(), std::move(assertion));
}

const Field* bitFieldOf(const Expression& expression) {
  const auto* member = expression.as<Member>();
  return member != nullptr && member->field->width != 0 ? member->field : nullptr;
}

Type Function::type() const {
  Signature signature{{}, statesParameters};
  for (const Variable* parameter : parameters) signature.parameters.push_back(parameter->type);
  return Type::functionType(result, std::move(signature));
}

std::string nameOf(const Expression& expression) {
  constexpr int kLongestPath = 16;
  return nameWithin(expression, kLongestPath);
}

}  // namespace secc::frontend
