#include "frontend/semantics/constants.h"

#include <bit>
#include <cmath>

namespace secc::frontend {
namespace {

using Result = std::optional<uint64_t>;

template <typename Node>
Result evaluate(const Node& /*node*/) {
  return std::nullopt;
}

Result evaluate(const Constant& node) {
  return node.value;
}

Result evaluate(const Conversion& node) {
  if (!node.operand->type.isReal()) return constantValue(*node.operand);
  const std::optional<double> real = realValue(*node.operand);
  if (real >= 0x1p63 && real < 0x1p64) return static_cast<uint64_t>(*real);
  return real && std::abs(*real) <= 0x1p63 ? Result(static_cast<int64_t>(*real)) : std::nullopt;
}

Result evaluate(const Load& node) {
  const auto* use = node.object->as<VariableUse>();
  return use != nullptr ? use->variable->knownValue : std::nullopt;
}

Result evaluateOperator(Operator op, const Expression& left, const Expression& right) {
  const Result a = constantValue(left);
  const Result b = a ? constantValue(right) : std::nullopt;
  return a && b ? fold(op, *a, *b, left.type.format()) : std::nullopt;
}

Result evaluate(const Arithmetic& node) {
  return evaluateOperator(node.op, *node.left, *node.right);
}

Result evaluate(const Comparison& node) {
  if (!node.left->type.isReal()) return evaluateOperator(node.op, *node.left, *node.right);
  const std::optional<double> a = realValue(*node.left);
  const std::optional<double> b = a ? realValue(*node.right) : std::nullopt;
  if (!a || !b) return std::nullopt;
  if (std::isunordered(*a, *b)) return node.op == Operator::NotEqual ? 1 : 0;
  return fold(node.op, *a > *b ? 1 : 0, *a < *b ? 1 : 0, Type::intType().format());
}

Result evaluate(const Logical& node) {
  const Result left = constantValue(*node.left);
  if (!left || (*left != 0) == (node.op == Operator::LogicalOr)) return left;
  return constantValue(*node.right);
}

Result evaluate(const Not& node) {
  const Result operand = constantValue(*node.operand);
  return operand ? Result(*operand ^ 1) : std::nullopt;
}

Result evaluate(const Conditional& node) {
  const Result condition = constantValue(*node.condition);
  if (!condition) return std::nullopt;
  return constantValue(*condition != 0 ? *node.ifTrue : *node.ifFalse);
}

std::optional<double> realValueOf(const Arithmetic& node) {
  const std::optional<double> a = realValue(*node.left);
  const std::optional<double> b = a ? realValue(*node.right) : std::nullopt;
  if (!a || !b) return std::nullopt;
  if (node.op == Operator::Subtract && *a == 0 && std::signbit(*a)) return -*b;
  const Type& type = node.left->type;
  if (type.isExtended() || (type.isFixedPoint() && !(std::isfinite(*a) && std::isfinite(*b))))
    return std::nullopt;
  if (node.op == Operator::Add) return *a + *b;
  if (node.op == Operator::Subtract) return *a - *b;
  if (node.op == Operator::Multiply) return *a * *b;
  return *b != 0 || type.isFloating() ? std::optional(*a / *b) : std::nullopt;
}

/// An operation in `double`, rounded again, is that operation in `float`.
std::optional<double> roundedTo(const Type& type, std::optional<long double> value) {
  if (!value) return std::nullopt;
  return type.format().bits == 32 ? static_cast<float>(*value) : static_cast<double>(*value);
}

std::optional<long double> exactValue(const Expression& expression) {
  if (expression.type.isReal()) return realValue(expression);
  const Result value = constantValue(expression);
  if (!value) return std::nullopt;
  return expression.type.format().isSigned ? static_cast<long double>(static_cast<int64_t>(*value))
                                           : static_cast<long double>(*value);
}

bool isStaticObject(const Expression& object) {
  if (const auto* use = object.as<VariableUse>()) return use->variable->storage != Storage::Local;
  if (const auto* member = object.as<Member>()) return isStaticObject(*member->base);
  const auto* subscript = object.as<Subscript>();
  if (subscript == nullptr) return false;
  const Expression& base = *subscript->base;
  return (base.type.isArray() ? isStaticObject(base) : isStaticValue(base)) &&
         (subscript->index == nullptr || constantValue(*subscript->index));
}

}  // namespace

std::optional<uint64_t> constantValue(const Expression& expression) {
  if (!expression.type.isInteger() || expression.type.format().bits > 64) return std::nullopt;
  const Result value = std::visit([](const auto& node) { return evaluate(node); }, expression.node);
  return value ? Result(expression.type.format().convert(*value)) : std::nullopt;
}

std::optional<double> realValue(const Expression& expression) {
  const Type& type = expression.type;
  if (!type.isReal()) return roundedTo(Type::floating(64), exactValue(expression));
  if (const auto* conversion = expression.as<Conversion>())
    return roundedTo(type, exactValue(*conversion->operand));
  if (const auto* arithmetic = expression.as<Arithmetic>())
    return roundedTo(type, realValueOf(*arithmetic));
  if (const auto* choice = expression.as<Conditional>()) {
    const Result condition = constantValue(*choice->condition);
    if (!condition) return std::nullopt;
    return realValue(*condition != 0 ? *choice->ifTrue : *choice->ifFalse);
  }
  Result bits;
  if (const auto* constant = expression.as<Constant>()) bits = constant->value;
  if (const auto* load = expression.as<Load>()) bits = evaluate(*load);
  return bits ? std::optional(std::bit_cast<double>(*bits)) : std::nullopt;
}

bool isStaticValue(const Expression& expression) {
  if (const auto* address = expression.as<AddressOf>()) return isStaticObject(*address->object);
  if (const auto* flat = expression.as<Flatten>()) return isStaticValue(*flat->pointer);
  if (const auto* cast = expression.as<PointerCast>()) return isStaticValue(*cast->pointer);
  if (const auto* cast = expression.as<QualifierCast>()) {
    return expression.type.isPointer() && isStaticValue(*cast->operand);
  }
  if (const auto* offset = expression.as<PointerOffset>()) {
    return isStaticValue(*offset->pointer) && constantValue(*offset->offset);
  }
  if (const auto* conversion = expression.as<Conversion>();
      conversion != nullptr && expression.type.isInt128())
    return isStaticValue(*conversion->operand);
  if (const auto* operation = expression.as<Arithmetic>();
      operation != nullptr && expression.type.isInt128())
    return isStaticValue(*operation->left) && isStaticValue(*operation->right);
  return expression.as<Constant>() != nullptr || constantValue(expression);
}

std::optional<uint64_t> offsetFromNull(const Expression& place) {
  const auto movedBy = [](const Expression& start, const Expression* index, uint64_t size) {
    const Result offset = offsetFromNull(start);
    const Result count = index != nullptr ? constantValue(*index) : 0;
    return offset && count ? Result(*offset + *count * size) : std::nullopt;
  };
  if (place.type.isPointer() && place.as<Constant>() != nullptr) return 0;
  if (const auto* address = place.as<AddressOf>()) return offsetFromNull(*address->object);
  if (const auto* flat = place.as<Flatten>()) return offsetFromNull(*flat->pointer);
  if (const auto* cast = place.as<PointerCast>()) return offsetFromNull(*cast->pointer);
  if (const auto* cast = place.as<QualifierCast>()) return offsetFromNull(*cast->operand);
  if (const auto* element = place.as<Subscript>())
    return movedBy(*element->base, element->index.get(), place.type.bytes());
  if (const auto* sum = place.as<PointerOffset>(); sum != nullptr && sum->op == Operator::Add)
    return movedBy(*sum->pointer, sum->offset.get(), place.type.element().bytes());
  const auto* member = place.as<Member>();
  const Result start = member != nullptr ? offsetFromNull(*member->base) : std::nullopt;
  return start ? Result(*start + member->field->byteOffset) : std::nullopt;
}

const std::string* literalText(const Expression& expression) {
  const auto* address = expression.as<AddressOf>();
  const auto* use =
      (address != nullptr && address->isDecay ? *address->object : expression).as<VariableUse>();
  return use != nullptr && use->variable->text ? &*use->variable->text : nullptr;
}

}  // namespace secc::frontend
