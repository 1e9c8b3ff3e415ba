#include "frontend/semantics/conversions.h"

#include <utility>

#include "frontend/known_names.h"
#include "frontend/semantics/constants.h"

namespace secc::frontend {
namespace {

/// `NULL` is the one value of type `void *`.
bool isVoidPointer(const Type& type) {
  return type.isPointer() && type.element().isVoid();
}

/// Whether a pointer value may become one of `type` without a change of element type.
bool pointsTo(const Expression& value, const Type& type) {
  if (!value.type.isPointer()) return false;
  const Type& element = type.element();
  if (literalText(value) != nullptr) return element.isInteger() && element.format().bits == 8;
  return value.type.element().isLike(element);
}

std::nullptr_t refusePointerCast(const Expression& value, const Type& type, Location location,
                                 Context& context) {
  reportExcluded(kPointerCast, "cannot convert " + value.type.shown() + " to " + type.shown(),
                 location, context.reporter);
  return nullptr;
}

}  // namespace

ExpressionPtr toValue(ExpressionPtr expression, Context& context) {
  if (expression == nullptr) return nullptr;
  const Location location = expression->location;
  const Type type = expression->type;
  if (expression->as<Print>() != nullptr) {
    return context.fail(
        kBadCall, location,
        "the result of `printf`, `puts` or `putchar` cannot be used, since output is "
        "formatted only when it is decrypted");
  }
  if (type.isVoid()) {
    return context.fail(kTypeMismatch, location, "this is `void`, so it has no value to use");
  }
  if (!expression->namesObject()) return expression;
  if (type.isArray()) {
    return makeExpression(location, Type::pointerTo(type.element()),
                          AddressOf{std::move(expression), true});
  }
  if (!type.isComplete()) {
    return context.fail(kTypeMismatch, location, type.shown() + " is not defined here");
  }
  return makeExpression(location, type.isStruct() ? type : type.unqualified(),
                        Load{std::move(expression)});
}

ExpressionPtr convert(ExpressionPtr value, const Type& type) {
  if (value == nullptr || value->type.isLike(type)) return value;
  const Location location = value->location;
  if (const auto* constant = value->as<Constant>()) {
    return makeConstant(location, type.unqualified(), constant->value);
  }
  if (auto* widened = value->as<Conversion>();
      widened != nullptr && widened->operand->type.isBool()) {
    return convert(std::move(widened->operand), type);
  }
  if (auto* call = value->as<BuiltinCall>();
      call != nullptr && call->builtin == Builtin::Memcmp && type.isBool()) {
    call->builtin = Builtin::MemoryDiffers;
    value->type = Type::boolType();
    return value;
  }
  return makeExpression(location, type.unqualified(), Conversion{std::move(value)});
}

ExpressionPtr toCondition(ExpressionPtr value, Context& context) {
  if (value == nullptr) return nullptr;
  if (!value->type.isScalar()) {
    return context.fail(kTypeMismatch, value->location,
                        "a condition must be an integer or a pointer, not " + value->type.shown());
  }
  if (literalText(*value) != nullptr) return makeConstant(value->location, Type::boolType(), 1);
  if (auto* sequence = value->as<Sequence>()) {
    sequence->second = toCondition(std::move(sequence->second), context);
    value->type = Type::boolType();
  }
  return convert(std::move(value), Type::boolType());
}

ExpressionPtr toPromotedInteger(ExpressionPtr value, const std::string& role, Context& context) {
  if (value == nullptr) return nullptr;
  if (!value->type.isInteger()) {
    return context.fail(kTypeMismatch, value->location,
                        role + " must be an integer, not " + value->type.shown());
  }
  const Type type = promoted(value->type);
  return convert(std::move(value), type);
}

ExpressionPtr convertForAssignment(ExpressionPtr value, const Type& type, const std::string& target,
                                   Context& context) {
  if (value == nullptr || !type.isValid()) return nullptr;
  const Type& from = value->type;
  if (type.isBool() && from.isScalar()) return toCondition(std::move(value), context);
  if (type.isInteger() && from.isInteger()) return convert(std::move(value), type);
  if (type.isStruct() && from.isLike(type)) return value;
  if (type.isPointer() && isNullConstant(*value)) return makeConstant(value->location, type, 0);
  if (!type.isPointer() || !from.isPointer()) {
    return context.fail(kTypeMismatch, value->location,
                        target + " needs " + type.unqualified().shown() + ", not " + from.shown());
  }
  if (!pointsTo(*value, type)) return refusePointerCast(*value, type, value->location, context);
  if (from.element().qualifiers().isConst && !type.element().qualifiers().isConst) {
    context.reporter.report(
        kDiscardsConst, value->location,
        target + " drops the `const` of " + from.shown() + "; nothing may be written through it");
  }
  return value;
}

ExpressionPtr convertForCast(ExpressionPtr operand, const Type& type, Location location,
                             Context& context) {
  if (operand == nullptr || !type.isValid()) return nullptr;
  if (type.isVoid()) return makeExpression(location, type, Conversion{std::move(operand)});
  ExpressionPtr value = toValue(std::move(operand), context);
  if (value == nullptr) return nullptr;
  if (!type.isScalar() || !value->type.isScalar()) {
    return context.fail(kTypeMismatch, location,
                        "cannot cast " + value->type.shown() + " to " + type.shown());
  }
  if (type.isPointer()) {
    if (isNullConstant(*value)) return makeConstant(location, type, 0);
    if (!pointsTo(*value, type)) return refusePointerCast(*value, type, location, context);
    return makeExpression(location, type, QualifierCast{std::move(value)});
  }
  if (value->type.isPointer() && !type.isBool()) {
    return refusePointerCast(*value, type, location, context);
  }
  value = convert(std::move(value), type);
  if (type.secrecy() == Qualifier::Inferred) return value;
  return makeExpression(location, type, QualifierCast{std::move(value)});
}

bool isNullConstant(const Expression& value) {
  return isVoidPointer(value.type) ? value.as<Constant>() != nullptr
                                   : constantValue(value) == uint64_t{0};
}

}  // namespace secc::frontend
