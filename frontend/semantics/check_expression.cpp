#include <utility>

#include "frontend/known_names.h"
#include "frontend/semantics/checks.h"
#include "frontend/semantics/constants.h"
#include "frontend/semantics/context.h"
#include "frontend/semantics/conversions.h"
#include "frontend/semantics/resolve_type.h"

namespace secc::frontend {
namespace {

/// By C's rules, which tell more types apart than anything else here does.
bool areCompatible(const Type& a, const Type& b) {
  if (!a.isLike(b) || a.qualifiers().isConst != b.qualifiers().isConst) return false;
  if (a.isPointer() || a.isArray()) return areCompatible(a.element(), b.element());
  if (a.choices() != nullptr && b.choices() != nullptr) return a.choices() == b.choices();
  return a.isPlainChar() == b.isPlainChar() && a.isLongLong() == b.isLongLong();
}

/// `_Generic`: gives the expression whose type fits.
ExpressionPtr checkSelection(const ast::Selection& selection, Location location, Context& context) {
  const ExpressionPtr control = checkValue(*selection.control, context);
  if (control == nullptr) return nullptr;
  const Type wanted = control->type.unqualified();
  const ast::Expression* chosen = nullptr;
  const ast::Expression* fallback = nullptr;
  for (const auto& [name, value] : selection.associations) {
    const Type type = name != nullptr ? resolveTypeName(*name, context) : Type::voidType();
    if (!type.isValid()) return nullptr;
    if (name == nullptr) fallback = value.get();
    if (chosen == nullptr && areCompatible(wanted, type)) chosen = value.get();
  }
  if (chosen == nullptr) chosen = fallback;
  if (chosen != nullptr) return checkExpression(*chosen, context);
  return context.fail(kTypeMismatch, location, "this `_Generic` has no case for " + wanted.shown());
}

/// Checks one node, which stands at `location_`.
class ExpressionChecker {
 public:
  ExpressionChecker(Location location, Context& context) : location_(location), context_(context) {}

  ExpressionPtr operator()(const ast::Invalid& /*node*/) { return nullptr; }

  ExpressionPtr operator()(const IntegerLiteral& node) {
    return makeConstant(
        location_,
        node.isLongLong ? Type::longLongType(node.format.isSigned) : Type::integer(node.format),
        node.value);
  }

  ExpressionPtr operator()(const RealLiteral& node) {
    const Type type = context_.realType(node.single.has_value());
    return makeReal(location_, type, type.isFloating() && node.single ? *node.single : node.value);
  }

  ExpressionPtr operator()(const ast::StringLiteral& node) {
    context_.reporter.charge(node.bytes.size(), location_);
    if (node.wide) return use(wideLiteral(*node.wide));
    const Type type = makeArray(Type::charType(), node.bytes.size() + 1, location_, context_);
    Variable& literal = context_.addVariable("(string)", location_, type, Storage::Static);
    literal.text = node.bytes;
    return use(literal);
  }

  ExpressionPtr operator()(const ast::Identifier& node) {
    noteSymbol({node.name, location_}, context_);
    const auto* entry = context_.find(node.name);
    if (entry == nullptr) return checkUnlisted(node.name);
    if (Variable* const* variable = std::get_if<Variable*>(&entry->meaning)) return use(**variable);
    if (const auto* constant = std::get_if<EnumConstant>(&entry->meaning)) {
      context_.need(entry->origin, location_);
      return makeConstant(location_, constant->type, constant->value);
    }
    if (std::holds_alternative<CommandLineParameter>(entry->meaning)) {
      if (!context_.reportedUndeclared.insert(node.name).second) return nullptr;
      return fail(kBadMain, "a program has no command line, so " + code(node.name) +
                                " cannot be used; declare a global `input` instead");
    }
    if (std::holds_alternative<Type>(entry->meaning)) {
      return fail(kTypeMismatch, code(node.name) + " is a type, not a value");
    }
    return addressOfFunction(*std::get<Function*>(entry->meaning), location_, context_);
  }

  ExpressionPtr operator()(const ast::Unary& node) {
    switch (node.op) {
      case ast::UnaryOperator::AddressOf:
        return takeAddress(check(*node.operand));
      case ast::UnaryOperator::Dereference:
        return follow(check(*node.operand));
      default:
        return checkUnary(node.op, value(*node.operand), location_, context_);
    }
  }

  ExpressionPtr operator()(const ast::Step& node) {
    ExpressionPtr one = makeConstant(location_, Type::intType(), 1);
    return checkUpdate(node.op, check(*node.target), std::move(one), node.isPostfix, location_,
                       context_);
  }

