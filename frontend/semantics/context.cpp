#include "frontend/semantics/context.h"

#include <utility>

#include "frontend/known_names.h"
#include "frontend/semantics/mentions.h"
#include "frontend/source_limits.h"
#include "support/wording.h"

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

void Context::reportUndeclaredOnce(std::string_view noun, const ast::Spelling& name) {
  if (reportedUndeclared.insert(name.text).second) {
    reportUndeclared(noun, name.text, name.location, reporter);
  }
}

Variable& Context::addVariable(std::string_view name, Location location, Type type,
                               Storage storage) {
  Variable& variable = unit.variables.emplace_back();
  variable.name = name;
  variable.location = location;
  variable.type = std::move(type);
  variable.storage = storage;
  return variable;
}

void Context::reserveCells(const Type& type, Location location) {
  cellsInUse += type.countedCells();
  if (cellsInUse <= kMaxProgramCells) return;
  reporter.abandon(kLimit, location,
                   "the program's variables together are over the limit of " +
                       counted(kMaxProgramCells, "cell"));
}

Scope::Scope(Context& context) : context_(context) {
  context_.symbols.enter();
  context_.tags.enter();
}

Scope::~Scope() {
  context_.symbols.leave();
  context_.tags.leave();
}

}  // namespace secc::frontend
