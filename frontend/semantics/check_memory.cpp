#include "frontend/semantics/call_site.h"

namespace secc::frontend {
namespace {

/// Gives the pointers of `memset` or a relative one type of element, and gives that type. It is the
/// widest of theirs that a constant size is a multiple of, or else a byte.
std::optional<Type> agreeOnElement(CallSite& call, size_t pointers) {
  if (!call.convertArgument(2, Type::sizeType())) return std::nullopt;
  const uint64_t size = constantValue(*call.arguments[2]).value_or(0);
  Type first = call.arguments.front()->type.element();
  Type last = call.arguments[pointers - 1]->type.element();
  if (first.isVoid()) return first;
  const bool areAlike = first.isStoredLike(last);
  Type element = Type::byteType();
  for (const Type* own : {&last, &first}) {
    // A copy of a struct's fields would leave out its padding.
    const bool suits = (areAlike && (own->isPlainData() || call.name != "memcmp")) ||
                       own->holdsPointer() ||
                       (own->isStruct() ? own == &first && call.name != "memcmp" : !own->isBool());
    const bool hasTail = own->isStruct() && own->definition().flexible;
    if (suits && own->bytes() >= element.bytes() && (size % own->bytes() == 0 || hasTail))
      element = *own;
  }
  for (size_t at = 0; at < pointers; ++at)
    call.arguments[at] = castPointer(std::move(call.arguments[at]), Type::pointerTo(element));
  return call.arguments.front()->type.element();
}

}  // namespace

bool checkDestination(CallSite& call, const Type& element) {
  if (!element.qualifiers().isConst) return true;
  call.context.fail(kNotAssignable, call.location,
                    code(call.name) + " cannot write to `const` elements");
  return false;
}

ExpressionPtr checkMemset(CallSite& call) {
  if (!call.hasArguments(3)) return nullptr;
  const std::optional<Type> element =
      call.pointerArgument(0) ? agreeOnElement(call, 1) : std::nullopt;
  if (!element || !checkDestination(call, *element) || !call.convertArgument(1, Type::intType())) {
    return nullptr;
  }
  if (element->holdsPointer() && !isNullConstant(*call.arguments[1])) {
    return call.context.fail(kBadCall, call.location,
                             "`memset` can fill pointers only with the constant 0");
  }
  return call.finishOnElements(Builtin::Memset, Type(call.arguments.front()->type));
}

ExpressionPtr checkMemoryPair(CallSite& call) {
  if (!call.hasArguments(3)) return nullptr;
  std::optional<Type> first = call.pointerArgument(0);
  const std::optional<Type> second = call.pointerArgument(1);
  if (first && second && first->isVoid()) first = call.pointerArgument(0);
  if (!first || !second) return nullptr;
  first = agreeOnElement(call, 2);
  if (!first) return nullptr;
  if (call.name != "memcmp") {
    return checkDestination(call, *first)
               ? call.finishOnElements(call.name == "memcpy" ? Builtin::Memcpy : Builtin::Memmove,
                                       Type(call.arguments.front()->type))
               : nullptr;
  }
  if (first->holdsPointer()) {
    return call.context.fail(kBadCall, call.location, "`memcmp` cannot compare pointers; use `==`");
  }
  return call.finishOnElements(Builtin::Memcmp, Type::intType());
}

ExpressionPtr checkAllocation(CallSite& call) {
  const bool isCalloc = call.name == "calloc";
  if (!call.hasArguments(isCalloc ? 2 : 1) || !call.convertArgument(0, Type::sizeType()) ||
      (isCalloc && !call.convertArgument(1, Type::sizeType()))) {
    return nullptr;
  }
  return call.finish(isCalloc ? Builtin::Calloc : Builtin::Malloc, Type::voidPointer());
}

ExpressionPtr checkRelease(CallSite& call) {
  const bool isFree = call.name == "free";
  const Type untyped = Type::voidPointer();
  if (!call.hasArguments(isFree ? 1 : 2) || !call.convertArgument(0, untyped) ||
      (!isFree && !call.convertArgument(1, Type::sizeType()))) {
    return nullptr;
  }
  call.arguments.front() = withoutErasure(std::move(call.arguments.front()));
  return isFree ? call.finish(Builtin::Free, Type::voidType())
                : call.finish(Builtin::Realloc, untyped);
}

}  // namespace secc::frontend
