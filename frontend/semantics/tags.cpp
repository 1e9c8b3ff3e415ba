#include <algorithm>

#include "frontend/known_names.h"
#include "frontend/semantics/checks.h"
#include "frontend/semantics/context.h"
#include "frontend/semantics/resolve_type.h"
#include "frontend/source_limits.h"
#include "support/wording.h"

namespace secc::frontend {
namespace {

Struct::Kind kindOf(const ast::Record& record) {
  return record.keyword.text == "union" ? Struct::Kind::Union : Struct::Kind::Plain;
}

Struct& addStruct(const ast::Record& record, Context& context) {
  const ast::Spelling& tag = record.tag;
  Struct& definition = context.unit.structs.emplace_back();
  definition.kind = kindOf(record);
  definition.name =
      std::string(record.keyword.text) + " " + std::string(tag.text.empty() ? "{...}" : tag.text);
  definition.reach = &context.unit.reaches.emplace_back();
  definition.file = context.file;
  if (!tag.text.empty()) context.tags.add(tag, &definition);
  return definition;
}

bool fitsLimits(const Struct& definition, Location location, Context& context) {
  if (definition.countedCells <= kMaxObjectCells && definition.leaves <= kMaxStructLeaves &&
      definition.depth <= kMaxTypeDepth) {
    return true;
  }
  context.fail(kLimit, location,
               "this struct is over the limit of " + counted(kMaxObjectCells, "cell") + ", " +
                   counted(kMaxStructLeaves, "field") + " or " + counted(kMaxTypeDepth, "level"));
  return false;
}

/// Nothing after a mistake.
std::optional<unsigned> widthOf(const ast::Field& field, const Type& type, Context& context) {
  const std::optional<uint64_t> width =
      checkConstant(*field.width, "the width of a field", context);
  if (!width || !type.isValid()) return std::nullopt;
  const uint64_t least = field.declarator.name.text.empty() ? 0 : 1;
  if (type.isInteger() && !type.isInt128() && *width >= least && *width <= type.format().bits)
    return *width;
  context.fail(
      kBadDeclaration, field.width->location,
      "a bit-field is an integer of up to 64 bits, with a width from 1 to that of its type");
  return std::nullopt;
}

/// Gives false if the field was refused.
bool addField(Struct& definition, const Type& base, const ast::Field& field, bool isPacked,
              Context& context) {
  const ast::Spelling& name = field.declarator.name;
  const Type type = resolveObjectType(base, field.declarator, context);
  const Placement placement{field.width != nullptr ? widthOf(field, type, context) : std::nullopt,
                            isPacked || field.layout.isPacked, field.layout.alignment};
  const bool isFlexible = type.isArray() && !type.isComplete() && !definition.fields.empty() &&
                          definition.kind == Struct::Kind::Plain;
  if (field.width != nullptr && !placement.width) return false;
  if (definition.flexible) {
    context.fail(kBadDeclaration, name.location, "only the last field may leave out its length");
  } else if (name.text.empty() && placement.width) {
    definition.addField("", type, placement);
    return true;
  } else if (name.text.empty()) {
    context.fail(kSyntax, name.location, "expected a name for this field");
  } else if (type.isArray() && type.length() == 0 && !isFlexible) {
    reportExcluded(kVariableLengthArray, code(name.text) + " has no constant length", name.location,
                   context.reporter);
  } else if (!definition.pathTo(name.text).empty()) {
    context.fail(kRedeclared, name.location, "this struct already has a field " + code(name.text));
  } else if (isFlexible || checkComplete(type, name, context)) {
    definition.addField(name.text, type, placement);
    return true;
  }
  return false;
}

void addFields(Struct& definition, const ast::FieldGroup& group, bool isPacked, Context& context) {
  const BaseType base = resolveSpecifiers(group.specifiers, context);
  if (!refuseInputOrOutput(base, context) && base.storage) {
    context.fail(kBadDeclaration, base.storage->location,
                 "a field cannot be " + code(base.storage->text));
  }
  definition.hasErrors |= !base.type.isValid();
  const auto* inner = std::get_if<std::unique_ptr<ast::Record>>(&group.specifiers.type);
  if (group.fields.empty() && inner != nullptr && (*inner)->tag.text.empty() &&
      base.type.isStruct()) {
    definition.addField("", base.type, {.isPacked = isPacked});
  }
  for (const ast::Field& field : group.fields) {
    if (definition.leaves > kMaxStructLeaves) return;
    const size_t count = definition.fields.size();
    definition.hasErrors |= !addField(definition, base.type, field, isPacked, context);
    if (definition.fields.size() == count) continue;
    definition.fields.back().location = field.declarator.name.location;
    definition.fields.back().label =
        labelOf(group.specifiers, field.declarator.name, group.fields.size(), context);
  }
}

Type defineStruct(const ast::Record& record, Context& context) {
  Struct* definition = nullptr;
  if (const auto* earlier = context.tags.findInnermost(record.tag.text)) {
    Struct* const* declared = std::get_if<Struct*>(&earlier->meaning);
    if (declared != nullptr && !(*declared)->isComplete && !(*declared)->isBeingDefined &&
        (*declared)->kind == kindOf(record)) {
      definition = *declared;
    } else {
      context.reportRedeclared(record.tag, earlier->location, "is already defined");
    }
  }
  if (definition == nullptr) definition = &addStruct(record, context);
  definition->isBeingDefined = true;
  context.contributeTo(definition->reach);
  const Struct& elsewhere = definition->original();
  for (const ast::FieldGroup& group : record.groups)
    addFields(*definition, group, record.layout.isPacked, context);
  definition->alignment = std::max(definition->alignment, record.layout.alignment);
  for (const ast::StaticAssertion& assertion : record.assertions) {
    checkStaticAssertion(assertion, context);
  }
  if (definition->fields.empty() && !definition->hasErrors) {
    context.fail(kBadDeclaration, record.keyword.location, "a struct needs at least one field");
    context.declaration->isLeftOut = true;  // GNU C allows it.
    definition->hasErrors = true;
  }
  if (!definition->hasErrors) definition->complete();
  if (definition->hasErrors || !fitsLimits(*definition, record.keyword.location, context)) {
    definition->hasErrors = true;
    definition->isComplete = false;
    if (!record.tag.text.empty()) context.tags.add(record.tag, Type());
    return {};
  }
  if (!elsewhere.isComplete) {
    definition->twin = nullptr;
    elsewhere.twin = definition;
  } else if (&elsewhere != definition && !definition->matches(elsewhere)) {
    context.fail(kRedeclared, record.tag.location,
                 code(definition->name) + " has other fields in another source file");
  }
  return Type::structType(*definition);
}

/// Enums follow GCC: constants are `int` if they fit, and the type is unsigned if it can be.
Type defineEnum(const ast::Enumeration& enumeration, Context& context) {
  int64_t next = 0;
  int64_t lowest = 0;
  int64_t highest = 0;
  std::vector<Choice>& choices = context.unit.enums.emplace_back();
  for (const ast::Enumerator& enumerator : enumeration.enumerators) {
    if (enumerator.value != nullptr) {
      next = static_cast<int64_t>(
          checkConstant(*enumerator.value, "the value of an enum constant", context)
              .value_or(next));
    }
    lowest = std::min(lowest, next);
    highest = std::max(highest, next);
    Type type = Type::intType();
    if (next < INT32_MIN || next > INT32_MAX) {
      type = next > 0 && next <= UINT32_MAX ? Type::integer({32, false}) : Type::longType();
    }
    context.declare(enumerator.name, EnumConstant{type, static_cast<uint64_t>(next)});
    choices.push_back({std::string(enumerator.name.text), next,
                       context.reporter.labelAt(enumerator.name.location)});
    next = static_cast<int64_t>(static_cast<uint64_t>(next) + 1);
  }
  const bool isSigned = lowest < 0;
  IntegerFormat format{enumeration.layout.isPacked ? 8U : 32U, isSigned};
  const auto holds = [&](uint64_t value) { return format.convert(value) == value; };
  while (!holds(lowest) || !holds(highest)) format.bits *= 2;
  return Type::enumType(format, choices);
}

Type refuseTag(const ast::Spelling& tag, const std::string& keyword, Context& context) {
  return context.fail(kUndeclared, tag.location,
                      code(keyword + " " + std::string(tag.text)) + " is not declared");
}

}  // namespace

Type resolveStruct(const ast::Record& record, Context& context) {
  noteTag(record.tag, context);
  const auto* entry = record.tag.text.empty() ? nullptr : context.tags.find(record.tag.text);
  const Type* refused = entry != nullptr ? std::get_if<Type>(&entry->meaning) : nullptr;
  if (!record.hasBody && refused != nullptr && !refused->isValid()) {
    context.need(entry->origin, record.tag.location);
    return {};
  }
  if (record.hasBody) return defineStruct(record, context);
  if (refused != nullptr ||
      (entry != nullptr && std::get<Struct*>(entry->meaning)->kind != kindOf(record)))
    return refuseTag(record.tag, std::string(record.keyword.text), context);
  const Struct& definition =
      entry != nullptr ? *std::get<Struct*>(entry->meaning) : addStruct(record, context);
  context.need(definition.reach, record.tag.location);
  return Type::structType(definition);
}

void declareForwardEnum(const ast::Declaration& declaration, Context& context) {
  const auto* enumeration = std::get_if<ast::Enumeration>(&declaration.specifiers.type);
  const auto isPointer = [](const ast::InitDeclarator& item) {
    const std::vector<ast::Derivation>& derivations = item.declarator.derivations;
    return !derivations.empty() && std::holds_alternative<ast::PointerTo>(derivations.front());
  };
  if (enumeration != nullptr && enumeration->enumerators.empty() &&
      context.tags.find(enumeration->tag.text) == nullptr &&
      std::ranges::all_of(declaration.declarators, isPointer)) {
    context.tags.add({enumeration->tag.text, {}}, Type::integer({32, false}));
  }
}

Type resolveEnum(const ast::Enumeration& enumeration, Context& context) {
  const ast::Spelling& tag = enumeration.tag;
  if (enumeration.enumerators.empty()) {
    noteTag(tag, context);
    const auto* entry = context.tags.find(tag.text);
    if (entry != nullptr && std::holds_alternative<Type>(entry->meaning)) {
      context.need(entry->origin, tag.location);
      return std::get<Type>(entry->meaning);
    }
    return refuseTag(tag, "enum", context);
  }
  Type type = defineEnum(enumeration, context);
  if (tag.text.empty()) return type;
  const auto* earlier = context.tags.findInnermost(tag.text);
  if (earlier != nullptr && earlier->location.line != 0) {
    context.reportRedeclared(tag, earlier->location, "is already defined");
  } else if (earlier != nullptr && !type.isLike(std::get<Type>(earlier->meaning))) {
    context.fail(kUnsupported, tag.location,
                 "an enum with negative or wide constants must be defined before it is used");
  }
  context.tags.add(tag, type);
  return type;
}

std::vector<size_t> findField(const Type& type, const ast::Spelling& name, Context& context) {
  const Struct& definition = type.definition();
  if (definition.hasErrors) return {};
  std::vector<size_t> path =
      definition.isComplete ? definition.pathTo(name.text) : std::vector<size_t>();
  if (path.empty()) {
    context.fail(kUndeclared, name.location,
                 code(definition.name) + (definition.isComplete ? " has no field " + code(name.text)
                                                                : " is not defined here"));
  }
  return path;
}

}  // namespace secc::frontend
