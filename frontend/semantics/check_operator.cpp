#include <utility>

#include "frontend/semantics/checks.h"
#include "frontend/semantics/conversions.h"

namespace secc::frontend {
namespace {

/// Rows of variable length fit those of any other length, once they are cast.
void matchVariableRows(const Expression& left, ExpressionPtr& right) {
  if (!left.type.isPointer() || !right->type.isPointer()) return;
  const Type& rows = left.type.element();
  const Type& others = right->type.element();
  if ((rows.variableLength() != nullptr || others.variableLength() != nullptr) &&
      rows.depth() == others.depth() && rows.innermost().isStoredLike(others.innermost())) {
    right = castPointer(std::move(right), left.type);
  }
}

/// C gives truth values the type `int`; a condition takes this conversion off again.
ExpressionPtr makeTruth(Location location, Expression::Node node) {
  return convert(makeExpression(location, Type::boolType(), std::move(node)), Type::intType());
}

std::nullptr_t refuseOperands(std::string_view op, const Expression& left, const Expression& right,
                              Location location, Context& context) {
  return context.fail(
      kTypeMismatch, location,
      code(op) + " does not apply to " + left.type.shown() + " and " + right.type.shown());
}

/// Gives a null constant the type of the pointer beside it, and a pointer that of a `void *` beside
/// it. False unless both are then alike.
bool unifyPointers(ExpressionPtr& left, ExpressionPtr& right) {
  if (left->type.isPointer() && isNullConstant(*right)) {
    right = makeConstant(right->location, left->type, 0);
  }
  if (right->type.isPointer() && isNullConstant(*left)) {
    left = makeConstant(left->location, right->type, 0);
  }
  if (!left->type.isPointer() || !right->type.isPointer()) return false;
  if (left->type.isVoidPointer()) right = castPointer(std::move(right), left->type);
  if (right->type.isVoidPointer()) left = castPointer(std::move(left), right->type);
  matchVariableRows(*left, right);
  return left->type.isStoredLike(right->type);
}

/// As `memcmp(a, b, n) == 0` and `0 != strcmp(a, b)` are.
bool isTestOfOrder(Operator op, const Expression& order, const Expression& zero) {
  const auto* builtin = order.as<BuiltinCall>();
  const auto* call = order.as<Call>();
  return (op == Operator::Equal || op == Operator::NotEqual) && isNullConstant(zero) &&
         ((builtin != nullptr && builtin->builtin == Builtin::Memcmp) ||
          (call != nullptr && call->differs != nullptr));
}

bool areOperandsOf(Operator op, const Type& left, const Type& right) {
  const bool takesReals = isComparison(op) || op == Operator::Add || op == Operator::Subtract ||
                          op == Operator::Multiply || op == Operator::Divide;
  return takesReals ? left.isNumber() && right.isNumber() : left.isInteger() && right.isInteger();
}

ExpressionPtr checkNumbers(Operator op, ExpressionPtr left, ExpressionPtr right,
                           Location location) {
  Type type = isShift(op) ? promoted(left->type) : commonType(left->type, right->type);
  if (isTestOfOrder(op, *left, *right) || isTestOfOrder(op, *right, *left)) type = Type::boolType();
  const Type rightType = isShift(op) ? promoted(right->type) : type;
  left = convert(std::move(left), type);
  right = convert(std::move(right), rightType);
  if (isComparison(op)) {
    return makeTruth(location, Comparison{op, std::move(left), std::move(right)});
  }
  return makeExpression(location, type, Arithmetic{op, std::move(left), std::move(right)});
}

ExpressionPtr checkPointers(Operator op, ExpressionPtr left, ExpressionPtr right, Location location,
                            Context& context) {
  if (isComparison(op) && unifyPointers(left, right)) {
    return makeTruth(location, Comparison{op, std::move(left), std::move(right)});
  }
  if (op == Operator::Add && right->type.isPointer()) std::swap(left, right);
  const Type type = left->type;
  const bool isOffset =
      (op == Operator::Add || op == Operator::Subtract) && right->type.isInteger();
  matchVariableRows(*left, right);
  const bool isDifference = op == Operator::Subtract && type.isLike(right->type);
  if (!type.isPointer() || (!isOffset && !isDifference)) {
    return refuseOperands(spellingOf(op), *left, *right, location, context);
  }
  if (!type.isVoidPointer() && !checkPointee(type.element(), location, context)) return nullptr;
  if (isOffset) {
    return makeExpression(location, type, PointerOffset{op, std::move(left), std::move(right)});
  }
  return makeExpression(location, Type::longType(),
                        PointerDifference{std::move(left), std::move(right)});
}

/// The pointee keeps a secrecy only if both arms state it.
Type mergedPointer(const Type& a, const Type& b) {
  Qualifiers qualifiers = a.element().qualifiers();
  qualifiers.isConst |= b.element().qualifiers().isConst;
  if (qualifiers.secrecy != b.element().secrecy()) qualifiers.secrecy = Qualifier::Inferred;
  return Type::pointerTo(a.element().withQualifiers(qualifiers));
}

bool checkWritable(const Expression& target, Location location, Context& context) {
  const Type& type = target.type;
  std::string problem;
  if (!isLvalue(target)) {
    problem = "only a variable, an element or a field can be assigned";
  } else if (type.isArray()) {
    problem = "an array cannot be assigned; copy its elements, or use `memcpy`";
  } else if (type.qualifiers().isConst) {
    problem = code(nameOf(target)) + " is `const`, and cannot be assigned";
  } else if (type.isStruct() && type.definition().holdsConst) {
    problem = code(nameOf(target)) + " has a `const` field, and cannot be assigned";
  }
  if (!problem.empty()) context.fail(kNotAssignable, location, problem);
  return problem.empty();
}

}  // namespace

ExpressionPtr checkUnary(ast::UnaryOperator op, ExpressionPtr operand, Location location,
                         Context& context) {
  if (op == ast::UnaryOperator::Not) {
    operand = toCondition(std::move(operand), context);
    return operand != nullptr ? makeTruth(location, Not{std::move(operand)}) : nullptr;
  }
  const bool isSign = op == ast::UnaryOperator::Plus || op == ast::UnaryOperator::Minus;
  if (operand == nullptr || !operand->type.isReal() || !isSign) {
    operand = toPromotedInteger(std::move(operand), "this operand", context);
  }
  if (operand == nullptr || op == ast::UnaryOperator::Plus) return operand;
  const Type type = operand->type.unqualified();
  if (op == ast::UnaryOperator::Minus) {
    ExpressionPtr zero = type.isReal() ? makeReal(location, type, -0.0)
                                       : convert(makeConstant(location, Type::intType(), 0), type);
    return makeExpression(location, type,
                          Arithmetic{Operator::Subtract, std::move(zero), std::move(operand)});
  }
  return makeExpression(
      location, type,
      Arithmetic{Operator::BitXor, std::move(operand), makeConstant(location, type, UINT64_MAX)});
}

ExpressionPtr checkBinary(Operator op, ExpressionPtr left, ExpressionPtr right, Location location,
                          Context& context) {
  if (isLogical(op)) {
    left = toCondition(std::move(left), context);
    right = toCondition(std::move(right), context);
  }
  if (left == nullptr || right == nullptr) return nullptr;
  if (isLogical(op)) return makeTruth(location, Logical{op, std::move(left), std::move(right)});
  if (areOperandsOf(op, left->type, right->type)) {
    return checkNumbers(op, std::move(left), std::move(right), location);
  }
  return checkPointers(op, std::move(left), std::move(right), location, context);
}

ExpressionPtr checkConditional(Conditional parts, Location location, Context& context) {
  auto& [condition, ifTrue, ifFalse] = parts;
  if (condition == nullptr || ifTrue == nullptr || ifFalse == nullptr) return nullptr;
  if (ifTrue->type.isVoid() || ifFalse->type.isVoid()) {
    return makeExpression(location, Type::voidType(), std::move(parts));
  }
  ifTrue = toValue(std::move(ifTrue), context);
  ifFalse = toValue(std::move(ifFalse), context);
  if (ifTrue == nullptr || ifFalse == nullptr) return nullptr;
  Type type;
  if (ifTrue->type.isNumber() && ifFalse->type.isNumber()) {
    type = commonType(ifTrue->type, ifFalse->type);
    ifTrue = convert(std::move(ifTrue), type);
    ifFalse = convert(std::move(ifFalse), type);
  } else if (unifyPointers(ifTrue, ifFalse)) {
    type = mergedPointer(ifTrue->type, ifFalse->type);
  } else if (ifTrue->type.isStruct() && ifTrue->type.isLike(ifFalse->type)) {
    type = ifTrue->type.unqualified();
  } else {
    return refuseOperands("?:", *ifTrue, *ifFalse, location, context);
  }
  return makeExpression(location, type, std::move(parts));
}

ExpressionPtr checkAssignment(ExpressionPtr target, ExpressionPtr value, Location location,
                              Context& context) {
  if (target == nullptr || !checkWritable(*target, location, context)) return nullptr;
  value = convertForAssignment(std::move(value), target->type, "this assignment", context);
  if (value == nullptr) return nullptr;
  const Type type = target->type.isStruct() ? target->type : target->type.unqualified();
  const Type read = typeOfValueIn(*target);
  return convert(makeExpression(location, type, Assignment{std::move(target), std::move(value)}),
                 read);
}

ExpressionPtr checkUpdate(Operator op, ExpressionPtr target, ExpressionPtr operand,
                          bool givesOldValue, Location location, Context& context) {
  if (target == nullptr || operand == nullptr || !checkWritable(*target, location, context)) {
    return nullptr;
  }
  const Type type = target->type.unqualified();
  const bool movesPointer = type.isPointer() && (op == Operator::Add || op == Operator::Subtract);
  if (movesPointer ? !operand->type.isInteger() : !areOperandsOf(op, type, operand->type)) {
    return refuseOperands(spellingOf(op), *target, *operand, location, context);
  }
  Type computation = type;
  if (!movesPointer) {
    const Type read = typeOfValueIn(*target);
    computation = isShift(op) ? promoted(read) : commonType(read, operand->type);
    const Type operandType = isShift(op) ? promoted(operand->type) : computation;
    operand = convert(std::move(operand), operandType);
  } else if (!type.isVoidPointer() && !checkPointee(type.element(), location, context)) {
    return nullptr;
  }
  const Type read = typeOfValueIn(*target);
  return convert(
      makeExpression(location, type,
                     Update{op, std::move(target), std::move(operand), computation, givesOldValue}),
      read);
}

ExpressionPtr addressOfElement(Subscript element, Location location, Context& context) {
  ExpressionPtr pointer = toWidestPointer(std::move(element.base), context);
  if (element.index == nullptr) return pointer;
  return checkBinary(Operator::Add, std::move(pointer), std::move(element.index), location,
                     context);
}

ExpressionPtr toWidestPointer(ExpressionPtr expression, Context& context) {
  auto* row = expression->as<Subscript>();
  if (row == nullptr || !expression->type.isArray()) return toValue(std::move(expression), context);
  return flatten(addressOfElement(std::move(*row), expression->location, context));
}

ExpressionPtr flatten(ExpressionPtr pointer) {
  const Location location = pointer->location;
  const Type type = Type::pointerTo(pointer->type.element().element());
  return makeExpression(location, type, Flatten{std::move(pointer)});
}

bool isLvalue(const Expression& expression) {
  const auto* member = expression.as<Member>();
  return member != nullptr ? isLvalue(*member->base) : expression.namesObject();
}

bool checkPointee(const Type& element, Location location, Context& context) {
  if (element.isComplete()) return true;
  if (element.isVoid()) {
    context.fail(kPointerCast, location,
                 "a `void *` must first be cast to the type that it points to");
  } else if (!element.isStruct() || !element.definition().hasErrors) {
    context.fail(kTypeMismatch, location, "the size of " + element.shown() + " is not known here");
  }
  return false;
}

}  // namespace secc::frontend
