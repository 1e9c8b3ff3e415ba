#include <algorithm>
#include <utility>

#include "frontend/editing.h"
#include "frontend/known_names.h"
#include "frontend/semantics/checks.h"
#include "frontend/semantics/resolve_type.h"

namespace secc::frontend {
namespace {

/// Whether two declarations of one thing agree. Only one of them need state its own secrecy.
bool agree(const Type& a, const Type& b) {
  if (!a.isValid() || !b.isValid()) return true;
  const auto isStated = [](const Type& type) { return type.secrecy() != Qualifier::Inferred; };
  if (isStated(a) && isStated(b) && a.secrecy() != b.secrecy()) return false;
  if (a.isPointer() && b.isPointer() && a.element().secrecy() != b.element().secrecy()) {
    return false;
  }
  if (a.isArray() && b.isArray() && (!a.isComplete() || !b.isComplete())) {
    return a.element().isLike(b.element());
  }
  return a.isLike(b);
}

/// The type that two agreeing declarations give together.
Type merged(const Type& earlier, const Type& later) {
  if (!earlier.isValid() || !later.isValid()) return {};
  const Qualifiers stated = {false, earlier.secrecy(), earlier.qualifiers().declared,
                             earlier.qualifiers().conceals};
  return later.isComplete() ? later.within(stated) : earlier.within(later.qualifiers());
}

/// The global or function of this kind that `name` already has, which it makes visible here.
template <typename Entity>
Entity* findLinked(const ast::Spelling& name, bool isStatic, Context& context) {
  if (const auto other = context.exported.find(name.text);
      !isStatic && other != context.exported.end()) {
    const bool isNew = context.linked.insert(*other).second;
    if (isNew && !std::holds_alternative<Entity*>(other->second)) {
      context.reportRedeclared(name,
                               std::holds_alternative<Variable*>(other->second)
                                   ? std::get<Variable*>(other->second)->location
                                   : std::get<Function*>(other->second)->location,
                               "is declared as both a function and a variable");
    }
  }
  const auto found = context.linked.find(name.text);
  if (found == context.linked.end() || !std::holds_alternative<Entity*>(found->second)) {
    return nullptr;
  }
  const auto* visible = context.symbols.findInnermost(name.text);
  if (visible == nullptr || !std::holds_alternative<Entity*>(visible->meaning)) {
    context.declare(name, found->second);
  }
  return std::get<Entity*>(found->second);
}

void link(const ast::Spelling& name, const Symbol& symbol, bool isStatic, Context& context) {
  context.linked[name.text] = symbol;
  if (!isStatic) context.exported[name.text] = symbol;
  context.declare(name, symbol);
}

/// Ties a function or a global to the present declaration. One inside a function only uses it.
template <typename Entity>
Entity& declaredHere(Entity& entity, bool isValid, Context& context) {
  if (context.function == nullptr || !isValid) context.contributeTo(entity.reach);
  if (entity.reach == nullptr) entity.reach = &context.unit.reaches.emplace_back();
  return entity;
}

// Functions

/// The result of `main` is the exit status, which the host sees.
void adjustMain(Function& main, Context& context) {
  const bool returnsInt =
      main.result.isLike(Type::intType()) && main.result.secrecy() != Qualifier::Private;
  if (main.isValid && !returnsInt && !main.result.isVoid()) {
    context.fail(kBadMain, main.location,
                 "`main` must return `int`, which is open: write `int main(void)`");
  }
  if (returnsInt && !context.options.hasPrivateOutput)
    main.result = main.result.withQualifiers({false, Qualifier::Open, main.location});
  main.parameters.clear();
}

Function readSignature(const Type& base, const ast::Declarator& declarator,
                       const ast::FunctionOf& list, Context& context) {
  Function function{std::string(declarator.name.text), declarator.name.location,
                    resolveResultType(base, declarator, context)};
  function.statesParameters = !list.parameters.empty();
  const auto parameters = resolveParameters(list, context);
  function.parameters = parameters.value_or(std::vector<Variable*>());
  function.isValid =
      function.result.isValid() && parameters &&
      std::ranges::all_of(*parameters, [](const Variable* each) { return each->type.isValid(); });
  if (function.name == "main") adjustMain(function, context);
  return function;
}

/// For `handler on_key;`, where `handler` names a function's type.
Function signatureFrom(const Type& type, const ast::Spelling& name, Context& context) {
  Function function{std::string(name.text), name.location, type.result()};
  function.statesParameters = type.signature().statesParameters;
  for (const Type& parameter : type.signature().parameters) {
    function.parameters.push_back(
        &context.addVariable("", name.location, parameter, Storage::Local));
  }
  return function;
}

/// A prototype of such a function says nothing new.
bool isLibraryFunction(std::string_view name, const Context& context) {
  return !context.ownFunctions.contains(name) && !context.exportedFunctions.contains(name) &&
         (isBuiltinFunction(name) || isPreludeFunction(name) || findMathFunction(name) ||
          isExcluded(name));
}

bool agree(const Function& a, const Function& b) {
  const auto parametersAgree = [](const Variable* x, const Variable* y) {
    return agree(x->type, y->type);
  };
  if (!a.isValid || !b.isValid) return true;
  return agree(a.result, b.result) &&
         (!a.statesParameters || !b.statesParameters ||
          std::ranges::equal(a.parameters, b.parameters, parametersAgree));
}

/// Declares a function, or merges `signature` into its earlier declaration.
Function& mergeFunction(const ast::Spelling& name, Function signature, bool isStatic,
                        bool isDefinition, Context& context) {
  signature.statesParameters |= isDefinition;
  Function* earlier = findLinked<Function>(name, isStatic, context);
  if (earlier == nullptr) {
    Function& function = context.unit.functions.emplace_back(std::move(signature));
    link(name, &function, isStatic, context);
    return function;
  }
  const bool isRedefined = isDefinition && earlier->body;
  if (isRedefined && earlier->file != context.file && (earlier->isInline || signature.isInline)) {
    // Each source may have its own copy of an `inline` function.
    Function& copy = context.unit.functions.emplace_back(std::move(signature));
    context.linked[name.text] = &copy;
    context.symbols.add(name, &copy);
    return copy;
  }
  if (isRedefined || !agree(*earlier, signature)) {
    context.reportRedeclared(
        name, earlier->location,
        isRedefined ? "is already defined" : "was declared with other types or qualifiers");
    earlier->isValid = signature.isValid = false;
    context.contributeTo(earlier->reach);
    return context.unit.functions.emplace_back(std::move(signature));
  }
  earlier->isValid &= signature.isValid;
  earlier->isInline |= signature.isInline;
  if (earlier->body || !signature.statesParameters) return *earlier;
  for (size_t at = 0; at < std::min(earlier->parameters.size(), signature.parameters.size());
       ++at) {
    signature.parameters[at]->type =
        merged(earlier->parameters[at]->type, signature.parameters[at]->type);
  }
  noteDefinition(earlier->location, signature.location, context.reporter);
  earlier->location = signature.location;
  earlier->result = merged(earlier->result, signature.result);
  earlier->parameters = std::move(signature.parameters);
  earlier->statesParameters = true;
  return *earlier;
}

Function& declareFunction(const ast::Spelling& name, Function signature, const BaseType& base,
                          bool isDefinition, Context& context) {
  refuseInputOrOutput(base, context);
  signature.isInline = base.isInline;
  const bool isValid = signature.isValid;
  return declaredHere(
      mergeFunction(name, std::move(signature), base.is("static"), isDefinition, context), isValid,
      context);
}

void declareParameters(Function& function, const ast::FunctionOf& list, Context& context) {
  for (size_t at = 0; at < list.parameters.size(); ++at) {
    const ast::Spelling& name = list.parameters[at].declarator.name;
    Symbol symbol = CommandLineParameter{};
    if (list.ellipsis) symbol = &context.addVariable(name.text, name.location, {}, Storage::Local);
    if (at < function.parameters.size()) {
      Variable* parameter = function.parameters[at];
      if (!checkComplete(parameter->type, name, context)) parameter->type = {};
      symbol = parameter->regrouping.empty() ? parameter : parameter->regrouping.back();
    }
    if (!name.text.empty()) context.declare(name, symbol);
  }
}

// Variables

void declareTypedef(const ast::Spelling& name, const Type& type, Context& context) {
  const auto* earlier = context.symbols.findInnermost(name.text);
  const Type* same = earlier != nullptr ? std::get_if<Type>(&earlier->meaning) : nullptr;
  if (same != nullptr && same->isLike(type) && same->secrecy() == type.secrecy()) return;
  context.declare(name, type);
  if (!type.isStruct()) return;
  // A struct without a tag goes by the name of its first typedef.
  Struct& latest = context.unit.structs.back();
  if (&latest == &type.definition() && latest.name.ends_with('}')) latest.name = name.text;
}

/// What is wrong with the declaration of an input or an output, if anything.
std::string inputOrOutputProblem(const BaseType& base, const ast::InitDeclarator& item,
                                 const Type& type, bool hasRows, const Context& context) {
  const std::string kind = base.output ? "an `output`" : "an `input`";
  if (context.function != nullptr || base.is("typedef")) {
    return "only a global variable can be " + kind;
  }
  const Type& element = type.innermost();
  if (!element.isComplete() || element.holdsPointer() || element.cells() == 0) {
    return kind + " must be made of numbers, in arrays or structs, not " + type.shown();
  }
  if (!element.isPlainData()) return kind + " cannot hold a union, a bit-field or an `__int128`";
  for (const ir::Leaf& leaf : leavesOf(type, std::string(item.declarator.name.text))) {
    if (leaf.qualifier != Qualifier::Inferred) continue;
    return kind + " must be declared `private` or `open`" +
           (element.isStruct()
                ? ", as a whole or in each field, but " + code(leaf.name) + " is neither"
                : "");
  }
  if (base.input && item.initializer) {
    return "an `input` gets its value at run time, so it takes no initialiser";
  }
  if (hasRows && (base.input || item.initializer)) {
    return "an `output` with the length of an input has no initialiser, and is no `input`";
  }
  if (base.output && !type.isComplete() && !item.initializer && !hasRows) {
    return "an `output` needs a stated length, or `countof` of an input";
  }
  return {};
}

Variable& declareGlobal(const ast::Spelling& name, const Type& type, Storage storage, bool isStatic,
                        bool hasValue, Context& context) {
  Variable* earlier = findLinked<Variable>(name, isStatic, context);
  if (earlier == nullptr) {
    Variable& variable = context.addVariable(name.text, name.location, type, storage);
    variable.isDefined = false;
    link(name, &variable, isStatic, context);
    return variable;
  }
  const bool isRedefined = hasValue && (earlier->initializer || earlier->storage == Storage::Input);
  if (isRedefined || earlier->storage == Storage::Local || !agree(earlier->type, type)) {
    context.reportRedeclared(
        name, earlier->location,
        isRedefined ? "is already defined" : "was declared with another type or qualifier");
    context.contributeTo(earlier->reach);
    return context.addVariable(name.text, name.location, type, storage);
  }
  earlier->type = merged(earlier->type, type);
  if (storage == Storage::Input) earlier->storage = storage;
  if (hasValue) {
    noteDefinition(earlier->location, name.location, context.reporter);
    earlier->location = name.location;
  }
  return *earlier;
}

Variable& declareVariable(const BaseType& base, const ast::InitDeclarator& item, const Type& type,
                          Context& context) {
  const ast::Spelling& name = item.declarator.name;
  if (context.function == nullptr || base.is("extern")) {
    // Inputs and outputs go by name, so no two sources may have one of the same name.
    Variable& global = declareGlobal(name, type, base.input ? Storage::Input : Storage::Static,
                                     base.is("static") && !base.input && !base.output,
                                     base.input || item.initializer, context);
    global.isOutput |= base.output.has_value();
    return declaredHere(global, type.isValid(), context);
  }
  Variable& variable = context.addVariable(name.text, name.location, type,
                                           base.is("static") ? Storage::Static : Storage::Local);
  variable.isDefined = false;
  context.declare(name, &variable);
  return variable;
}

/// A constant table need not be filled again on each call.
bool canBeStatic(const Variable& local) {
  const Type& type = local.type;
  return type.isArray() && type.qualifiers().isConst && type.secrecy() != Qualifier::Private &&
         local.initializer && isConstant(*local.initializer);
}

void define(Variable& variable, const ast::InitDeclarator& item, Context& context) {
  if (variable.type.variableLength() != nullptr &&
      (item.initializer || variable.storage != Storage::Local)) {
    context.fail(kBadDeclaration, variable.location,
                 "an array of variable length cannot be `static` or have an initialiser");
    variable.type = {};
  } else if (item.initializer) {
    checkInitializer(variable, *item.initializer, context);
    variable.isReadByInitializer = variable.lastUse != 0;
  } else if (variable.storage != Storage::Input && variable.rowsOf == nullptr &&
             !checkComplete(variable.type, item.declarator.name, context)) {
    variable.type = {};
  }
  if (!variable.isDefined) context.reserveCells(variable.type, variable.location);
  variable.isDefined = true;
  if (variable.storage == Storage::Local && canBeStatic(variable)) {
    variable.storage = Storage::Static;
  }
}

/// The input of unstated length in a declarator such as `name[countof(input)]`, or null.
const Variable* rowsAskedFor(const ast::Declarator& declarator, Context& context) {
  const auto* array = declarator.as<ast::ArrayOf>();
  if (array == nullptr || array->length == nullptr ||
      !std::holds_alternative<ast::Call>(array->length->node))
    return nullptr;
  const ExpressionPtr length = checkExpression(*array->length, context);
  const auto* rows = length != nullptr ? length->as<RowCount>() : nullptr;
  return rows != nullptr ? rows->input : nullptr;
}

/// The type of a variable that `--private` names.
Type concealed(const Type& type, const ast::Spelling& name, Context& context) {
  const std::vector<ir::Leaf> leaves =
      type.innermost().isComplete() ? leavesOf(type, "") : std::vector<ir::Leaf>();
  const bool isOpen = std::ranges::count(leaves, Qualifier::Open, &ir::Leaf::qualifier) != 0;
  if (isOpen || type.innermost().isPointer()) {
    context.fail(kBadQualifier, name.location,
                 "`--private` names " + code(name.text) +
                     (isOpen ? ", which is declared `open`"
                             : ", which is a pointer; name what it points to"));
  }
  return type.withQualifiers({type.qualifiers().isConst, Qualifier::Private, name.location, true});
}

bool hasName(const ast::Declarator& declarator, Context& context) {
  if (declarator.name.text.empty()) {
    context.fail(kSyntax, declarator.name.location, "expected a name in this declaration");
  }
  return !declarator.name.text.empty();
}

}  // namespace

std::string labelOf(const ast::Specifiers& specifiers, const ast::Spelling& name, size_t count,
                    const Context& context) {
  if (std::string own = context.reporter.labelAt(name.location); !own.empty()) return own;
  const std::string shared = context.reporter.labelAt(specifiers.location);
  return shared.empty() || count == 1 ? shared : shared + " (" + std::string(name.text) + ")";
}

Block checkDeclaration(const ast::Declaration& declaration, Context& context) {
  declareForwardEnum(declaration, context);
  const BaseType base = resolveSpecifiers(declaration.specifiers, context);
  Block definitions;
  for (const ast::InitDeclarator& item : declaration.declarators) {
    if (!hasName(item.declarator, context)) continue;
    const ast::Spelling& name = item.declarator.name;
    const auto* list = item.declarator.as<ast::FunctionOf>();
    if (item.initializer && (base.is("typedef") || list != nullptr)) {
      context.fail(kBadInitializer, item.initializer->location,
                   "only a variable can have an initialiser");
    }
    if (list != nullptr && !base.is("typedef")) {
      if (isLibraryFunction(name.text, context)) continue;
      declareFunction(name, readSignature(base.type, item.declarator, *list, context), base, false,
                      context);
      continue;
    }
    Lengths lengths;
    const bool isLocal = context.function != nullptr && !base.is("extern") && !base.is("static");
    const Variable* rowsOf = base.output ? rowsAskedFor(item.declarator, context) : nullptr;
    Type type = rowsOf != nullptr ? resolveRowsType(base.type, item.declarator, context)
                                  : resolveObjectType(base.type, item.declarator, context,
                                                      isLocal ? &lengths : nullptr);
    for (Variable* length : lengths) definitions.push_back({name.location, Definition{length}});
    if (type.isFunction() && !base.is("typedef")) {
      declareFunction(name, signatureFrom(type, name, context), base, false, context);
      continue;
    }
    if (!isLocal && !base.is("typedef") && type.isValid() &&
        std::ranges::count(context.options.privateNames, name.text) != 0) {
      type = concealed(type, name, context);
    }
    if ((base.input || base.output) && type.isValid()) {
      const std::string problem =
          inputOrOutputProblem(base, item, type, rowsOf != nullptr, context);
      if (!problem.empty()) {
        context.fail(base.output ? kBadOutput : kBadInput, name.location, problem);
        type = {};
      }
    }
    if (base.is("typedef")) {
      declareTypedef(
          name,
          declaration.layout.alignment != 0 ? type.alignedTo(declaration.layout.alignment) : type,
          context);
      continue;
    }
    Variable& variable = declareVariable(base, item, type, context);
    if (rowsOf != nullptr) variable.rowsOf = rowsOf;
    if (base.input) {
      variable.label =
          labelOf(declaration.specifiers, name, declaration.declarators.size(), context);
    }
    if (!base.is("extern") || base.input || base.output || item.initializer)
      define(variable, item, context);
    if (variable.storage == Storage::Local) {
      definitions.push_back({name.location, Definition{&variable}});
    }
  }
  return definitions;
}

void checkFunctionDefinition(const ast::FunctionDefinition& definition, Context& context) {
  const BaseType base = resolveSpecifiers(definition.specifiers, context);
  const ast::Spelling& name = definition.declarator.name;
  const auto* list = definition.declarator.as<ast::FunctionOf>();
  if (!hasName(definition.declarator, context)) return;
  if (list == nullptr || base.is("typedef")) {
    context.fail(kSyntax, name.location,
                 "expected `=`, `;` or a parameter list after " + code(name.text));
    return;
  }
  Function& function = declareFunction(
      name, readSignature(base.type, definition.declarator, *list, context), base, true, context);
  if (context.function != nullptr) {
    context.fail(kUnsupported, name.location,
                 "a function cannot be defined inside another; is a `}` missing before it?");
    function.isValid = false;
    context.contributeTo(function.reach);
    return;
  }
  function.file = context.file;
  if (!function.result.isVoid() && !checkComplete(function.result, name, context)) {
    function.result = {};
  }
  const auto scope = context.enterScope();
  declareParameters(function, *list, context);
  context.function = &function;
  function.body.emplace();  // Prototypes inside the body must find it defined.
  function.body = checkFunctionBody(definition.body, context);
  function.end = definition.body.end;
  context.function = nullptr;
}

void checkStaticAssertion(const ast::StaticAssertion& assertion, Context& context) {
  if (checkConstant(*assertion.condition, "a static assertion", context) != uint64_t{0}) return;
  context.fail(kStaticAssert, assertion.location,
               "static assertion failed" +
                   (assertion.message.empty() ? "" : ": " + code(assertion.message)));
}

}  // namespace secc::frontend
