#include "frontend/irgen/views.h"

#include <algorithm>

#include "frontend/source_limits.h"

namespace secc::frontend {

/// A place, as a `root` somewhere in an array of another type, and a way into that.
struct View {
  /// To a field, or else to an element.
  struct Step {
    const Field* field;
    Value* index;
    uint64_t stride;
  };

  std::optional<Place> storage;  ///< The array, if it is known.
  Typed pointer;                 ///< Otherwise, what leads into it.
  Type root;
  Offset offset{};  ///< Of the root, from the start of the storage or from the pointer.
  std::vector<Step> path{};
  bool entersWord = false;  ///< As the copy of a union with pointers does.
};

namespace {

constexpr const char* kAccess = "(view)";
/// More than the bytes of any scalar and the padding after it.
constexpr uint64_t kPositionsPerCell = 2 * kMaxAlignment;

Offset alongPath(Offset offset, const View& view) {
  for (const auto& [field, index, stride] : view.path) {
    if (field != nullptr) offset.constant += static_cast<int64_t>(field->byteOffset);
    if (field == nullptr) offset = offset.plus(index, stride);
  }
  return offset;
}

/// The two ways in which an access may go.
struct Access {
  llvm::function_ref<void(const Place&)> asItself;
  llvm::function_ref<void(const Place& array, const Offset&)> asBytes;
};

/// Where the root is the type that the object has, its fields are reached as ever. So they are
/// still judged one by one.
void accessArray(Emitter& out, const View& view, const Place& array, const Offset& offset,
                 const Access& access) {
  if (view.root.isNumber() &&
      (!view.root.isReal() || !array.type.element().isStoredLike(view.root)))
    return access.asBytes(array, offset);
  if (!array.type.element().isStoredLike(view.root)) {
    if (!view.entersWord) return access.asBytes(array, alongPath(offset, view));
    return out.faultIf(out.getTrue(),
                       "a union with pointers cannot be copied as a part of another type");
  }
  const auto [index, rest] = offset.divide(out, view.root.bytes());
  out.faultIf(out.CreateIsNotNull(rest.total(out)),
              "this pointer leads into the middle of " + view.root.shown());
  Place place = elementOf(out, array, index);
  for (const auto& [field, subscript, stride] : view.path)
    place = field != nullptr ? fieldOf(out, place, *field) : elementOf(out, place, subscript);
  access.asItself(place);
}

/// `bytes` is the size of the object, or 0 if it has no such elements.
void accessObject(Emitter& out, const Place& place, const Type& element, Value* bytes,
                  const Access& access) {
  const View& view = *place.view;
  const auto countOf = [&](Value* size, const Type& item) {
    return item.bytes() == 1 ? size : out.CreateUDiv(size, out.getInt64(item.bytes()));
  };
  Offset offset = view.offset;
  offset.start = out.CreateExtractValue(view.pointer.value, ir::kIndex);
  Place array{baseAs(out, view.pointer.value, element), Type::arrayOf(element, 0), place.name};
  if (!element.isHeaded()) {
    array.rows = countOf(bytes, element);
    return accessArray(out, view, array, offset, access);
  }
  array.rows = out.CreateZExt(out.CreateIsNotNull(bytes), out.getInt64Ty());
  const Field& header = element.definition().fields.front();
  const Field& tail = element.definition().fields.back();
  const bool isHeader = header.type.isStoredLike(view.root);
  Place part = fieldOf(out, elementOf(out, array, out.getInt64(0)), isHeader ? header : tail);
  if (isHeader) {
    part.type = Type::arrayOf(header.type, 1);
  } else {
    Value* start = out.getInt64(tail.byteOffset);
    Value* rest = out.CreateSelect(out.CreateICmpULT(bytes, start), out.getInt64(0),
                                   out.CreateSub(bytes, start));
    part.rows = countOf(rest, tail.type.element());
    offset.start = out.CreateNSWSub(offset.start, start);
  }
  accessArray(out, view, part, offset, access);
}

/// Emits an arm for each type that the object may have.
void resolve(Emitter& out, const Place& place, const Access& access) {
  const View& view = *place.view;
  if (view.storage) return accessArray(out, view, *view.storage, view.offset, access);
  std::vector<Type> elements = view.pointer.type.targets()->elements;
  std::erase_if(elements, [](const Type& element) { return !element.isComplete(); });
  Value* pointer = view.pointer.value;
  if (elements.empty() || llvm::isa<llvm::Constant>(pointer))
    return out.faultIf(out.getTrue(), "access out of range, or through a null pointer");
  Value* bytes = bytesInObject(out, pointer);
  BasicBlock* end = out.newBlock("view.end");
  for (const Type& element : llvm::drop_end(elements)) {
    out.when(leadsTo(out, pointer, element), kAccess, [&] {
      accessObject(out, place, element, bytes, access);
      out.jump(end);
    });
  }
  const Type& last = elements.back();
  accessObject(out, place, last,
               out.CreateSelect(leadsTo(out, pointer, last), bytes, out.getInt64(0)), access);
  out.start(end);
}

Value* loadFromBytes(Emitter& out, const Place& place, const Place& array, const Offset& offset) {
  const Type& type = place.type;
  llvm::Type* own = out.typeOf(type);
  if (type.isPointer())
    return emitPointerCast(out, {readPointer(out, array, offset), Type::voidPointer()},
                           out.module().inMemory(type));
  if (!checkHasBytes(out, type)) return llvm::Constant::getNullValue(own);
  const Field* field = place.bitField;
  Value* bits = readBytes(out, array, offset, field != nullptr ? field->bytes() : type.bytes());
  if (field == nullptr)
    return type.isBool() ? out.CreateIsNotNull(bits) : out.CreateBitCast(bits, own);
  return narrowed(out, out.CreateZExtOrTrunc(out.CreateLShr(bits, field->firstBit), own), *field);
}

void storeInBytes(Emitter& out, const Place& place, const Place& array, const Offset& offset,
                  Value* value) {
  const Type& type = place.type;
  if (type.isPointer())
    return writePointer(
        out, array, offset,
        emitPointerCast(out, {value, out.module().inMemory(type)}, Type::voidPointer()));
  if (!checkHasBytes(out, type)) return;
  const Field* field = place.bitField;
  if (field == nullptr)
    return writeBytes(out, array, offset, type.bytes(),
                      out.CreateZExtOrBitCast(value, out.getIntNTy(8 * type.bytes())));
  Value* old = readBytes(out, array, offset, field->bytes());
  const llvm::APInt mask = llvm::APInt::getBitsSet(old->getType()->getIntegerBitWidth(),
                                                   field->firstBit, field->firstBit + field->width);
  Value* bits = out.CreateShl(out.CreateZExtOrTrunc(value, old->getType()), field->firstBit);
  writeBytes(out, array, offset, field->bytes(),
             out.CreateNUWAdd(out.CreateAnd(old, ~mask), out.CreateAnd(bits, mask)));
}

Value* movedByBytes(Emitter& out, Value* pointer, const Offset& offset) {
  return movePointer(out, {pointer, Type::voidPointer()}, Operator::Add,
                     {offset.total(out), Type::longType()});
}

Value* erasedPointerTo(Emitter& out, const Place& place, bool isDecay) {
  Value* pointer = pointerTo(out, place, isDecay);
  if (place.view != nullptr) return pointer;
  return emitPointerCast(out,
                         {pointer, Type::pointerTo(isDecay ? place.type.element() : place.type)},
                         Type::voidPointer());
}

/// Where byte `offset` of a `type` lies: its cell, and its place there, as one number.
Value* positionIn(Emitter& out, const Type& type, Value* offset) {
  const auto after = [&](Value* cells, const Type& part, Value* rest) {
    return out.CreateNSWAdd(out.CreateNSWMul(cells, out.getInt64(kPositionsPerCell)),
                            positionIn(out, part, rest));
  };
  out.module().reporter().charge(1, out.location());
  if (type.isUnion()) return positionIn(out, type.definition().storage.type, offset);
  if (type.isArray()) {
    const Type& element = type.element();
    if (element.isHeaded()) return positionIn(out, element, offset);
    Value* size = out.getInt64(element.bytes());
    Value* index = element.bytes() == 1 ? offset : out.CreateSDiv(offset, size);
    return after(out.CreateNSWMul(index, out.getInt64(element.cells())), element,
                 out.CreateNSWSub(offset, out.CreateNSWMul(index, size)));
  }
  if (!type.isStruct()) return offset;
  Value* position = nullptr;
  for (const Field& field : type.definition().fields) {
    if (position != nullptr && (field.firstBit != 0 || type.isStoredLike(wordType()))) continue;
    Value* rest = out.CreateNSWSub(offset, out.getInt64(field.byteOffset));
    Value* within = after(out.getInt64(field.offset), field.type, rest);
    position =
        position != nullptr ? out.CreateSelect(out.CreateIsNeg(rest), position, within) : within;
  }
  return position;
}

/// The address of the array that a pointer leads into.
Value* startOf(Emitter& out, const Typed& pointer) {
  return out.call(ir::Intrinsic::Address, out.getInt64Ty(), {pointer.value, out.getInt64(0)});
}

/// A number that orders pointers to different fields of one object.
Value* positionOf(Emitter& out, const Typed& pointer) {
  Value* offset = unpack(out, pointer.value).index;
  const Place position = makeTemporary(out, Type::longType(), "position");
  for (const Type& element : pointer.type.targets()->elements) {
    if (!element.isComplete()) continue;
    out.when(leadsTo(out, pointer.value, element), kAccess,
             [&] { store(out, position, positionIn(out, Type::arrayOf(element, 0), offset)); });
  }
  Value* start = startOf(out, pointer);
  Value* sum = out.CreateNSWAdd(out.CreateNSWMul(start, out.getInt64(kPositionsPerCell)),
                                load(out, position).value);
  return out.CreateSelect(out.CreateIsNull(start), start, sum);
}

Value* leadIntoOneArray(Emitter& out, const Typed& left, const Typed& right) {
  const auto kindOf = [&](const Typed& pointer) {
    Value* count = out.CreateExtractValue(pointer.value, ir::kCount);
    return out.CreateSub(count, bytesInObject(out, pointer.value));
  };
  Value* start = startOf(out, left);
  Value* isSame = out.CreateICmpEQ(start, startOf(out, right));
  Value* kind = kindOf(left);
  return out.CreateAnd(isSame, out.CreateICmpEQ(kind, kindOf(right)));
}

}  // namespace

Value* bytesOf(Emitter& out, const Type& type) {
  return out.CreateMul(rowLength(out, type), out.getInt64(type.innermost().bytes()));
}

Place viewAt(Emitter& out, const Typed& pointer, Value* index, const Type& type, std::string name) {
  const View start{std::nullopt, pointer, type.innermost().unqualified()};
  const Place array{.type = Type::arrayOf(type, 0),
                    .name = std::move(name),
                    .view = std::make_shared<const View>(start)};
  return elementOfView(out, array, index);
}

Place viewOf(const Place& storage, const Type& type) {
  const View view{storage, {}, type.innermost().unqualified()};
  return {.type = type, .name = storage.name, .view = std::make_shared<const View>(view)};
}

Place storageOf(const Place& place) {
  return place.view != nullptr ? place.view->storage.value() : place;
}

Place elementOfView(Emitter& out, const Place& array, Value* index) {
  const Type& element = array.type.element();
  View view = *array.view;
  if (!view.path.empty()) {
    view.path.push_back({nullptr, index, element.bytes()});
  } else if (element.variableLength() != nullptr) {
    view.offset =
        view.offset.plus(out.CreateNSWMul(index, rowLength(out, element)), view.root.bytes());
  } else {
    view.offset = view.offset.plus(index, element.bytes());
  }
  return {
      .type = element, .name = array.name, .view = std::make_shared<const View>(std::move(view))};
}

std::shared_ptr<const View> fieldOfView(const Place& object, const Field& field) {
  View view = *object.view;
  view.path.push_back({&field, nullptr, 0});
  view.entersWord |= object.type.isStoredLike(wordType());
  return std::make_shared<const View>(std::move(view));
}

Value* loadThroughView(Emitter& out, const Place& place) {
  const Place result = makeTemporary(out, place.type.unqualified(), place.name);
  const auto asItself = [&](const Place& own) {
    out.CreateStore(load(out, own).value, result.address);
  };
  const auto asBytes = [&](const Place& array, const Offset& offset) {
    out.CreateStore(loadFromBytes(out, place, array, offset), result.address);
  };
  resolve(out, place, {asItself, asBytes});
  return load(out, result).value;
}

void storeThroughView(Emitter& out, const Place& place, Value* value) {
  const auto asItself = [&](const Place& own) { store(out, own, value); };
  const auto asBytes = [&](const Place& array, const Offset& offset) {
    storeInBytes(out, place, array, offset, value);
  };
  resolve(out, place, {asItself, asBytes});
}

Value* pointerToView(Emitter& out, const Place& place, bool isDecay) {
  const View& view = *place.view;
  const auto moved = [&] {
    Value* start = view.storage ? erasedPointerTo(out, *view.storage, true) : view.pointer.value;
    return movedByBytes(out, start, alongPath(view.offset, view));
  };
  if (view.storage || view.path.empty()) return moved();
  const Place result = makeTemporary(out, Type::voidPointer(), place.name);
  const auto asItself = [&](const Place& own) {
    store(out, result, erasedPointerTo(out, own, isDecay));
  };
  const auto asBytes = [&](const Place& /*array*/, const Offset& /*offset*/) {
    store(out, result, moved());
  };
  resolve(out, place, {asItself, asBytes});
  return load(out, result).value;
}

Value* compareViews(Emitter& out, llvm::CmpInst::Predicate predicate, const Typed& left,
                    const Typed& right) {
  const Place result = makeTemporary(out, Type::boolType(), "order");
  const auto compare = [&](Value* a, Value* b) {
    store(out, result, out.CreateICmp(predicate, a, b));
  };
  BasicBlock* end = out.newBlock("view.end");
  Value* isSimple = out.openOr(leadIntoOneArray(out, left, right), out.getFalse());
  out.when(isSimple, kAccess, [&] {
    Value* first = unpack(out, left.value).index;
    compare(first, unpack(out, right.value).index);
    out.jump(end);
  });
  Value* first = positionOf(out, left);
  compare(first, positionOf(out, right));
  out.start(end);
  return load(out, result).value;
}

Value* subtractViews(Emitter& out, const Typed& left, const Typed& right) {
  out.faultIf(
      out.CreateNot(leadIntoOneArray(out, left, right)),
      "these pointers lead into different arrays or fields; for a field's place use `offsetof`");
  Value* first = unpack(out, left.value).index;
  Value* bytes = out.CreateNSWSub(first, unpack(out, right.value).index);
  Value* size = bytesOf(out, left.type.element());
  out.faultIf(out.CreateIsNull(size), "these pointers lead to empty elements");
  return size == out.getInt64(1) ? bytes : out.CreateSDiv(bytes, size);
}

}  // namespace secc::frontend
