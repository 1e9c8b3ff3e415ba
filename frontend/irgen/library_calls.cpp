#include <algorithm>
#include <array>

#include "frontend/irgen/library.h"
#include "frontend/irgen/memory.h"
#include "frontend/irgen/operations.h"
#include "frontend/semantics/pointer_graph.h"
#include "support/image/print_format.h"
#include "support/ir/reals.h"

namespace secc::frontend {
namespace {

using ir::Intrinsic;

Value* promiseOpen(Emitter& out, const Typed& value, const std::string& parameter) {
  return qualify(out, value, value.type.withQualifiers({false, Qualifier::Open, out.location()}),
                 {ir::Role::Argument, parameter});
}

llvm::CallInst* printValue(Emitter& out, Value* value, bool isSigned = true,
                           unsigned mostBits = 64) {
  const unsigned bits = std::min(mostBits, value->getType()->getIntegerBitWidth());
  return out.call(Intrinsic::PrintValue, nullptr,
                  {value, out.getInt1(isSigned), out.getInt32(bits)});
}

/// Sends an open number that says how to read the others.
void printSize(Emitter& out, Value* size) {
  ir::describePurpose(*printValue(out, size), {ir::Role::Size, ""});
}

/// What a pointer points to, from there to the end of its array.
class Elements {
 public:
  Elements(Emitter& out, const Typed& pointer, std::string name)
      : out_(out),
        pointer_(unpack(out, pointer)),
        type_(pointer.type.element()),
        name_(std::move(name)) {}

  Place at(Value* index) const { return pointeeOf(out_, pointer_, index, type_, name_); }

  /// How many lie between the pointer and the end of its array.
  Value* remaining() const { return out_.CreateSub(pointer_.count, pointer_.index); }

  /// An open number that is no less, and the same unless the pointer's index is private.
  Value* reach() const {
    // Switched-off code may have moved the pointer to far before its array.
    Value* all = pointer_.count;
    Value* rest = remaining();
    return out_.openOr(out_.CreateSelect(out_.CreateICmpSGT(rest, all), all, rest), all);
  }

  /// Calls `visit` with the index of each element in the first `size` bytes.
  void forEachIn(Value* size, const std::string& function,
                 llvm::function_ref<void(Value*)> visit) const {
    Value* count = countIn(size);
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(count);
    if (constant != nullptr && !constant->isNegative()) return out_.repeat(count, function, visit);
    // The size may be private, so the end of the array is the loop's open exit.
    checkRoomFor(count, function);
    BasicBlock* end = out_.newBlock("size.end");
    out_.repeat(reach(), function, [&](Value* index) {
      BasicBlock* within = out_.newBlock("size.within");
      out_.branch(out_.CreateICmpULT(index, count), within, end, {ir::Role::Library, function});
      out_.start(within);
      visit(index);
    });
    out_.start(end);
  }

  /// The same, from the last element to the first.
  void forEachBackwardsIn(Value* size, const std::string& function,
                          llvm::function_ref<void(Value*)> visit) const {
    Value* count = countIn(size);
    checkRoomFor(count, function);
    Value* most = reach();
    Value* wanted = out_.openOr(count, most);
    Value* iterations = out_.CreateSelect(out_.CreateICmpULT(wanted, most), wanted, most);
    Value* last = out_.CreateSub(iterations, out_.getInt64(1));
    out_.repeat(iterations, function, [&](Value* iteration) {
      Value* index = out_.CreateSub(last, iteration);
      out_.when(out_.CreateICmpULT(index, count), function, [&] { visit(index); });
    });
  }

 private:
  void checkRoomFor(Value* count, const std::string& function) const {
    out_.faultIf(out_.CreateICmpUGT(count, remaining()),
                 code(function) + " goes past the end of the array");
  }

  Value* countIn(Value* size) const {
    if (type_.bytes() == 1) return size;
    Value* each = out_.getInt64(type_.bytes());
    out_.faultIf(out_.CreateIsNotNull(out_.CreateURem(size, each)),
                 "the size is not a whole number of elements");
    return out_.CreateUDiv(size, each);
  }

