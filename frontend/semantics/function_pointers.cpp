#include <algorithm>
#include <unordered_set>
#include <utility>

#include "frontend/semantics/call_site.h"
#include "frontend/semantics/checks.h"

namespace secc::frontend {
namespace {

ExpressionPtr pointerToFunction(const Function& function, Location location) {
  return makeExpression(location, Type::pointerTo(function.type()),
                        AddressOf{makeUse(location, *function.address), false});
}

/// One dispatcher serves pointers whose types differ in their qualifiers, so it promises nothing.
Type withoutPromises(const Type& type) {
  return type.isPointer() ? Type::pointerTo(withoutPromises(type.element())) : type.unqualified();
}

/// Keeps the promises that a pointer's type makes for a parameter or the result.
ExpressionPtr withPromisesOf(const Type& type, ExpressionPtr value) {
  if (!type.isScalar()) return value;
  const Location location = value->location;
  return makeExpression(location, type, QualifierCast{std::move(value)});
}

/// Its first parameter is the pointer.
const Function& dispatcherFor(const Type& function, Location location, Context& context) {
  for (const Function* known : context.dispatchers) {
    if (known->parameters.front()->type.element().isLike(function)) return *known;
  }
  Function& dispatcher = context.unit.functions.emplace_back(
      Function{"(function pointer)", location, withoutPromises(function.result())});
  dispatcher.end = location;
  const auto addParameter = [&](const std::string& name, const Type& type) {
    dispatcher.parameters.push_back(&context.addVariable(name, location, type, Storage::Local));
  };
  addParameter("(function)", Type::pointerTo(function));
  for (const Type& parameter : function.signature().parameters) {
    addParameter("(argument " + std::to_string(dispatcher.parameters.size()) + ")",
                 withoutPromises(parameter));
  }
  context.dispatchers.push_back(&dispatcher);
  return dispatcher;
}

/// Whether a call of one function type can be passed on to the other. They may differ in `void *`.
bool canStandFor(const Type& function, const Type& other) {
  const auto converts = [](const Type& a, const Type& b) {
    return a.isPointer() && b.isPointer()
               ? a.isVoidPointer() || b.isVoidPointer() || a.isStoredLike(b)
               : a.isLike(b);
  };
  return converts(function.result(), other.result()) &&
         std::ranges::equal(function.signature().parameters, other.signature().parameters,
                            converts);
}

/// `if (pointer == target) return target(arguments);`
Statement dispatchTo(const Function& target, const Function& dispatcher, Location location,
                     Context& context) {
  const auto parameter = [&](size_t at) {
    return toValue(makeUse(location, *dispatcher.parameters[at]), context);
  };
  const auto adapted = [](ExpressionPtr value, const Type& type) {
    return type.isPointer() ? castPointer(std::move(value), type) : std::move(value);
  };
  Call call{&target, {}};
  for (size_t at = 0; at < target.parameters.size(); ++at) {
    call.arguments.push_back(adapted(parameter(at + 1), target.parameters[at]->type));
  }
  ExpressionPtr result = adapted(
      makeExpression(location, target.result.unqualified(), std::move(call)), dispatcher.result);
  If choice;
  choice.condition = makeExpression(
      location, Type::boolType(),
      Comparison{Operator::Equal, parameter(0), pointerToFunction(target, location)});
  if (dispatcher.result.isVoid()) choice.then.push_back({location, std::exchange(result, nullptr)});
  choice.then.push_back({location, Return{std::move(result)}});
  return {location, std::move(choice)};
}

}  // namespace

ExpressionPtr addressOfFunction(Function& function, Location location, Context& context) {
  context.need(function.reach, location);
  if (!function.isValid || !function.result.isValid()) return nullptr;
  if (function.address == nullptr) {
    function.address =
        &context.addVariable("&" + function.name, location, Type::charType(), Storage::Static);
    function.address->function = &function;
  }
  context.takenAddresses.push_back({&function, function.type(), context.declaration, location});
  return pointerToFunction(function, location);
}

Function* designatedFunction(const Expression& pointer) {
  const auto* address = pointer.as<AddressOf>();
  const auto* use = address != nullptr ? address->object->as<VariableUse>() : nullptr;
  return use != nullptr ? use->variable->function : nullptr;
}

ExpressionPtr checkIndirectCall(ExpressionPtr pointer, std::vector<ExpressionPtr> arguments,
                                Location location, Context& context) {
  const Type stated = pointer->type.element();
  Signature signature{stated.signature().parameters};
  for (ExpressionPtr& argument : arguments) {
    argument = toValue(std::move(argument), context);
    if (argument == nullptr) return nullptr;
    if (stated.signature().statesParameters) continue;
    const Type& type = argument->type;
    signature.parameters.push_back(type.isInteger() ? promoted(type) : withoutPromises(type));
  }
  const std::string name = nameOf(*pointer);
  CallSite site{name, std::move(arguments), location, context};
  if (!site.hasArguments(signature.parameters.size())) return nullptr;
  const Type& result = stated.result();
  if (result.isStruct() && !checkPointee(result, location, context)) return nullptr;
  context.declaration->callsIndirectly = true;
  Call call{&dispatcherFor(Type::functionType(result, signature), location, context), {}};
  call.arguments.push_back(std::move(pointer));
  for (size_t at = 0; at < site.arguments.size(); ++at) {
    if (!site.convertArgument(at, signature.parameters[at])) return nullptr;
    call.arguments.push_back(
        withPromisesOf(signature.parameters[at], std::move(site.arguments[at])));
  }
  return withPromisesOf(result, makeExpression(location, withoutPromises(result), std::move(call)));
}

void defineDispatchers(Context& context) {
  for (Function* dispatcher : context.dispatchers) {
    const Type& type = dispatcher->parameters.front()->type.element();
    Block& body = dispatcher->body.emplace();
    std::unordered_set<const Function*> targets;
    for (const auto& [function, takenAs, taker, location] : context.takenAddresses) {
      if (taker->isReached && !function->reach->isLeftOut && takenAs.isLike(type) &&
          canStandFor(function->type(), type) && targets.insert(function).second) {
        body.push_back(dispatchTo(*function, *dispatcher, location, context));
      }
    }
    const std::string fault =
        "a call through " + Type::pointerTo(type).shown() + " reaches a function of another type";
    body.push_back({dispatcher->location, makeFault(dispatcher->location, fault)});
  }
}

}  // namespace secc::frontend