  ExpressionPtr operator()(const ast::Binary& node) {
    ExpressionPtr left = value(*node.left);
    ExpressionPtr right = checkOperand(*node.right, isLogical(node.op) ? left.get() : nullptr,
                                       node.op == Operator::LogicalOr);
    return checkBinary(node.op, std::move(left), toValue(std::move(right), context_), location_,
                       context_);
  }

  ExpressionPtr operator()(const ast::Assignment& node) {
    ExpressionPtr target = check(*node.target);
    if (!node.op) {
      return checkAssignment(std::move(target), value(*node.value), location_, context_);
    }
    return checkUpdate(*node.op, std::move(target), value(*node.value), false, location_, context_);
  }

  ExpressionPtr operator()(const ast::Conditional& node) {
    ExpressionPtr condition = checkCondition(*node.condition, context_);
    const Expression* test = condition.get();
    Conditional parts{std::move(condition), checkOperand(*node.ifTrue, test, false),
                      checkOperand(*node.ifFalse, test, true)};
    return checkConditional(std::move(parts), location_, context_);
  }

  ExpressionPtr operator()(const ast::Comma& node) {
    Sequence parts{check(*node.left), check(*node.right)};
    if (parts.second != nullptr && !parts.second->type.isVoid()) {
      parts.second = toValue(std::move(parts.second), context_);
    }
    if (parts.first == nullptr || parts.second == nullptr) return nullptr;
    const Type type = parts.second->type;
    return makeExpression(location_, type, std::move(parts));
  }

  ExpressionPtr operator()(const ast::Subscript& node) {
    ExpressionPtr base = check(*node.base);
    ExpressionPtr index = check(*node.index);
    if (base == nullptr || index == nullptr) return nullptr;
    if (base->type.isInteger() && (index->type.isArray() || index->type.isPointer())) {
      std::swap(base, index);
    }
    index = toValue(std::move(index), context_);
    if (index == nullptr) return nullptr;
    if (!index->type.isInteger()) {
      return fail(kTypeMismatch, "an index must be an integer, not " + index->type.shown());
    }
    ExpressionPtr element = dereference(std::move(base), "`[]`");
    if (element != nullptr) element->as<Subscript>()->index = std::move(index);
    return element;
  }

  ExpressionPtr operator()(const ast::Member& node) {
    ExpressionPtr object = check(*node.base);
    if (object != nullptr && node.isArrow) {
      if (object->type.isStruct()) {
        return fail(kTypeMismatch, "this is a struct, not a pointer; write `.` for `->`");
      }
      object = dereference(std::move(object), "`->`");
    }
    if (object == nullptr) return nullptr;
    if (!object->type.isStruct()) {
      const bool needsArrow =
          !node.isArrow && object->type.isPointer() && object->type.element().isStruct();
      return fail(kTypeMismatch,
                  object->type.shown() +
                      (needsArrow ? " is a pointer; write `->` for `.`" : " has no fields"));
    }
    if (const auto& flexible = object->type.definition().flexible;
        flexible && flexible->name == node.field.text)
      return flexibleArray(std::move(object), *flexible);
    const std::vector<size_t> path = findField(object->type, node.field, context_);
    if (path.empty()) return nullptr;
    for (const size_t position : path) {
      const Field& field = object->type.definition().fields[position];
      noteMember(node.field, field, location_, context_.reporter);
      const Type type = field.type.within(object->type.qualifiers());
      object = makeExpression(location_, type, Member{std::move(object), &field});
    }
    return object;
  }

  ExpressionPtr operator()(const ast::Call& node) { return checkCall(node, location_, context_); }

  ExpressionPtr operator()(const ast::Selection& node) {
    return checkSelection(node, location_, context_);
  }

  ExpressionPtr operator()(const ast::StatementExpression& node) {
    if (context_.function == nullptr)
      return fail(kMisplacedStatement, "a statement expression must be inside a function");
    return context_.checkStatements(*node.block, location_);
  }

  ExpressionPtr operator()(const ast::Cast& node) {
    Lengths lengths;
    const Type type = resolveTypeName(*node.type, context_, inFunction(lengths));
    const bool silencesParameter = type.isVoid() && isCommandLineParameter(*node.operand);
    ExpressionPtr operand = silencesParameter ? makeConstant(location_, Type::intType(), 0)
                                              : checkCastOperand(*node.operand, type);
    return afterLengths(lengths, convertForCast(std::move(operand), type, location_, context_),
                        context_);
  }

  ExpressionPtr operator()(const ast::CompoundLiteral& node) {
    const Storage storage = context_.function != nullptr ? Storage::Local : Storage::Static;
    Variable& literal = context_.addVariable("(literal)", location_,
                                             resolveTypeName(*node.type, context_), storage);
    checkInitializer(literal, *node.initializer, context_);
    if (!literal.type.isValid()) return nullptr;
    context_.reserveCells(literal.type, location_);
    if (storage == Storage::Static) return use(literal);
    return makeExpression(location_, literal.type, LocalLiteral{&literal});
  }

