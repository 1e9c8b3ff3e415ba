#include <algorithm>
#include <array>
#include <utility>

#include "frontend/known_names.h"
#include "frontend/semantics/call_site.h"
#include "frontend/semantics/checks.h"
#include "frontend/semantics/constants.h"
#include "frontend/semantics/context.h"
#include "frontend/semantics/conversions.h"
#include "frontend/semantics/resolve_type.h"
#include "support/image/manifest.h"
#include "support/wording.h"

namespace secc::frontend {
namespace {

ExpressionPtr checkCountof(CallSite& call) {
  if (!call.hasArguments(1)) return nullptr;
  const Expression& array = *call.arguments.front();
  if (array.type.isArray()) return lengthOf(array, call.location, call.context);
  return call.context.fail(
      kTypeMismatch, call.location,
      "`countof` needs an array, not " + array.type.shown() +
          (array.type.isPointer() ? "; pass the length beside the pointer" : ""));
}

/// For our headers: 2 for an array of plain `char`, 1 for any other array, and otherwise 0.
ExpressionPtr checkArrayKind(CallSite& call) {
  if (!call.hasArguments(1)) return nullptr;
  const Type& type = call.arguments.front()->type;
  return makeConstant(call.location, Type::intType(),
                      type.isArray() ? 1 + int{type.element().isPlainChar()} : 0);
}

ExpressionPtr checkRandom(CallSite& call) {
  if (!call.hasArguments(1)) return nullptr;
  const std::optional<uint64_t> bits = constantValue(*call.arguments.front());
  if (!bits || !call.arguments.front()->type.isInteger() || *bits < 1 || *bits > 64) {
    return call.context.fail(kBadCall, call.location,
                             "the number of random bits must be a constant from 1 to 64");
  }
  call.arguments.front() = makeConstant(call.location, Type::intType(), *bits);
  return call.finish(Builtin::Random, Type::sizeType());
}

ExpressionPtr checkExit(CallSite& call) {
  if (!call.hasArguments(1) || !call.convertArgument(0, Type::intType())) return nullptr;
  call.context.declaration->callsExit = true;
  return call.finish(Builtin::Exit, Type::voidType());
}

/// What `assert` expands to: the condition, and its text.
ExpressionPtr checkAssert(CallSite& call) {
  if (!call.hasArguments(2)) return nullptr;
  ExpressionPtr& condition = call.arguments.front();
  condition = toCondition(toValue(std::move(condition), call.context), call.context);
  if (condition == nullptr) return nullptr;
  const std::string* text = literalText(*call.arguments.back());
  call.arguments.pop_back();
  return call.finish(Builtin::Assert, Type::voidType(),
                     "assertion " + code(text != nullptr ? *text : "") + " failed");
}

/// For our headers: a fault with this message.
ExpressionPtr checkFault(CallSite& call) {
  if (!call.hasArguments(1)) return nullptr;
  const std::string* text = literalText(*call.arguments.front());
  return makeFault(call.location, text != nullptr ? *text : "");
}

ExpressionPtr checkAbort(CallSite& call) {
  return call.hasArguments(0) ? makeFault(call.location, "`abort` was called") : nullptr;
}

ExpressionPtr checkReach(CallSite& call) {
  if (!call.hasArguments(1) || !call.pointerArgument(0)) return nullptr;
  return call.finish(call.name == "__secc_room" ? Builtin::Room : Builtin::Reach, Type::longType());
}

ExpressionPtr checkIfOpen(CallSite& call) {
  if (!call.hasArguments(1) || !call.convertArgument(0, Type::boolType())) return nullptr;
  return call.finish(Builtin::IfOpen, Type::boolType());
}

ExpressionPtr checkFunctionCall(CallSite& call, Function& callee);

/// The call that `qsort` makes of its last argument, on the elements that `sort` has in hand.
ExpressionPtr checkComparison(CallSite& call, Sort& sort) {
  Context& context = call.context;
  const auto use = [&](const Variable& local) {
    return toValue(makeUse(call.location, local), context);
  };
  ExpressionPtr pointer = toValue(std::move(call.arguments[3]), context);
  if (pointer == nullptr) return nullptr;
  if (!pointer->type.isFunctionPointer()) {
    return context.fail(kTypeMismatch, pointer->location,
                        call.describe(3) + " needs a function, not " + pointer->type.shown());
  }
  CallSite comparison{"the comparison", {}, call.location, context};
  for (const Variable* element : {sort.left, sort.right}) {
    comparison.arguments.push_back(castPointer(use(*element), Type::voidPointer()));
  }
  const auto* cast = pointer->as<QualifierCast>();
  if (Function* function = designatedFunction(cast != nullptr ? *cast->operand : *pointer)) {
    comparison.name = function->name;
    return checkFunctionCall(comparison, *function);
  }
  Variable& kept = context.addVariable("compare", call.location, pointer->type, Storage::Local);
  kept.initializer = {std::move(pointer), {}};
  sort.setUp = makeExpression(call.location, kept.type, LocalLiteral{&kept});
  return checkIndirectCall(use(kept), std::move(comparison.arguments), call.location, context);
}

ExpressionPtr checkQsort(CallSite& call) {
  Context& context = call.context;
  if (!call.hasArguments(4) || !call.convertArgument(0, Type::voidPointer()) ||
      !call.convertArgument(1, Type::sizeType()) || !call.convertArgument(2, Type::sizeType())) {
    return nullptr;
  }
  Sort sort{};
  sort.elements = withoutErasure(std::move(call.arguments[0]));
  Type element = sort.elements->type.element();
  const bool isTyped = !element.isVoid();
  if ((isTyped && !checkPointee(element, sort.elements->location, context)) ||
      !checkDestination(call, element)) {
    return nullptr;
  }
  // The size may group the innermost elements in another way than their type does.
  const Type item = element.innermost();
  if (const auto size = constantValue(*call.arguments[2]);
      isTyped && size && *size != element.bytes()) {
    if (*size == 0 || *size % item.bytes() != 0) {
      return context.fail(kBadCall, call.arguments[2]->location,
                          "`qsort` works on whole elements, so its size must be a multiple of " +
                              std::to_string(item.bytes()) + ", the size of " +
                              item.unqualified().shown());
    }
    element = *size == item.bytes() ? item
                                    : makeArray(item, *size / item.bytes(), call.location, context);
    if (!element.isValid()) return nullptr;
    sort.elements = castPointer(std::move(sort.elements), Type::pointerTo(element));
  }
  sort.count = std::move(call.arguments[1]);
  sort.size = std::move(call.arguments[2]);
  if (isTyped) sort.wantedSize = bytesOf(element, call.location);
  for (const Variable** hand : {&sort.left, &sort.right}) {
    *hand =
        &context.addVariable("(element)", call.location, Type::pointerTo(element), Storage::Local);
  }
  sort.order = convertForAssignment(toValue(checkComparison(call, sort), context), Type::intType(),
                                    "the result of the comparison", context);
  if (sort.order == nullptr) return nullptr;
  return makeExpression(call.location, Type::voidType(), std::move(sort));
}

ExpressionPtr checkOutput(CallSite& call) {
  const bool isFormatted = call.name.ends_with("printf");
  if (!isFormatted && !call.hasArguments(1)) return nullptr;
  for (ExpressionPtr& argument : call.arguments) {
    argument = toValue(std::move(argument), call.context);
    if (argument == nullptr) return nullptr;
  }
  std::string_view format = call.name == "puts" ? "%s\n" : "%c";
  if (call.name == "fputs") format = "%s";
  if (isFormatted) {
    const std::string* text =
        call.arguments.empty() ? nullptr : literalText(*call.arguments.front());
    if (text == nullptr) {
      return call.context.fail(kBadFormat, call.location,
                               "the format of " + code(call.name) +
                                   " must be a string literal; print other text with `%s`");
    }
    format = *text;
    call.arguments.erase(call.arguments.begin());
  }
  ExpressionPtr print = checkPrint(format, std::move(call.arguments), call.location, call.context);
  if (print != nullptr) print->as<Print>()->stream = call.stream;
  return print;
}

/// Output is written when it is decrypted, so there is nothing to flush.
ExpressionPtr checkFlush(CallSite& call) {
  return call.arguments.size() <= 1 || call.hasArguments(1)
             ? makeConstant(call.location, Type::intType(), 0)
             : nullptr;
}

/// Which argument of a built-in function names a stream; `SIZE_MAX` if none does.
size_t streamPositionIn(std::string_view function) {
  if (function == "fprintf" || function == "fflush") return 0;
  if (function == "fputs" || function == "fputc" || function == "putc") return 1;
  return SIZE_MAX;
}

/// Gives false unless `argument` is `stdout` or `stderr`.
bool takeStream(const ast::Expression& argument, CallSite& call) {
  const auto* stream = std::get_if<ast::Identifier>(&argument.node);
  if (stream == nullptr || (stream->name != "stdout" && stream->name != "stderr")) return false;
  if (stream->name == "stderr") call.stream = PrintSite::Stream::Error;
  return true;
}

struct BuiltinFunction {
  std::string_view name;
  ExpressionPtr (*check)(CallSite&);
};

constexpr auto kBuiltinFunctions = std::to_array<BuiltinFunction>({
    {"countof", checkCountof},       {"exit", checkExit},
    {"abort", checkAbort},           {"__secc_array_kind", checkArrayKind},
    {"__secc_assert", checkAssert},  {"__secc_fault", checkFault},
    {"__secc_if_open", checkIfOpen}, {"__secc_random", checkRandom},
    {"__secc_reach", checkReach},    {"__secc_room", checkReach},
    {"memset", checkMemset},         {"memcpy", checkMemoryPair},
    {"memmove", checkMemoryPair},    {"memcmp", checkMemoryPair},
    {"malloc", checkAllocation},     {"__secc_malloc", checkAllocation},
    {"calloc", checkAllocation},     {"realloc", checkRelease},
    {"free", checkRelease},          {"qsort", checkQsort},
    {"printf", checkOutput},         {"puts", checkOutput},
    {"putchar", checkOutput},        {"fprintf", checkOutput},
    {"fputs", checkOutput},          {"fputc", checkOutput},
    {"putc", checkOutput},           {"fflush", checkFlush},
});

ExpressionPtr checkFunctionCall(CallSite& call, Function& callee) {
  if (!callee.isValid) return nullptr;
  if (!callee.statesParameters && !call.arguments.empty()) {
    return call.context.fail(
        kBadCall, call.location,
        "the prototype of " + code(call.name) + " must list the types of its parameters");
  }
  if (!call.hasArguments(callee.parameters.size())) return nullptr;
  callee.statesParameters = true;
  const std::string* literal =
      callee.name == "__secc_strlen" ? literalText(*call.arguments.front()) : nullptr;
  if (literal != nullptr)
    return makeConstant(call.location, callee.result,
                        std::min(literal->find('\0'), literal->size()));
  bool isValid = true;
  for (size_t at = 0; at < call.arguments.size(); ++at) {
    const Variable& parameter = *callee.parameters[at];
    ExpressionPtr& argument = call.arguments[at];
    if (!parameter.regrouping.empty()) {
      argument = toValue(std::move(argument), call.context);
      while (argument != nullptr && argument->type.isPointer() &&
             argument->type.element().isArray()) {
        argument = flatten(std::move(argument));
      }
    }
    isValid &= call.convertArgument(at, parameter.type);
  }
  const Type& result = callee.result;
  if (!isValid || (result.isStruct() && !checkPointee(result, call.location, call.context))) {
    return nullptr;
  }
  Call node{&callee, std::move(call.arguments)};
  if (const auto* entry = call.context.symbols.find(callee.name + std::string(kDiffersSuffix));
      entry != nullptr && callee.name.starts_with(kPreludePrefix)) {
    if (Function* const* differs = std::get_if<Function*>(&entry->meaning)) {
      node.differs = *differs;
      call.context.need(node.differs->reach, call.location);
    }
  }
  return makeExpression(call.location, result.unqualified(), std::move(node));
}

/// For our headers: `constant ? a : b`, of which only the side that is chosen is looked at.
ExpressionPtr checkChoose(const ast::Call& call, Context& context) {
  const std::optional<uint64_t> choice = checkConstant(*call.arguments[0], "a choice", context);
  return choice ? checkExpression(*call.arguments[*choice != 0 ? 1 : 2], context) : nullptr;
}

}  // namespace

bool isBuiltinFunction(std::string_view name) {
  return std::ranges::find(kBuiltinFunctions, name, &BuiltinFunction::name) !=
         kBuiltinFunctions.end();
}

ExpressionPtr checkCall(const ast::Call& call, Location location, Context& context) {
  const auto* identifier = std::get_if<ast::Identifier>(&call.callee->node);
  const std::string_view name = identifier != nullptr ? identifier->name : "";
  if (name == "__secc_choose" && call.arguments.size() == 3) return checkChoose(call, context);
  noteSymbol({name, call.callee->location}, context, location);
  const auto* entry = context.find(name);
  const bool isOfReals = entry == nullptr && isRealBuiltin(name, location, context);
  if (identifier != nullptr && entry == nullptr && !isBuiltinFunction(name) && !isOfReals) {
    return context.reportUndeclaredOnce("function", {name, location});
  }
  Function* const* declared = entry != nullptr ? std::get_if<Function*>(&entry->meaning) : nullptr;
  Function* function = declared != nullptr ? *declared : nullptr;
  ExpressionPtr pointer;
  if (identifier == nullptr || (entry != nullptr && function == nullptr)) {
    pointer = checkValue(*call.callee, context);
    if (pointer == nullptr) return nullptr;
    if (!pointer->type.isFunctionPointer()) {
      return context.fail(kBadCall, location,
                          "this is " + pointer->type.shown() + ", not a function");
    }
  }
  if (function != nullptr) context.need(function->reach, location);
  if (function != nullptr && !function->isValid) return nullptr;

  CallSite site{name, {}, location, context};
  const size_t stream = entry == nullptr ? streamPositionIn(name) : SIZE_MAX;
  const bool hasStream =
      stream < call.arguments.size() && takeStream(*call.arguments[stream], site);
  if (stream != SIZE_MAX && !hasStream && name != "fflush") {
    return context.fail(kUnsupported, location,
                        code(name) + " can write only to `stdout` and `stderr`, by those names");
  }
  for (size_t at = 0; at < call.arguments.size(); ++at) {
    if (!hasStream || at != stream)
      site.arguments.push_back(checkExpression(*call.arguments[at], context));
  }
  if (std::ranges::find(site.arguments, nullptr, &ExpressionPtr::get) != site.arguments.end()) {
    return nullptr;
  }
  if (pointer != nullptr) {
    return checkIndirectCall(std::move(pointer), std::move(site.arguments), location, context);
  }
  if (function != nullptr) return checkFunctionCall(site, *function);
  if (isOfReals) return checkRealBuiltin(site);
  return std::ranges::find(kBuiltinFunctions, name, &BuiltinFunction::name)->check(site);
}

}  // namespace secc::frontend
