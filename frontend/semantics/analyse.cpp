#include "frontend/semantics/analyse.h"

#include <algorithm>

#include "frontend/semantics/checks.h"
#include "frontend/semantics/context.h"
#include "frontend/semantics/views.h"

namespace secc::frontend {
namespace {

/// These are outside the file's scope, so that older programs may define their own.
void predeclare(Context& context) {
  context.symbols.add({"bool", {}}, Type::boolType());
  context.symbols.add({"false", {}}, EnumConstant{Type::intType(), 0});
  context.symbols.add({"true", {}}, EnumConstant{Type::intType(), 1});
}

void checkExternalDeclaration(const ast::Statement& item, Context& context) {
  if (const auto* declaration = std::get_if<ast::Declaration>(&item.node)) {
    checkDeclaration(*declaration, context);
  } else if (const auto* definition = std::get_if<ast::FunctionDefinition>(&item.node)) {
    checkFunctionDefinition(*definition, context);
  } else {
    checkStaticAssertion(std::get<ast::StaticAssertion>(item.node), context);
  }
}

/// Adds the names of the functions that `file` defines, either `static` or not.
void listDefinitions(const ast::TranslationUnit& file, bool areStatic,
                     std::unordered_set<std::string_view>& names) {
  for (const ast::ExternalDeclaration& item : file) {
    const auto* definition = std::get_if<ast::FunctionDefinition>(&item.statement.node);
    if (definition == nullptr) continue;
    const auto count =
        std::ranges::count(definition->specifiers.modifiers, "static", &ast::Spelling::text);
    if ((count != 0) == areStatic) names.insert(definition->declarator.name.text);
  }
}

void checkFile(const ast::TranslationUnit& file, Context& context) {
  const auto fileScope = context.enterScope();
  context.linked.clear();
  context.ownFunctions.clear();
  listDefinitions(file, true, context.ownFunctions);
  for (const ast::ExternalDeclaration& item : file) {
    context.declaration = &context.unit.reaches.emplace_back();
    context.declaration->diagnostics = item.diagnostics;
    context.symbols.setOrigin(context.declaration);
    context.tags.setOrigin(context.declaration);
    context.reportedUndeclared = {};
    context.reporter.holdIn(&context.declaration->diagnostics);
    checkExternalDeclaration(item.statement, context);
    context.reporter.holdIn(nullptr);
  }
}

/// The inputs and outputs, and `main` or else every function that another source could call.
std::vector<Reach*> findRoots(Context& context) {
  std::vector<Reach*> roots;
  for (const Variable& variable : context.unit.variables) {
    if ((variable.storage == Storage::Input || variable.isOutput) && variable.reach != nullptr) {
      roots.push_back(variable.reach);
    }
  }
  for (const Function& function : context.unit.functions) {
    if (function.name != "main" || !function.body) continue;
    context.unit.main = &function;
    roots.push_back(function.reach);
  }
  if (context.unit.main != nullptr) return roots;
  for (const Function& function : context.unit.functions) {
    if (function.body && !function.isInline && context.exportedFunctions.contains(function.name)) {
      roots.push_back(function.reach);
    }
  }
  return roots;
}

/// Code that needs what no source defines is left out. A library may count on other sources.
void checkDefinitions(Context& context) {
  const auto leaveOut = [&](const std::string& name, Reach& reach, Location declaration) {
    reach.isLeftOut = true;
    if (!reach.isReached || context.unit.main == nullptr) return;
    context.reporter.report(kUndefined, reach.reachedAt, code(name) + " is used, but never defined",
                            {context.reporter.note(declaration, "it is declared here")});
  };
  for (const Variable& variable : context.unit.variables) {
    if (variable.reach != nullptr && !variable.isDefined && variable.type.isValid()) {
      leaveOut(variable.name, *variable.reach, variable.location);
    }
  }
  for (const Function& function : context.unit.functions) {
    if (function.reach != nullptr && !function.body && function.isValid) {
      leaveOut(function.name, *function.reach, function.location);
    }
  }
}

void checkPrivateNames(Context& context) {
  for (const std::string& name : context.options.privateNames) {
    const auto isNamed = [&](const Variable& variable) {
      return variable.name == name && variable.type.qualifiers().conceals;
    };
    if (std::ranges::any_of(context.unit.variables, isNamed)) continue;
    context.fail(
        kUndeclared, {0, 1, 1},
        "`--private` names " + code(name) + ", but no global or `static` variable has that name");
  }
}

}  // namespace

Unit analyse(std::span<const ast::TranslationUnit> files, const Options& options,
             const Reading& reading, Reporter& reporter) {
  Unit unit;
  Context context{reporter, unit, options, reading.loopBounds};
  context.precision = reading.precision;
  predeclare(context);
  for (const ast::TranslationUnit& file : files) {
    listDefinitions(file, false, context.exportedFunctions);
  }
  for (; context.file < files.size(); ++context.file) checkFile(files[context.file], context);
  const auto isFloatRoutine = [](const Function& each) { return each.name == "__real_add_double"; };
  if (context.usesReals && context.precision == 0 &&
      std::ranges::none_of(unit.functions, isFloatRoutine)) {
    if (const auto library = reading.floatLibrary()) checkFile(*library, context);
  }
  markReached(findRoots(context));
  checkDefinitions(context);
  releaseDiagnostics(unit.reaches, reporter);
  if (reporter.errorCount() != 0) return unit;
  if (unit.main == nullptr && options.needsMain) {
    context.fail(kBadMain, {0, 1, 1}, "the program has no `int main(void)`");
  }
  defineDispatchers(context);
  checkPrivateNames(context);
  findViews(context);
  return unit;
}

}  // namespace secc::frontend
