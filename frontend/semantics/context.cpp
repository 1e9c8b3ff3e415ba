#include "frontend/semantics/context.h"

#include <utility>

#include "frontend/editing.h"
#include "frontend/known_names.h"
#include "frontend/source_limits.h"

namespace secc::frontend {

std::nullptr_t Context::fail(const DiagnosticKind& kind, Location location, std::string message) {
  reporter.report(kind, location, std::move(message));
  return nullptr;
}

void Context::need(Reach* what, Location use) {
  if (what != nullptr && what != declaration) declaration->needs.push_back({what, use});
}

void Context::contributeTo(Reach*& thing) {
  if (thing == nullptr) thing = &unit.reaches.emplace_back();
  thing->needs.push_back({declaration, {}});
}

Type Context::realType(bool isFloat) {
  usesReals = true;
  return precision != 0 ? Type::fixedPoint() : Type::floating(isFloat ? 32 : 64);
}

const ScopedNames<Symbol>::Entry* Context::find(std::string_view name) const {
  const auto* entry = symbols.find(name);
  if (entry != nullptr || (!isPreludeFunction(name) && !findMathFunction(name))) return entry;
  return symbols.find(std::string(kPreludePrefix) + std::string(name));
}

void Context::declare(const ast::Spelling& name, Symbol symbol) {
  if (const auto* earlier = symbols.findInnermost(name.text)) {
    reportRedeclared(name, earlier->location, "is already declared in this scope");
  }
  symbols.add(name, std::move(symbol));
  noteSymbol(name, *this);
}

void Context::reportRedeclared(const ast::Spelling& name, Location earlier,
                               const std::string& how) {
  reporter.report(kRedeclared, name.location, code(name.text) + " " + how,
                  {reporter.note(earlier, "the earlier declaration is here")});
}

std::nullptr_t Context::reportUndeclaredOnce(std::string_view noun, const ast::Spelling& name) {
  if (reportedUndeclared.insert(name.text).second) {
    reportUndeclared(noun, name.text, name.location, reporter);
  }
  return nullptr;
}

Variable& Context::addVariable(std::string_view name, Location location, Type type,
                               Storage storage) {
  return unit.variables.emplace_back(
      Variable{std::string(name), location, std::move(type), storage});
}

void Context::reserveCells(const Type& type, Location location) {
  cellsInUse += type.countedCells();
  reporter.checkLimit(cellsInUse, kMaxProgramCells, location,
                      "the program's variables together are over", "cell");
}

void noteSymbol(const ast::Spelling& name, const Context& context, std::optional<Location> call) {
  const auto* entry = context.symbols.find(name.text);
  if (entry == nullptr) return;
  const Reporter& reporter = context.reporter;
  Mention* mention = noteName(name.text, name.location, entry->location, reporter);
  if (mention == nullptr) return;
  if (const auto* variable = std::get_if<Variable*>(&entry->meaning)) {
    mention->kind = Mention::Kind::Variable;
    mention->definition = reporter.resolve((*variable)->location);
    if ((*variable)->type.isValid()) mention->type = (*variable)->type.shown();
  } else if (const auto* function = std::get_if<Function*>(&entry->meaning)) {
    mention->kind = Mention::Kind::Function;
    mention->definition = reporter.resolve((*function)->location);
    mention->expression = reporter.resolve(call.value_or(name.location));
  }
}

void noteTag(const ast::Spelling& tag, const Context& context) {
  if (const auto* entry = context.tags.find(tag.text)) {
    noteName(tag.text, tag.location, entry->location, context.reporter);
  }
}

void noteMember(const ast::Spelling& name, const Field& field, Location expression,
                const Reporter& reporter) {
  if (field.name != name.text) return;
  Mention* mention = noteName(name.text, name.location, field.location, reporter);
  if (mention == nullptr) return;
  mention->kind = Mention::Kind::Field;
  mention->expression = reporter.resolve(expression);
  mention->type = field.type.shown();
}

}  // namespace secc::frontend
