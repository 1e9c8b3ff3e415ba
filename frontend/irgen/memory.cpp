#include "frontend/irgen/memory.h"

#include <algorithm>
#include <utility>

#include "frontend/irgen/views.h"
#include "support/ir/intrinsics.h"

namespace secc::frontend {
namespace {

using ir::Intrinsic;

/// Copying a field takes about as much IR as `a.f = b.f` has operands.
constexpr uint64_t kPartsPerCopiedField = 4;

Value* rowsOf(Emitter& out, const Place& array) {
  return array.rows != nullptr ? array.rows : lengthOf(out, array.type);
}

Value* emitElement(Emitter& out, const Pointer& at, const Type& element, const std::string& fault) {
  return out.call(Intrinsic::Element, out.getPtrTy(),
                  {at.base, at.index, at.count, cellsOf(out, element), out.faultSite(fault)});
}

Value* markPrivate(Emitter& out, Value* value, const Type& type, const std::string& name) {
  const Location location = out.location();
  out.at(type.qualifiers().declared);
  llvm::CallInst* marked = out.call(Intrinsic::Private, value->getType(), {value});
  ir::describePurpose(*marked, {ir::Role::Declaration, name});
  out.at(location);
  return marked;
}

/// Promises each leaf that is open in the pointee of `type`, and was not so before.
void markOpenPointee(Emitter& out, const Typed& pointer, const Type& type,
                     const ir::Purpose& purpose) {
  const Type& pointee = type.element();
  if (pointee.secrecy() != Qualifier::Open || pointer.type.element().secrecy() == Qualifier::Open ||
      llvm::isa<llvm::ConstantAggregateZero>(pointer.value) || pointer.type.isView()) {
    return;
  }
  const std::vector<ir::Leaf> before = leavesOf(pointer.type.element(), "");
  const std::vector<ir::Leaf> after = leavesOf(pointee, "");
  out.module().reporter().charge(after.size(), out.location());
  Value* base = out.CreateExtractValue(pointer.value, ir::kBase);
  for (size_t at = 0; at < std::min(before.size(), after.size()); ++at) {
    if (after[at].qualifier != Qualifier::Open || before[at].qualifier == Qualifier::Open) continue;
    ir::describePurpose(
        *out.call(Intrinsic::OpenPointee, nullptr, {base, out.getInt64(after[at].offset)}),
        purpose);
  }
}

void visitLeaves(Emitter& out, const std::vector<Place>& objects,
                 llvm::function_ref<void(const std::vector<Place>&)> visit) {
  const Place& first = objects.front();
  const auto descend = [&](const auto& step) {
    std::vector<Place> parts;
    parts.reserve(objects.size());
    for (const Place& object : objects) parts.push_back(step(object));
    visitLeaves(out, parts, visit);
  };
  if (first.type.isArray()) {
    out.repeat(rowsOf(out, first), first.name, [&](Value* index) {
      descend([&](const Place& array) { return elementOf(out, array, index); });
    });
  } else if (first.type.isUnion()) {
    descend([&](const Place& object) {
      return fieldOf(out, object, object.type.definition().storage);
    });
  } else if (first.type.isStruct()) {
    for (const Field& field : first.type.definition().fields) {
      descend([&](const Place& object) { return fieldOf(out, object, field); });
    }
  } else {
    out.module().reporter().charge(kPartsPerCopiedField, out.location());
    visit(objects);
  }
}

}  // namespace

Value* lengthOf(Emitter& out, const Type& array) {
  if (array.variableLength() == nullptr) return out.getInt64(array.length());
  return load(out, out.placeOf(*array.variableLength())).value;
}

Value* cellsOf(Emitter& out, const Type& type) {
  if (type.variableLength() == nullptr) return out.getInt64(type.cells());
  Value* length = lengthOf(out, type);
  if (type.element().cells() == 1) return length;
  return out.CreateMul(length, cellsOf(out, type.element()));
}

Value* rowLength(Emitter& out, const Type& type) {
  if (!type.isArray()) return out.getInt64(1);
  Value* length = lengthOf(out, type);
  if (!type.element().isArray()) return length;
  return out.CreateMul(length, rowLength(out, type.element()));
}

Value* openSize(Emitter& out, Value* size, const std::string& use) {
  if (llvm::isa<llvm::Constant>(size)) return size;
  llvm::CallInst* promised = out.call(Intrinsic::Open, size->getType(), {size});
  ir::describePurpose(*promised, {ir::Role::Size, use});
  return promised;
}

Pointer unpack(Emitter& out, Value* pointer) {
  return {out.CreateExtractValue(pointer, ir::kBase), out.CreateExtractValue(pointer, ir::kIndex),
          out.CreateExtractValue(pointer, ir::kCount)};
}

Pointer unpack(Emitter& out, const Typed& pointer) {
  Pointer parts = unpack(out, pointer.value);
  if (!pointer.type.isView() || pointer.type.isVoidPointer()) return parts;
  parts.count = bytesInObject(out, pointer.value);
  parts.view = pointer;
  if (const uint64_t size = pointer.type.element().bytes(); size > 1) {
    for (Value** part : {&parts.index, &parts.count})
      *part = out.CreateSDiv(*part, out.getInt64(size));
  }
  return parts;
}

Value* pointerTo(Emitter& out, const Place& object, bool isDecay) {
  if (object.view != nullptr) return pointerToView(out, object, isDecay);
  Value* count = out.call(Intrinsic::Extent, out.getInt64Ty(),
                          {object.address, isDecay ? rowsOf(out, object) : out.getInt64(1)});
  Value* null = llvm::Constant::getNullValue(ir::pointerType(out.getContext()));
  // Not through the builder, which would fold a global's address into a constant aggregate.
  Value* based = out.Insert(llvm::InsertValueInst::Create(null, object.address, {ir::kBase}));
  return out.CreateInsertValue(based, count, ir::kCount);
}

Value* movePointer(Emitter& out, const Typed& pointer, Operator op, const Typed& offset) {
  Value* index = out.CreateExtractValue(pointer.value, ir::kIndex);
  Value* step = toIndex(out, offset);
  if (pointer.type.isView()) step = out.CreateNSWMul(step, bytesOf(out, pointer.type.element()));
  return out.CreateInsertValue(
      pointer.value, op == Operator::Add ? out.CreateAdd(index, step) : out.CreateSub(index, step),
      ir::kIndex);
}

Value* flattenPointer(Emitter& out, const Typed& pointer) {
  Value* flat = pointer.value;
  if (pointer.type.isView()) return flat;
  for (const unsigned part : {ir::kIndex, ir::kCount}) {
    Value* rows = out.CreateExtractValue(flat, part);
    flat = out.CreateInsertValue(flat, out.CreateMul(rows, lengthOf(out, pointer.type.element())),
                                 part);
  }
  return flat;
}

Value* addressOf(Emitter& out, const Typed& pointer) {
  if (llvm::isa<llvm::ConstantAggregateZero>(pointer.value)) return out.getInt64(0);
  return out.call(Intrinsic::Address, out.getInt64Ty(),
                  {pointer.value,
                   pointer.type.isView() ? out.getInt64(1) : cellsOf(out, pointer.type.element())});
}

Value* toIndex(Emitter& out, const Typed& index) {
  return out.CreateIntCast(index.value, out.getInt64Ty(), index.type.format().isSigned);
}

Place elementOf(Emitter& out, const Place& array, Value* index) {
  if (array.view != nullptr) return elementOfView(out, array, index);
  const Type& element = array.type.element();
  return {emitElement(out, {array.address, index, rowsOf(out, array)}, element,
                      "index out of range for " + code(array.name)),
          element, array.name, nullptr, array.isInput};
}

Place fieldOf(Emitter& out, const Place& object, const Field& field) {
  Place part{nullptr, field.type.within(object.type.qualifiers()), fieldPath(object.name, field)};
  if (field.width != 0) part.bitField = &field;
  if (object.view != nullptr) {
    part.view = fieldOfView(object, field);
  } else if (const Field& storage = object.type.definition().storage;
             object.type.isUnion() && &field != &storage) {
    part.view = viewOf(fieldOf(out, object, storage), part.type).view;
  } else {
    part.address =
        out.call(Intrinsic::Field, out.getPtrTy(), {object.address, out.getInt64(field.offset)});
  }
  return part;
}

Place pointeeOf(Emitter& out, const Pointer& pointer, Value* index, const Type& type,
                std::string name) {
  if (pointer.view) return viewAt(out, *pointer.view, index, type, std::move(name));
  Value* position = index == out.getInt64(0) ? pointer.index : out.CreateAdd(pointer.index, index);
  return {emitElement(out, {pointer.base, position, pointer.count}, type,
                      "access out of range, or through a null pointer"),
          type, std::move(name)};
}

Value* qualify(Emitter& out, const Typed& value, const Type& type, const ir::Purpose& purpose) {
  if (type.isPointer()) markOpenPointee(out, value, type, purpose);
  if (type.isPointer() || type.secrecy() == Qualifier::Inferred) return value.value;
  if (type.secrecy() == Qualifier::Private) {
    return markPrivate(out, value.value, type, purpose.subject);
  }
  llvm::CallInst* promised = out.call(Intrinsic::Open, value.value->getType(), {value.value});
  ir::describePurpose(*promised, purpose);
  return promised;
}

Value* narrowed(Emitter& out, Value* value, const Field& bitField) {
  const unsigned spare = value->getType()->getIntegerBitWidth() - bitField.width;
  if (spare == 0) return value;
  if (bitField.type.format().isSigned) return out.CreateAShr(out.CreateShl(value, spare), spare);
  return out.CreateAnd(value, (uint64_t{1} << bitField.width) - 1);
}

Typed load(Emitter& out, const Place& place) {
  const Type& type = place.type;
  if (place.view != nullptr && type.isStruct()) {
    const Place copy = makeTemporary(out, type.unqualified(), place.name);
    forEachLeaf(out, copy, place,
                [&](const Place& to, const Place& from) { store(out, to, load(out, from)); });
    return {copy.address, type};
  }
  if (place.view != nullptr) {
    const Typed value{loadThroughView(out, place), type};
    return {qualify(out, value, type, {ir::Role::Assignment, place.name}), type};
  }
  if (type.isStruct()) return {place.address, type};
  llvm::LoadInst* value = out.CreateLoad(out.typeOf(type), place.address);
  if (type.isNumber() && type.secrecy() == Qualifier::Open) {
    ir::describePurpose(*value, {ir::Role::Declaration, place.name});
  }
  const bool isMarked = type.isNumber() && type.secrecy() == Qualifier::Private && !place.isInput;
  return {isMarked ? markPrivate(out, value, type, place.name) : value, type};
}

Typed store(Emitter& out, const Place& place, const Typed& value, ir::Role role) {
  if (place.type.isStruct()) {
    forEachLeaf(out, place, {value.value, value.type, place.name},
                [&](const Place& to, const Place& from) { store(out, to, load(out, from), role); });
    return {place.view != nullptr ? value.value : place.address, place.type};
  }
  Typed fitted = value;
  if (place.bitField != nullptr) fitted.value = narrowed(out, value.value, *place.bitField);
  Value* stored = qualify(out, fitted, place.type, {role, place.name});
  if (place.view != nullptr) {
    storeThroughView(out, place, stored);
  } else {
    out.CreateStore(stored, place.address);
  }
  return {stored, place.type};
}

void clear(Emitter& out, const Place& local) {
  if (local.view != nullptr) return clear(out, storageOf(local));
  if (local.type.isScalar()) {
    out.CreateStore(out.zeroOf(local.type), local.address);
  } else {
    out.call(Intrinsic::Clear, nullptr, {local.address, out.getInt64(local.type.cells())});
  }
}

Place makeTemporary(Emitter& out, const Type& type, const std::string& name) {
  Place place{out.allocate(type, name), type, name};
  clear(out, place);
  return place;
}

void forEachLeaf(Emitter& out, const Place& object, const Place& other,
                 llvm::function_ref<void(const Place&, const Place&)> visit) {
  visitLeaves(out, {object, other},
              [&](const std::vector<Place>& leaves) { visit(leaves[0], leaves[1]); });
}

void forEachLeaf(Emitter& out, const Place& object, llvm::function_ref<void(const Place&)> visit) {
  visitLeaves(out, {object}, [&](const std::vector<Place>& leaves) { visit(leaves[0]); });
}

}  // namespace secc::frontend