  Emitter& out_;
  Pointer pointer_;
  Type type_;
  std::string name_;
};

/// Sends a value for every character that may be printed, since where the string ends may be
/// private. `precision` is null or negative if there is none.
void printString(Emitter& out, const Elements& text, Value* precision) {
  const Place count{out.allocate(Type::longType(), "count"), Type::longType(), "count"};
  store(out, count, text.reach());
  if (precision != nullptr) {
    Value* most = out.CreateSExt(precision, out.getInt64Ty());
    out.when(out.CreateIsNotNeg(most), "printf", [&] {
      out.when(out.CreateICmpSGT(load(out, count).value, most), "printf",
               [&] { store(out, count, most); });
    });
  }
  Value* sent = load(out, count).value;
  Value* remaining = text.remaining();
  printSize(out, sent);
  const Place zeros = makeTemporary(out, Type::intType(), "zeros");
  out.repeat(sent, "printf", [&](Value* index) {
    // After a private index, the array may end before all are sent.
    const Place character = makeTemporary(out, Type::charType(), "character");
    out.when(out.CreateICmpSLT(index, remaining), "printf",
             [&] { store(out, character, load(out, text.at(index))); });
    printValue(out, clearedAfterEnd(out, zeros, load(out, character).value));
  });
}

/// Sends a real that is cut to the digits of its conversion. `star` is what the last `*` gave.
void printReal(Emitter& out, Value* real, const PrintArgument& argument, Value* star) {
  constexpr uint64_t kDefaultDigits = 6;
  // From so many on, the digits show every unit of a real.
  const uint64_t most = argument.letter == 'f' ? 12 : 26;
  printSize(out, out.getInt32(out.module().precision()));
  if (out.module().precision() == 0) {
    printValue(out, emitPrintedFloat(out, real, argument, star), true, kPrintedFloatBits);
    return;
  }
  const auto send = [&](uint64_t digits) {
    if (argument.letter == 'g' && digits != 0) --digits;
    Value* cut = ir::emitReal(out, ir::RealOperation::Cut, real->getType(),
                              {real, out.getInt32(digits), out.getInt1(argument.letter != 'f'),
                               out.faultSite("overflow: a printed real must stay below 2^48")});
    printValue(out, cut, true, out.module().realBits() + 1);  // It may round up to 2^48.
  };
  if (argument.precision != UINT64_MAX)
    return send(std::min(argument.precision.value_or(kDefaultDigits), most));
  Value* limit = out.getInt32(most);
  star = out.CreateSelect(out.CreateICmpSGT(star, limit), limit, star);
  star = out.CreateSelect(out.CreateIsNeg(star), out.getInt32(kDefaultDigits), star);
  for (uint64_t digits = 0; digits <= most; ++digits)
    out.when(out.CreateICmpEQ(star, out.getInt32(digits)), "printf", [&] { send(digits); });
}

/// A draw inside one of our headers stands at the program's call.
Value* emitRandom(Emitter& out, unsigned bits) {
  const Location here = out.location();
  out.at(out.variant().call.value_or(here));
  Value* drawn = out.call(Intrinsic::Random, out.getIntNTy(bits), {});
  out.at(here);
  return out.CreateZExt(drawn, out.getInt64Ty());
}

/// `movesUp` is null for `memcpy`.
void emitCopy(Emitter& out, const Elements& to, const Elements& from, Value* size, Value* movesUp) {
  const auto copy = [&](Value* index) {
    const Typed value = load(out, from.at(index));
    store(out, to.at(index), value);
  };
  if (movesUp == nullptr) return to.forEachIn(size, "memcpy", copy);
  BasicBlock* end = out.newBlock("memmove.end");
  out.when(movesUp, "memmove", [&] {
    to.forEachBackwardsIn(size, "memmove", copy);
    out.jump(end);
  });
  to.forEachIn(size, "memmove", copy);
  out.start(end);
}

/// What an integer or a pointer holds when each of its bytes is `byte`.
Value* filledWith(Emitter& out, Value* byte, const Type& type) {
  llvm::Type* stored = out.typeOf(type);
  if (!type.isInteger() && !type.isFloating()) {
    out.faultIf(out.CreateIsNotNull(byte), std::string("`memset` can fill ") +
                                               (type.isReal() ? "fixed-point reals" : "pointers") +
                                               " only with 0");
    return llvm::Constant::getNullValue(stored);
  }
  if (type.isBool()) return out.CreateIsNotNull(byte);
  if (type.bytes() == 1) return byte;
  return out.CreateMul(out.CreateZExt(byte, stored),
                       out.getInt(llvm::APInt::getSplat(type.format().bits, llvm::APInt(8, 1))));
}

/// `byte`, rotated so that it starts where a bit-field does.
Value* fromFirstBit(Emitter& out, Value* byte, const Field& field) {
  if (field.firstBit != 0)
    byte =
        out.CreateOr(out.CreateLShr(byte, field.firstBit), out.CreateShl(byte, 8 - field.firstBit));
  return field.type.isBool() ? out.CreateAnd(byte, 1) : byte;
}

void emitMemset(Emitter& out, const Elements& to, Value* fill, Value* size) {
  Value* byte = out.CreateTrunc(fill, out.getInt8Ty());
  to.forEachIn(size, "memset", [&](Value* index) {
    forEachLeaf(out, to.at(index), [&](const Place& leaf) {
      Value* first = leaf.bitField != nullptr ? fromFirstBit(out, byte, *leaf.bitField) : byte;
      store(out, leaf, filledWith(out, first, leaf.type));
    });
  });
}

/// Byte `position` of an integer, from the lowest, as an `int`.
Value* byteOf(Emitter& out, const Typed& value, uint64_t position) {
  Value* shifted = position == 0 ? value.value : out.CreateLShr(value.value, 8 * position);
  return out.CreateZExt(out.CreateZExtOrTrunc(shifted, out.getInt8Ty()), out.getInt32Ty());
}

/// Gives the difference of the first bytes that differ or, if `result` is `bool`, whether any do.
Value* emitMemcmp(Emitter& out, const Elements& left, const Elements& right, Value* size,
                  const Type& type) {
  const Place result = makeTemporary(out, type, "memcmp");
  BasicBlock* end = out.newBlock("memcmp.end");
  const auto stopIf = [&](Value* differs, Value* answer) {
    out.when(differs, "memcmp", [&] {
      store(out, result, {answer, type});
      out.jump(end);
    });
  };
  const auto compare = [&](const Place& leftLeaf, const Place& rightLeaf) {
    if (leftLeaf.type.isPointer()) {
      return out.faultIf(out.getTrue(), "`memcmp` cannot compare pointers; use `==`");
    }
    const Typed a = load(out, leftLeaf);
    const Typed b = load(out, rightLeaf);
    if (type.isBool()) return stopIf(out.CreateICmpNE(a.value, b.value), out.getTrue());
    if (a.type.isFixedPoint()) {  // It has no bytes.
      stopIf(out.CreateICmpSLT(a.value, b.value), out.getInt32(-1));
      return stopIf(out.CreateICmpSGT(a.value, b.value), out.getInt32(1));
    }
    for (uint64_t position = 0; position < a.type.bytes(); ++position) {
      Value* leftByte = byteOf(out, a, position);
      Value* difference = out.CreateNSWSub(leftByte, byteOf(out, b, position));
      stopIf(out.CreateIsNotNull(difference), difference);
    }
  };
  left.forEachIn(size, "memcmp", [&](Value* index) {
    const Place first = left.at(index);
    forEachLeaf(out, first, right.at(index), compare);
  });
  out.start(end);
  return load(out, result).value;
}

/// `memset` or one of its relatives, on bare `void *` pointers.
Value* emitUntyped(Emitter& out, const BuiltinCall& call, std::span<const Typed> values) {
  Type result = Type::voidType();
  if (call.builtin == Builtin::Memcmp) result = Type::intType();
  if (call.builtin == Builtin::MemoryDiffers) result = Type::boolType();
  Value* answer = emitForPointee(
      out, call.text, values, result,
      [&call](Emitter& arm, std::span<const Typed> typed) { return emitBuiltin(arm, call, typed); },
      call.mixesTypes);
  return result.isVoid() ? values[0].value : answer;
}

Value* emitOnElements(Emitter& out, const BuiltinCall& call, std::span<const Typed> values) {
  const auto elements = [&](size_t at) {
    return Elements(out, values[at],
                    call.arguments.empty() ? "(allocated)" : nameOf(*call.arguments[at]));
  };
  const Elements first = elements(0);
  Value* size = values[2].value;
  if (call.builtin == Builtin::Memset) {
    emitMemset(out, first, values[1].value, size);
  } else if (call.builtin == Builtin::Memcpy) {
    emitCopy(out, first, elements(1), size, nullptr);
  } else if (call.builtin == Builtin::Memmove) {
    const Elements from = elements(1);
    const Type& element = values[0].type.element();
    const bool hasView = values[0].type.isView() || values[1].type.isView();
    const auto place = [&](size_t at) {
      return hasView ? asView(out, values[at], element) : values[at];
    };
    const Typed to = place(0);
    emitCopy(out, first, from, size, emitComparison(out, Operator::Greater, to, place(1)));
  } else {
    return emitMemcmp(out, first, elements(1), size,
                      call.builtin == Builtin::Memcmp ? Type::intType() : Type::boolType());
  }
  return values[0].value;
}

/// Through a view, the size need not be a whole number of elements. What is left goes by bytes, as
/// does all that lies behind a header.
Value* emitOnMemory(Emitter& out, const BuiltinCall& call, std::span<const Typed> values) {
  const Type& element = values[0].type.element();
  const Field* tail = nullptr;
  bool isForeign = false;
  for (const Typed& value : values) {
    if (!value.type.isView()) continue;
    for (const Type& target : value.type.targets()->elements) {
      isForeign |= element.isNumber() || (!target.isStoredLike(element) && !element.holdsPointer());
      if (isHeadedBy(target, element)) tail = &target.definition().fields.back();
    }
  }
  Value* size = values[2].value;
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(size);
  const bool isWhole =
      constant != nullptr && (tail == nullptr || constant->equalsInt(element.bytes()));
  if (element.bytes() == 1 || (!isForeign && tail == nullptr) || isWhole)
    return emitOnElements(out, call, values);
  std::array parts{values[0], values[1], values[2]};
  Value* done = out.getInt64(0);
  if (call.builtin == Builtin::Memset || call.builtin == Builtin::Memcpy) {
    Value* each = out.getInt64(element.bytes());
    parts[2].value =
        tail != nullptr ? each : out.openOr(out.CreateSub(size, out.CreateURem(size, each)), done);
    emitOnElements(out, call, parts);
    done = tail != nullptr ? out.getInt64(tail->byteOffset) : parts[2].value;
  }
  for (Typed& part : parts) {
    if (!part.type.isPointer()) continue;
    part = asView(out, part, Type::byteType());
    part.value = movePointer(out, part, Operator::Add, {done, Type::longType()});
  }
  parts[2].value = out.CreateSub(size, done);
  Value* answer = emitOnElements(out, call, parts);
  return answer->getType()->isStructTy() ? values[0].value : answer;
}

}  // namespace

void emitPrint(Emitter& out, const Print& print, std::span<const Typed> values) {
  std::vector<PrintSite>& sites = out.module().manifest().prints;
  out.call(Intrinsic::Print, nullptr, {out.getInt32(sites.size())});
  const bool hasFlag = out.module().options().hasPrivateOutput;
  sites.push_back(
      {out.module().reporter().resolve(out.location()), print.format, print.stream, hasFlag});
  // Linearisation clears this with the other values.
  if (hasFlag) printValue(out, out.getInt32(1));
  Value* lastStar = nullptr;
  for (size_t at = 0; at < values.size(); ++at) {
    const PrintArgument& argument = print.arguments[at];
    const Typed& value = values[at];
    if (argument.use == PrintArgument::Use::String) {
      const Elements text(out, value, nameOf(*argument.value));
      Value* precision = nullptr;
      if (argument.precision) {
        const bool isStar = *argument.precision == UINT64_MAX;
        precision = isStar ? lastStar : out.getInt64(*argument.precision);
      } else {
        text.at(out.getInt64(0));  // Faults on a null pointer.
      }
      printString(out, text, precision);
    } else if (argument.use == PrintArgument::Use::Width) {
      lastStar = promiseOpen(out, value, "*");
      printSize(out, lastStar);
    } else if (argument.use == PrintArgument::Use::Value && value.type.isReal()) {
      printReal(out, value.value, argument, lastStar);
    } else if (argument.use == PrintArgument::Use::Value) {
      printValue(out, value.value, value.type.format().isSigned, argument.bits);
    }
  }
}

Value* emitBuiltin(Emitter& out, const BuiltinCall& call, std::span<const Typed> values) {
  const auto elements = [&](size_t at) {
    return Elements(out, values[at], nameOf(*call.arguments[at]));
  };
  if (call.isUntyped && values[0].type.isVoidPointer()) return emitUntyped(out, call, values);
  switch (call.builtin) {
    case Builtin::Exit:
      emitExit(out, values[0].value);
      return nullptr;
    case Builtin::Assert:
      out.faultIf(out.CreateNot(values[0].value), call.text);
      return nullptr;
    case Builtin::Room:
      return elements(0).remaining();
    case Builtin::Reach:
      return elements(0).reach();
    case Builtin::IfOpen:
      return out.openOr(values[0].value, out.getFalse());
    case Builtin::Random:
      return emitRandom(out, llvm::cast<llvm::ConstantInt>(values[0].value)->getZExtValue());
    case Builtin::RealOperation:
    case Builtin::Bits:
    case Builtin::Like:
      break;  // See `emitRealBuiltin`.
    case Builtin::Malloc:
    case Builtin::Calloc:
    case Builtin::Realloc:
      return emitAllocation(out, call, values, Type::voidPointer());
    case Builtin::Free:
      emitFree(out, values[0]);
      return nullptr;
    case Builtin::Length:
      return emitLength(out, values[0].value, values[1].value);
    case Builtin::Memset:
    case Builtin::Memcpy:
    case Builtin::Memmove:
    case Builtin::Memcmp:
    case Builtin::MemoryDiffers:
      return emitOnMemory(out, call, values);
  }
  return nullptr;
}

}  // namespace secc::frontend
