#include "frontend/semantics/resolve_type.h"

#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

#include "frontend/known_names.h"
#include "frontend/semantics/checks.h"
#include "frontend/semantics/constants.h"
#include "frontend/semantics/context.h"
#include "frontend/semantics/conversions.h"
#include "frontend/source_limits.h"
#include "support/wording.h"

namespace secc::frontend {
namespace {

Type resolve(const std::vector<ast::Spelling>& words, Context& context) {
  const auto count = [&](std::string_view word) {
    return std::ranges::count(words, word, &ast::Spelling::text);
  };
  for (const ast::Spelling& word : words) {
    if (word.text == "_Complex" && reportIfExcluded(word.text, word.location, context.reporter))
      return {};
  }
  if ((words.size() == 1 && count("float") + count("double") == 1) ||
      (words.size() == 2 && count("long") == 1 && count("double") == 1)) {
    Location& first = context.declaration->firstReal;
    if (first.line == 0 && !context.reporter.isInLibrary(words.front().location))
      first = words.front().location;
    return context.realType(count("float") != 0);
  }
  if (context.reporter.isInLibrary(words.front().location)) {
    if (count("long") == 3) return Type::wide();
    if (count("long") == 1 && count("float") == 1) return Type::extended();
  }
  if (words.size() == 1 && count("void") == 1) return Type::voidType();
  if (words.size() == 1 && count("_Bool") == 1) return Type::boolType();
  if (words.size() == 1 && count("char") == 1) return Type::charType();
  const auto sizes = count("char") + count("short") + count("__int128") + (count("long") + 1) / 2;
  if (count("void") + count("_Bool") + count("float") + count("double") != 0 ||
      count("signed") + count("unsigned") > 1 || sizes > 1 || count("int") + count("char") > 1) {
    return context.fail(kBadDeclaration, words.front().location,
                        "these type keywords do not go together");
  }
  unsigned bits = 32;
  if (count("char") != 0) bits = 8;
  if (count("short") != 0) bits = 16;
  if (count("long") != 0) bits = 64;
  if (count("__int128") != 0) bits = 128;
  if (count("long") == 2) return Type::longLongType(count("unsigned") == 0);
  return Type::integer({bits, count("unsigned") == 0});
}

Type resolve(const ast::Spelling& typedefName, Context& context) {
  noteSymbol(typedefName, context);
  const auto* entry = context.symbols.find(typedefName.text);
  if (entry != nullptr && std::holds_alternative<Type>(entry->meaning)) {
    context.need(entry->origin, typedefName.location);
    return std::get<Type>(entry->meaning);
  }
  if (entry == nullptr && isExcluded(typedefName.text))
    return context.reportUndeclaredOnce("type", typedefName);
  return context.fail(kBadDeclaration, typedefName.location,
                      code(typedefName.text) + " is not a type here");
}

Type resolve(const std::unique_ptr<ast::Record>& record, Context& context) {
  return resolveStruct(*record, context);
}

Type resolve(const ast::Enumeration& enumeration, Context& context) {
  return resolveEnum(enumeration, context);
}

/// As C23's `typeof_unqual`.
Type resolve(const ast::ExpressionPtr& model, Context& context) {
  const ExpressionPtr checked = checkExpression(*model, context);
  return checked != nullptr ? checked->type.unqualified() : Type();
}

/// Applies those of `words` that are qualifiers.
Type qualify(const Type& type, std::span<const ast::Spelling> words, Context& context) {
  if (words.empty() || !type.isValid()) return type;
  Qualifiers qualifiers = type.qualifiers();
  for (const ast::Spelling& word : words) {
    qualifiers.isConst |= word.text == "const";
    if (word.text != "private" && word.text != "open") continue;
    const Qualifier secrecy = word.text == "open" ? Qualifier::Open : Qualifier::Private;
    if (qualifiers.secrecy != Qualifier::Inferred && qualifiers.secrecy != secrecy) {
      return context.fail(kBadQualifier, word.location,
                          "a type cannot be both `private` and `open`");
    }
    if (secrecy == Qualifier::Private && type.innermost().isPointer()) {
      return context.fail(
          kBadQualifier, word.location,
          "a pointer cannot be declared `private`; for what it points to, write `private int *p`");
    }
    qualifiers.secrecy = secrecy;
    qualifiers.declared = word.location;
  }
  return type.withQualifiers(qualifiers);
}

Type deriveArray(const Type& element, const ast::Expression* length, Location location,
                 Lengths* lengths, Context& context) {
  if (!element.isComplete()) {
    return context.fail(kBadDeclaration, location,
                        element.isArray()
                            ? "only the first length of an array may be left out"
                            : "cannot make an array of " + element.shown() + ", which has no size");
  }
  if (length == nullptr) return Type::arrayOf(element, 0);
  ExpressionPtr checked =
      toPromotedInteger(checkValue(*length, context), "an array's length", context);
  if (checked == nullptr) return {};
  const std::optional<uint64_t> value = constantValue(*checked);
  if (!value || element.variableLength() != nullptr) {
    if (lengths != nullptr)
      return makeVariableArray(element, std::move(checked), *lengths, context);
    return reportExcluded(kVariableLengthArray, "this length is not a constant", length->location,
                          context.reporter);
  }
  context.declaration->isLeftOut |= *value == 0;  // GNU C allows it.
  if (*value == 0 || (checked->type.format().isSigned && static_cast<int64_t>(*value) < 0)) {
    return context.fail(kBadDeclaration, length->location, "an array's length must be at least 1");
  }
  return makeArray(element, *value, length->location, context);
}

Type checkResult(const Type& type, Location location, Context& context) {
  if (!type.isArray() && !type.isFunction()) return type;
  return context.fail(kBadDeclaration, location,
                      type.isArray()
                          ? "a function cannot return an array; return a struct that holds it"
                          : "a function cannot return a function; return a pointer to it");
}

Type deriveFunction(const Type& result, const ast::FunctionOf& list, Location location,
                    Context& context) {
  const auto parameters = resolveParameters(list, context);
  if (!parameters || !checkResult(result, location, context).isValid()) return {};
  Signature signature{{}, !list.parameters.empty()};
  for (const Variable* parameter : *parameters) {
    if (!parameter->type.isValid()) return {};
    signature.parameters.push_back(parameter->type);
  }
  return Type::functionType(result, std::move(signature));
}

Type derive(const Type& base, std::span<const ast::Derivation> derivations,
            const ast::Spelling& name, Lengths* lengths, Context& context) {
  Type type = base;
  if (!name.text.empty() && type.secrecy() != Qualifier::Inferred) {
    type = type.withQualifiers({type.qualifiers().isConst, type.secrecy(), name.location});
  }
  for (const ast::Derivation& derivation : derivations) {
    if (!type.isValid()) break;
    if (type.depth() >= kMaxTypeDepth) {
      return context.fail(
          kLimit, name.location,
          "this type is nested beyond the limit of " + counted(kMaxTypeDepth, "level"));
    }
    if (const auto* pointer = std::get_if<ast::PointerTo>(&derivation)) {
      if (type.isArray() && !type.isComplete()) {
        return context.fail(kBadDeclaration, name.location,
                            "a pointer to an array needs the array's length");
      }
      type = qualify(Type::pointerTo(type), pointer->qualifiers, context);
    } else if (const auto* array = std::get_if<ast::ArrayOf>(&derivation)) {
      type = deriveArray(type, array->length.get(), name.location, lengths, context);
    } else {
      type = deriveFunction(type, std::get<ast::FunctionOf>(derivation), name.location, context);
    }
  }
  return type;
}

Type resolvePlainSpecifiers(const ast::Specifiers& specifiers, Context& context) {
  const BaseType base = resolveSpecifiers(specifiers, context);
  if (refuseInputOrOutput(base, context)) return {};
  if (base.storage && !base.is("register")) {
    return context.fail(kBadDeclaration, base.storage->location,
                        code(base.storage->text) + " is not allowed here");
  }
  return base.type;
}

Type resolveParameterType(const ast::TypeName& parameter, Lengths& lengths, Context& context) {
  const ast::Declarator& declarator = parameter.declarator;
  const Type base = resolvePlainSpecifiers(parameter.specifiers, context);
  // The first length of an array parameter means nothing in C, so it may be anything.
  const Type type = declarator.as<ast::ArrayOf>() != nullptr
                        ? resolveRowsType(base, declarator, context, &lengths)
                        : resolveObjectType(base, declarator, context, &lengths);
  if (type.isFunction()) return Type::pointerTo(type);
  return type.isArray() ? Type::pointerTo(type.element()) : type;
}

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

BaseType resolveSpecifiers(const ast::Specifiers& specifiers, Context& context) {
  const Type type =
      std::visit([&](const auto& node) { return resolve(node, context); }, specifiers.type);
  BaseType base{qualify(type, specifiers.modifiers, context), std::nullopt, std::nullopt,
                std::nullopt};
  for (const ast::Spelling& word : specifiers.modifiers) {
    const std::string_view text = word.text;
    if (text == "input") base.input = word.location;
    if (text == "output") base.output = word.location;
    base.isInline |= text == "inline";
    if (text != "typedef" && text != "extern" && text != "static" && text != "auto" &&
        text != "register") {
      continue;
    }
    if (base.storage) {
      context.fail(kBadDeclaration, word.location,
                   code(text) + " does not go with " + code(base.storage->text));
    }
    base.storage = word;
  }
  return base;
}

bool refuseInputOrOutput(const BaseType& base, Context& context) {
  if (base.input) {
    context.fail(kBadInput, *base.input, "only a global variable can be an `input`");
  } else if (base.output) {
    context.fail(kBadOutput, *base.output, "only a global variable can be an `output`");
  }
  return base.input || base.output;
}

Type resolveObjectType(const Type& base, const ast::Declarator& declarator, Context& context,
                       Lengths* lengths) {
  return derive(base, declarator.derivations, declarator.name, lengths, context);
}

Type resolveRowsType(const Type& base, const ast::Declarator& declarator, Context& context,
                     Lengths* lengths) {
  const std::span<const ast::Derivation> all = declarator.derivations;
  const Type row = derive(base, all.first(all.size() - 1), declarator.name, lengths, context);
  return row.isValid() ? deriveArray(row, nullptr, declarator.name.location, nullptr, context)
                       : row;
}

Type resolveResultType(const Type& base, const ast::Declarator& declarator, Context& context) {
  const std::span<const ast::Derivation> all = declarator.derivations;
  return checkResult(derive(base, all.first(all.size() - 1), declarator.name, nullptr, context),
                     declarator.name.location, context);
}

std::optional<std::vector<Variable*>> resolveParameters(const ast::FunctionOf& list,
                                                        Context& context) {
  const auto scope = context.enterScope();
  std::vector<Variable*> parameters;
  for (const ast::TypeName& parameter : list.parameters) {
    const ast::Spelling& name = parameter.declarator.name;
    Lengths lengths;
    Type type = resolveParameterType(parameter, lengths, context);
    if (type.isVoid()) {
      if (list.parameters.size() == 1 && name.text.empty()) break;
      type = context.fail(kBadDeclaration, name.location, "a parameter cannot be `void`");
    }
    parameters.push_back(&context.addVariable(name.text, name.location, type, Storage::Local));
    if (type.isValid()) passRowsAsElements(*parameters.back(), std::move(lengths), context);
    if (!name.text.empty()) context.symbols.add(name, parameters.back());
  }
  if (!list.ellipsis) return parameters;
  reportExcluded(kVariadic, "cannot take `...`", *list.ellipsis, context.reporter);
  return std::nullopt;
}

Type resolveTypeName(const ast::TypeName& name, Context& context, Lengths* lengths) {
  const ast::Declarator& declarator = name.declarator;
  if (!declarator.name.text.empty()) {
    return context.fail(kSyntax, declarator.name.location,
                        "expected `)` before " + code(declarator.name.text));
  }
  return derive(resolvePlainSpecifiers(name.specifiers, context), declarator.derivations,
                declarator.name, lengths, context);
}

Type makeArray(const Type& element, uint64_t length, Location location, Context& context) {
  if (length <= kMaxObjectCells / std::max<uint64_t>(element.countedCells(), 1)) {
    return Type::arrayOf(element, length);
  }
  return context.fail(kLimit, location,
                      "this array is over the limit of " + counted(kMaxObjectCells, "cell") +
                          " (an integer counts as one, and a pointer as three)");
}

bool checkComplete(const Type& type, const ast::Spelling& name, Context& context) {
  if (type.isValid() && !type.isComplete()) {
    context.fail(kBadDeclaration, name.location,
                 type.isArray()
                     ? "array " + code(name.text) + " needs a length or an initialiser"
                     : code(name.text) + " needs a type with a size, but " + type.shown() +
                           (!type.isStruct() ? " has none" : " is not defined here"));
  }
  return type.isComplete();
}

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