  ExpressionPtr operator()(const ast::Measure& node) {
    const ExpressionPtr operand = node.operand != nullptr ? check(*node.operand) : nullptr;
    Lengths lengths;
    Type type =
        node.type != nullptr ? resolveTypeName(*node.type, context_, inFunction(lengths)) : Type();
    if (operand != nullptr) type = operand->type;
    if (!type.isValid()) return nullptr;
    if (operand != nullptr && type.isArray() && !type.isComplete() && !node.isAlignment) {
      return checkBinary(Operator::Multiply, lengthOf(*operand, location_, context_),
                         makeConstant(location_, Type::sizeType(), type.element().bytes()),
                         location_, context_);
    }
    if (operand != nullptr && designatedFunction(*operand) != nullptr &&
        std::holds_alternative<ast::Identifier>(node.operand->node)) {
      type = type.element();
    }
    if (!type.isComplete()) return fail(kTypeMismatch, type.shown() + " has no size");
    if (node.isAlignment) return makeConstant(location_, Type::sizeType(), type.alignment());
    return afterLengths(lengths, bytesOf(type, location_), context_);
  }

 private:
  ExpressionPtr check(const ast::Expression& expression) {
    return checkExpression(expression, context_);
  }
  ExpressionPtr value(const ast::Expression& expression) {
    return checkValue(expression, context_);
  }
  ExpressionPtr fail(const DiagnosticKind& kind, std::string message) {
    return context_.fail(kind, location_, std::move(message));
  }

  /// Output that never runs may pass for the `int` that C's functions give. The operand is skipped
  /// if `test` is the constant `skipsIf`. Only output asks, which keeps a long chain linear.
  ExpressionPtr checkOperand(const ast::Expression& expression, const Expression* test,
                             bool skipsIf) {
    ExpressionPtr operand = check(expression);
    if (test == nullptr || operand == nullptr || operand->as<Print>() == nullptr) return operand;
    const std::optional<uint64_t> known = constantValue(*test);
    if (!known || (*known != 0) != skipsIf) return operand;
    return makeConstant(operand->location, Type::intType(), 0);
  }

  Variable& wideLiteral(const std::u32string& characters) {
    const Type type = makeArray(Type::intType(), characters.size() + 1, location_, context_);
    Variable& literal = context_.addVariable("(string)", location_, type, Storage::Static);
    Initializer& initializer = literal.initializer.emplace();
    for (size_t at = 0; at < characters.size(); ++at)
      initializer.parts[at].value = makeConstant(location_, Type::intType(), characters[at]);
    return literal;
  }

  /// It is a view of what lies behind the rest of the struct.
  ExpressionPtr flexibleArray(ExpressionPtr object, const Field& field) {
    const Type element = field.type.within(object->type.qualifiers()).element();
    ExpressionPtr start = takeAddress(std::move(object));
    if (start == nullptr) return nullptr;
    start = checkBinary(
        Operator::Add, castPointer(std::move(start), Type::pointerTo(Type::byteType())),
        makeConstant(location_, Type::sizeType(), field.byteOffset), location_, context_);
    const Type type = Type::pointerTo(element);
    return makeExpression(location_, type, QualifierCast{castPointer(std::move(start), type)});
  }

  Lengths* inFunction(Lengths& lengths) const {
    return context_.function != nullptr ? &lengths : nullptr;
  }

  ExpressionPtr use(Variable& variable) {
    context_.need(variable.reach, location_);
    if (!variable.type.isValid()) return nullptr;
    variable.lastUse = context_.statements;
    return makeUse(location_, variable);
  }

  bool isCommandLineParameter(const ast::Expression& expression) const {
    const auto* identifier = std::get_if<ast::Identifier>(&expression.node);
    const auto* entry = identifier != nullptr ? context_.symbols.find(identifier->name) : nullptr;
    return entry != nullptr && std::holds_alternative<CommandLineParameter>(entry->meaning);
  }

  /// A name that no scope has.
  ExpressionPtr checkUnlisted(std::string_view name) {
    if (name == "__func__" && context_.function != nullptr) {
      return (*this)(ast::StringLiteral{context_.function->name});
    }
    if (isBuiltinFunction(name)) return addressOfBuiltin(name);
    return context_.reportUndeclaredOnce("name", {name, location_});
  }

  /// A header may define a function that stands in for it.
  ExpressionPtr addressOfBuiltin(std::string_view name) {
    const auto* entry = context_.symbols.find(std::string(kPreludePrefix) + std::string(name));
    if (entry != nullptr && std::holds_alternative<Function*>(entry->meaning)) {
      return addressOfFunction(*std::get<Function*>(entry->meaning), location_, context_);
    }
    return reportExcluded(kFunctionPointer, "cannot use " + code(name) + " without calling it",
                          location_, context_.reporter);
  }

