#include "frontend/semantics/analyse.h"

#include "frontend/semantics/check_declaration.h"
#include "frontend/semantics/context.h"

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

/// A program is one file with its includes, so nothing else can supply a definition.
void checkDefinitions(Context& context) {
  const auto refuse = [&](const std::string& name, Location use, Location declaration) {
    context.reporter.report(kUndefined, use, code(name) + " is used, but never defined",
                            {context.reporter.note(declaration, "it is declared here")});
  };
  for (const Variable& variable : context.unit.variables) {
    if (variable.firstUse && !variable.isDefined) {
      refuse(variable.name, *variable.firstUse, variable.location);
    }
  }
  for (const Function& function : context.unit.functions) {
    if (function.firstUse && !function.body && function.isValid) {
      refuse(function.name, *function.firstUse, function.location);
    }
    if (function.name == "main" && function.body) context.unit.main = &function;
  }
  if (context.unit.main == nullptr && context.reporter.errorCount() == 0) {
    context.fail(kBadMain, {0, 1, 1}, "the program has no `int main(void)`");
  }
}

}  // namespace

Unit analyse(const ast::TranslationUnit& syntax, Reporter& reporter) {
  Unit unit;
  Context context{reporter, unit};
  predeclare(context);
  const Scope fileScope(context);
  for (const ast::Statement& item : syntax) checkExternalDeclaration(item, context);
  checkDefinitions(context);
  return unit;
}

}  // namespace secc::frontend
