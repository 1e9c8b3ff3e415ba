#include "frontend/semantics/conversions.h"

#include <utility>

#include "frontend/known_names.h"
#include "frontend/semantics/checks.h"
#include "frontend/semantics/constants.h"

namespace secc::frontend {
namespace {

/// A variable, a field of one or a string literal.
bool isPlainName(const Expression& expression) {
  if (const auto* load = expression.as<Load>()) return isPlainName(*load->object);
  if (const auto* address = expression.as<AddressOf>()) return isPlainName(*address->object);
  if (const auto* member = expression.as<Member>()) return isPlainName(*member->base);
  return expression.as<VariableUse>() != nullptr;
}

/// As GCC does, this lets a constant pass that fits the signed or the unsigned type of the width.
void warnIfTooWide(const Expression& value, const Type& type, Context& context) {
  const IntegerFormat from = value.type.format();
  const unsigned bits = type.format().bits;
  const std::optional<uint64_t> constant = from.bits > bits ? constantValue(value) : std::nullopt;
  if (!constant) return;
  const bool isNegative = from.isSigned && static_cast<int64_t>(*constant) < 0;
  if (IntegerFormat{bits, isNegative}.convert(*constant) == *constant) return;
  context.reporter.report(
      kConstantOverflow, value.location,
      (isNegative ? "-" + std::to_string(-*constant) : std::to_string(*constant)) +
          " does not fit in " + type.unqualified().shown() + ", and becomes " +
          std::to_string(static_cast<int64_t>(type.format().convert(*constant))) +
          "; if that is meant, write a cast");
}

std::nullptr_t refusePointerCast(const Expression& value, const Type& type, Location location,
                                 Context& context) {
  return reportExcluded(kPointerCast,
                        "cannot convert " + value.type.shown() + " to " + type.shown(), location,
                        context.reporter);
}

/// The first field of a struct, the first of that, and so on down to one that is made of `element`.
/// Bytes count only if they fill the struct, since such a cast is meant to read all of it.
std::vector<const Field*> leadingFields(const Type& whole, const Type& element) {
  std::vector<const Field*> path;
  for (const Type* type = &whole;
       type->isStruct() && !type->isUnion() && !type->definition().fields.empty();) {
    if (type->definition().fields.front().width != 0) break;
    type = &path.emplace_back(&type->definition().fields.front())->type;
    if (type->innermost().isStoredLike(element) &&
        (!element.isStoredLike(Type::charType()) || type->bytes() == whole.bytes())) {
      return path;
    }
  }
  return {};
}

}  // namespace

ExpressionPtr toLeadingField(ExpressionPtr pointer, const Type& type, Context& context) {
  const std::vector<const Field*> path =
      leadingFields(pointer->type.element(), type.element().innermost());
  const Location location = pointer->location;
  const auto addressWithin = [&](ExpressionPtr object) {
    for (const Field* field : path) {
      const Type part = field->type.within(object->type.qualifiers());
      object = makeExpression(location, part, Member{std::move(object), field});
    }
    const bool isArray = object->type.isArray();
    const Type address = Type::pointerTo(isArray ? object->type.element() : object->type);
    return castPointer(makeExpression(location, address, AddressOf{std::move(object), isArray}),
                       type);
  };
  if (auto* address = pointer->as<AddressOf>(); address != nullptr && !address->isDecay) {
    return addressWithin(std::move(address->object));
  }
  const Variable& kept =
      context.addVariable(nameOf(*pointer), location, pointer->type.unqualified(), Storage::Local);
  const auto use = [&] { return makeUse(location, kept); };
  Conditional choice;
  choice.condition = toCondition(
      makeExpression(location, kept.type, Assignment{use(), std::move(pointer)}), context);
  choice.ifTrue = addressWithin(
      makeExpression(location, kept.type.element(), Subscript{toValue(use(), context), nullptr}));
  const Type result = choice.ifTrue->type;
  choice.ifFalse = makeConstant(location, result, 0);
  return makeExpression(location, result, std::move(choice));
}

namespace {

ExpressionPtr convertPointer(ExpressionPtr value, const Type& type, Location location,
                             Context& context) {
  if (!type.isVoidPointer()) value = withoutErasure(std::move(value));
  const Type& from = value->type.element();
  const Type& to = type.element();
  if (from.isFunction() && to.isFunction()) {
    // A call checks the type. In `(compare_t)by_age` it may pass `void *` for other pointers.
    if (Function* function = designatedFunction(*value); function != nullptr && !from.isLike(to)) {
      context.takenAddresses.push_back({function, to, context.declaration, location});
    }
    return value;
  }
  if (!from.isVoid() && !to.isVoid() && !from.innermost().isStoredLike(to.innermost())) {
    // A pointer to a field does not lead on to the rest of its struct.
    if (from.isFunction() || to.isFunction() ||
        (from.isStruct() && !leadingFields(to, from).empty()))
      return refusePointerCast(*value, type, location, context);
    if (!leadingFields(from, to.innermost()).empty()) {
      if (!to.innermost().isNumber()) return toLeadingField(std::move(value), type, context);
      value = castPointer(std::move(value), type);
      value->as<PointerCast>()->mayStayInField = true;
      return value;
    }
  }
  value = castPointer(std::move(value), type);
  if (value->as<PointerCast>() != nullptr) value->location = location;
  return value;
}

bool givesResultOfPrint(const Expression& expression) {
  if (const auto* choice = expression.as<Conditional>()) {
    return givesResultOfPrint(*choice->ifTrue) || givesResultOfPrint(*choice->ifFalse);
  }
  if (const auto* sequence = expression.as<Sequence>())
    return givesResultOfPrint(*sequence->second);
  return expression.as<Print>() != nullptr;
}

}  // namespace

ExpressionPtr toValue(ExpressionPtr expression, Context& context) {
  if (expression == nullptr) return nullptr;
  const Location location = expression->location;
  const Type type = expression->type;
  if (type.isVoid() && givesResultOfPrint(*expression)) {
    context.declaration->isLeftOut = true;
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
    // `*m` is how C passes a matrix as one run of its elements.
    const auto* row = expression->as<Subscript>();
    if (row != nullptr && row->index == nullptr && row->base->type.isArray())
      return toWidestPointer(std::move(expression), context);
    return makeExpression(location, Type::pointerTo(type.element()),
                          AddressOf{std::move(expression), true});
  }
  if (!type.isComplete()) {
    return context.fail(kTypeMismatch, location, type.shown() + " is not defined here");
  }
  const Type read = typeOfValueIn(*expression);
  return convert(makeExpression(location, type.isStruct() ? type : type.unqualified(),
                                Load{std::move(expression)}),
                 read);
}

Type typeOfValueIn(const Expression& object) {
  const Field* field = bitFieldOf(object);
  if (field == nullptr || field->width > 32 || object.type.isBool())
    return object.type.unqualified();
  return Type::integer({32, field->width < 32 || object.type.format().isSigned});
}

ExpressionPtr convert(ExpressionPtr value, const Type& type) {
  if (value == nullptr) return nullptr;
  if (value->type.isLike(type)) {
    if (type.isInteger() && (type.isLongLong() != value->type.isLongLong() ||
                             type.isPlainChar() != value->type.isPlainChar()))
      value->type = type.withQualifiers(value->type.qualifiers());
    return value;
  }
  const Location location = value->location;
  if (type.isBool() && value->type.isReal()) {
    ExpressionPtr zero = makeReal(location, value->type, 0);
    return makeExpression(location, Type::boolType(),
                          Comparison{Operator::NotEqual, std::move(value), std::move(zero)});
  }
  if (const auto* constant = value->as<Constant>();
      constant != nullptr && !type.isReal() && !value->type.isReal() && type.format().bits <= 64) {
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
  if (auto* call = value->as<Call>();
      call != nullptr && call->differs != nullptr && type.isBool()) {
    call->callee = std::exchange(call->differs, nullptr);
    value->type = Type::boolType();
    // It looks for the end of the second string, which a loop does once if that one stays the same.
    if (isPlainName(*call->arguments[0]) && !isPlainName(*call->arguments[1]))
      std::swap(call->arguments[0], call->arguments[1]);
    return value;
  }
  return makeExpression(location, type.unqualified(), Conversion{std::move(value)});
}

ExpressionPtr toCondition(ExpressionPtr value, Context& context) {
  if (value == nullptr) return nullptr;
  if (!value->type.isScalar()) {
    return context.fail(kTypeMismatch, value->location,
                        "a condition must be a number or a pointer, not " + value->type.shown());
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
  const Type from = value->type;
  if (type.isBool() && from.isScalar()) return toCondition(std::move(value), context);
  if (type.isNumber() && from.isNumber()) {
    if (type.isInteger() && from.isInteger()) warnIfTooWide(*value, type, context);
    return convert(std::move(value), type);
  }
  if (type.isStruct() && from.isLike(type)) return value;
  if (type.isPointer() && isNullConstant(*value)) return makeConstant(value->location, type, 0);
  if (!type.isPointer() || !from.isPointer()) {
    return context.fail(kTypeMismatch, value->location,
                        target + " needs " + type.unqualified().shown() + ", not " + from.shown());
  }
  const Location location = value->location;
  const auto fitsAnyShape = [](const Type& pointer) {
    return pointer.isVoidPointer() || pointer.element().variableLength() != nullptr;
  };
  if (!fitsAnyShape(from) && !fitsAnyShape(type) && !from.isStoredLike(type)) {
    return refusePointerCast(*value, type, location, context);
  }
  if (from.element().qualifiers().isConst && !type.element().qualifiers().isConst) {
    context.reporter.report(
        kDiscardsConst, location,
        target + " drops the `const` of " + from.shown() + "; nothing may be written through it");
  }
  return convertPointer(std::move(value), type, location, context);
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
    if (!value->type.isPointer()) return refusePointerCast(*value, type, location, context);
    value = convertPointer(std::move(value), type, location, context);
    if (value == nullptr) return nullptr;
    return makeExpression(location, type, QualifierCast{std::move(value)});
  }
  if (value->type.isPointer() && !type.isBool()) {
    if (type.isReal()) return refusePointerCast(*value, type, location, context);
    if (const auto offset = offsetFromNull(*value))
      return makeConstant(location, type.unqualified(), *offset);
    value->location = location;  // `views.h` checks that only its low bits are used.
  }
  value = convert(std::move(value), type);
  if (type.secrecy() == Qualifier::Inferred) return value;
  return makeExpression(location, type, QualifierCast{std::move(value)});
}

ExpressionPtr castPointer(ExpressionPtr pointer, const Type& type) {
  if (pointer->type.isStoredLike(type)) return pointer;
  const Location location = pointer->location;
  const Type cast =
      Type::pointerTo(type.element().withQualifiers(pointer->type.element().qualifiers()));
  return makeExpression(location, cast, PointerCast{std::move(pointer)});
}

ExpressionPtr withoutErasure(ExpressionPtr pointer) {
  if (!pointer->type.isVoidPointer()) return pointer;
  Expression* erased = pointer.get();
  if (auto* written = erased->as<QualifierCast>();
      written != nullptr && erased->type.element().secrecy() == Qualifier::Inferred) {
    erased = written->operand.get();
  }
  auto* cast = erased->as<PointerCast>();
  return cast != nullptr ? std::move(cast->pointer) : std::move(pointer);
}

bool isNullConstant(const Expression& value) {
  return value.type.isVoidPointer() ? value.as<Constant>() != nullptr
                                    : constantValue(value) == uint64_t{0};
}

}  // namespace secc::frontend