  /// An array stays an array, so that its own length bounds the access.
  ExpressionPtr dereference(ExpressionPtr base, const std::string& op) {
    if (base != nullptr && !base->type.isArray()) base = toValue(std::move(base), context_);
    if (base == nullptr) return nullptr;
    if ((!base->type.isPointer() && !base->type.isArray()) || base->type.element().isVoid()) {
      return fail(kTypeMismatch,
                  op + " needs an array or a pointer to an object, not " + base->type.shown());
    }
    const Type element = base->type.element();
    if (!checkPointee(element, location_, context_)) return nullptr;
    return makeExpression(location_, element, Subscript{std::move(base), nullptr});
  }

  /// `*operand`. A function is held as its address.
  ExpressionPtr follow(ExpressionPtr operand) {
    const bool isFunction = operand != nullptr && operand->type.isFunctionPointer();
    return isFunction ? toValue(std::move(operand), context_)
                      : dereference(std::move(operand), "`*`");
  }

  /// In `(T *)(U *)p` nothing is read as a `U`, so the inner cast is as one to `void *`.
  ExpressionPtr checkCastOperand(const ast::Expression& operand, const Type& outer) {
    const auto* inner = std::get_if<ast::Cast>(&operand.node);
    if (inner == nullptr || !outer.isPointer() || outer.isVoidPointer()) return check(operand);
    Type type = resolveTypeName(*inner->type, context_);
    ExpressionPtr converted = check(*inner->operand);
    if (type.isPointer() && type.element().secrecy() == Qualifier::Inferred) {
      type = Type::voidPointer();
    }
    return convertForCast(std::move(converted), type, operand.location, context_);
  }

  ExpressionPtr takeAddress(ExpressionPtr object) {
    if (object == nullptr) return nullptr;
    if (!isLvalue(*object)) {
      if (object->type.isFunctionPointer()) return object;
      // As in `offsetof` of an array of unstated length.
      if (object->as<QualifierCast>() != nullptr && offsetFromNull(*object)) return object;
      return fail(kNotAssignable, "`&` needs a variable, an element or a field");
    }
    if (bitFieldOf(*object) != nullptr) return fail(kNotAssignable, "a bit-field has no address");
    if (auto* subscript = object->as<Subscript>()) {
      return addressOfElement(std::move(*subscript), location_, context_);
    }
    if (!object->type.isComplete()) {
      return fail(kTypeMismatch,
                  "`&` needs an object of known size; for an array, leave out the `&`");
    }
    const Type type = Type::pointerTo(object->type);
    return makeExpression(location_, type, AddressOf{std::move(object), false});
  }

  Location location_;
  Context& context_;
};

}  // namespace

ExpressionPtr checkExpression(const ast::Expression& expression, Context& context) {
  context.reporter.charge(1, expression.location);
  ExpressionPtr checked =
      std::visit(ExpressionChecker(expression.location, context), expression.node);
  if (checked != nullptr && checked->type.isReal() && context.declaration != nullptr &&
      context.declaration->firstReal.line == 0 &&
      !context.reporter.isInLibrary(expression.location)) {
    context.declaration->firstReal = expression.location;
  }
  return checked;
}

ExpressionPtr checkValue(const ast::Expression& expression, Context& context) {
  return toValue(checkExpression(expression, context), context);
}

ExpressionPtr checkCondition(const ast::Expression& expression, Context& context) {
  return toCondition(checkValue(expression, context), context);
}

std::optional<uint64_t> checkConstant(const ast::Expression& expression, const std::string& role,
                                      Context& context) {
  const ExpressionPtr checked = toPromotedInteger(checkValue(expression, context), role, context);
  if (checked == nullptr) return std::nullopt;
  const std::optional<uint64_t> value = constantValue(*checked);
  if (!value) context.fail(kNotConstant, expression.location, role + " must be a constant");
  return value;
}

ExpressionPtr lengthOf(const Expression& array, Location location, Context& context) {
  if (array.type.isComplete()) return lengthOf(array.type, location);
  const auto* use = array.as<VariableUse>();
  if (use != nullptr && use->variable->rowsOf != nullptr)
    return makeExpression(location, Type::sizeType(), RowCount{use->variable->rowsOf});
  if (use == nullptr || use->variable->storage != Storage::Input) {
    return context.fail(kTypeMismatch, location,
                        "the length of " + code(nameOf(array)) + " is not known here");
  }
  return makeExpression(location, Type::sizeType(), RowCount{use->variable});
}

}  // namespace secc::frontend
