#include <algorithm>

#include "frontend/irgen/memory.h"
#include "support/ir/type_tags.h"

namespace secc::frontend {
namespace {

constexpr unsigned kCountBits = 40;

Value* scaled(Emitter& out, Value* value, Value* factor) {
  return factor == out.getInt64(1) ? value : out.CreateMul(value, factor);
}

Value* taggedBase(Emitter& out, Value* base, ir::TypeTag tag) {
  llvm::CallInst* field = out.call(ir::Intrinsic::Field, base->getType(), {base, out.getInt64(0)});
  ir::markTypeTag(*field, tag);
  return field;
}

Pointer eraseType(Emitter& out, const Pointer& pointer, const Type& element) {
  const unsigned tag = out.module().tagOf(element);
  Value* stride = out.getInt64(erasedStride(out, element));
  Value* mark = out.getInt64(uint64_t{tag} << kCountBits);
  // A count that starts with a product would tell the middle end of rows of another shape.
  return {taggedBase(out, pointer.base, {tag, false}), scaled(out, pointer.index, stride),
          out.module().hasViews() ? out.CreateAdd(mark, scaled(out, pointer.count, stride))
                                  : out.CreateAdd(pointer.count, mark)};
}

/// The count of a `void *` if it has `tag`, and whether it does.
std::pair<Value*, Value*> removeTag(Emitter& out, const Pointer& pointer, unsigned tag) {
  Value* count = out.CreateSub(pointer.count, out.getInt64(uint64_t{tag} << kCountBits));
  return {count, out.CreateICmpULT(count, out.getInt64(uint64_t{1} << kCountBits))};
}

/// `pointer` has the parts of `erased`.
Pointer restoreType(Emitter& out, const Typed& erased, const Pointer& pointer,
                    const Type& element) {
  const unsigned tag = out.module().tagOf(element);
  auto [count, matches] = removeTag(out, pointer, tag);
  // A pointer that private data made null still has its tag.
  out.when(out.CreateNot(matches), "(cast)", [&] {
    out.faultIf(out.CreateIsNotNull(addressOf(out, erased)),
                "this `void *` does not point to " + element.unqualified().shown());
  });
  const uint64_t stride = erasedStride(out, element);
  if (out.module().hasViews() && stride > 1) count = out.CreateSDiv(count, out.getInt64(stride));
  // Switched-off code goes on past the fault, so it gets a pointer to no elements.
  return {taggedBase(out, pointer.base, {tag, true}),
          stride > 1 ? out.CreateSDiv(pointer.index, out.getInt64(stride)) : pointer.index,
          out.CreateSelect(matches, count, out.getInt64(0))};
}

/// The number of the row that starts at `index`, but for `skipped` elements. If rows keep their
/// length, so does that number, which spares a private one the division.
Value* variableRowAt(Emitter& out, const Typed& source, Value* index, Value* length,
                     Value* skipped) {
  const Type& old = source.type.element();
  const Place row = makeTemporary(out, Type::longType(), "row");
  store(out, row, out.CreateExtractValue(source.value, ir::kIndex));
  Value* differs = old.isArray() ? out.CreateICmpNE(rowLength(out, old), length) : out.getTrue();
  out.when(differs, "(cast)", [&] {
    Value* quotient = out.CreateUDiv(index, length);
    out.faultIf(out.CreateICmpNE(out.CreateAdd(out.CreateMul(quotient, length), skipped), index),
                "a pointer that depends on private data must lead to the start of a row");
    store(out, row, quotient);
  });
  return load(out, row).value;
}

/// The rows are laid so that one starts at the pointer, and take in all that fit around it.
/// `source` is the pointer as it was before the cast.
Pointer groupInRows(Emitter& out, const Typed& source, const Pointer& pointer, const Type& row) {
  Value* length = rowLength(out, row);
  // Rows of variable length may be empty.
  length = out.CreateAdd(length, out.CreateZExt(out.CreateIsNull(length), length->getType()));
  Value* skipped = out.CreateURem(pointer.index, length);
  // Only the run can tell whether a private offset is a whole number of such rows.
  const bool isVariable = !llvm::isa<llvm::Constant>(length);
  if (isVariable) {
    skipped = out.openOr(skipped, out.getInt64(0));
  }
  // Through a pointer of its own, which private data cannot have made null.
  Value* start = out.CreateInsertValue(llvm::Constant::getNullValue(source.value->getType()),
                                       pointer.base, ir::kBase);
  Value* base = pointeeOf(out, {out.CreateExtractValue(start, ir::kBase), skipped, length},
                          out.getInt64(0), row.innermost(), "")
                    .address;
  Value* rows = out.CreateSDiv(out.CreateSub(pointer.count, skipped), length);
  return {base,
          isVariable ? variableRowAt(out, source, pointer.index, length, skipped)
                     : out.CreateUDiv(pointer.index, length),
          out.call(ir::Intrinsic::Extent, out.getInt64Ty(), {base, rows})};
}

Value* withParts(Emitter& out, Value* pointer, const Pointer& parts) {
  Value* result = out.CreateInsertValue(pointer, parts.base, ir::kBase);
  result = out.CreateInsertValue(result, parts.index, ir::kIndex);
  return out.CreateInsertValue(result, parts.count, ir::kCount);
}

/// Whether all the pointers lead to whole `element`s, and the size is a whole number of them.
Value* areWhole(Emitter& out, std::span<const Typed> values, const Type& element) {
  const auto isMultiple = [&](Value* bytes) {
    Value* holds = out.CreateIsNull(out.CreateURem(bytes, out.getInt64(element.bytes())));
    return out.openOr(holds, out.getFalse());
  };
  Value* all = isMultiple(values.back().value);
  for (const Typed& value : values) {
    if (!value.type.isVoidPointer()) continue;
    all = out.CreateAnd(all, leadsTo(out, value.value, element));
    if (value.type.isView()) all = out.CreateAnd(all, isMultiple(unpack(out, value.value).index));
  }
  return all;
}

/// Bytes come last, and also take null and what has no size.
void emitArms(Emitter& out, const std::string& name, std::span<const Typed> values,
              const Type& resultType, const TypedOperation& operation, bool mixesTypes) {
  const Place result = resultType.isVoid() ? Place() : makeTemporary(out, resultType, name);
  const auto emitArm = [&](const Type& element, bool isView) {
    const Type pointer = Type::pointerTo(element.unqualified());
    std::vector<Typed> typed(values.begin(), values.end());
    for (Typed& value : typed) {
      if (!value.type.isVoidPointer()) continue;
      value = isView ? asView(out, value, element)
                     : Typed{emitPointerCast(out, value, pointer), pointer};
    }
    Value* answer = operation(out, typed);
    if (!resultType.isVoid()) store(out, result, {answer, resultType});
  };
  const Pointer first = unpack(out, values.front().value);
  BasicBlock* end = out.newBlock("pointee.end");
  const std::vector<Type> elements = out.module().taggedTypes();
  for (const Type& element : elements) {
    if (!element.isComplete() || element.bytes() == 0 || element.isStoredLike(Type::charType()) ||
        element.isHeaded()) {
      continue;
    }
    out.when(mixesTypes ? areWhole(out, values, element)
                        : removeTag(out, first, out.module().tagOf(element)).second,
             name, [&] {
               emitArm(element, false);
               out.jump(end);
             });
  }
  emitArm(Type::charType(), mixesTypes);
  out.start(end);
  out.CreateRet(resultType.isVoid() ? nullptr : load(out, result).value);
  out.finish();
}

}  // namespace

Value* emitForPointee(Emitter& out, const std::string& name, std::span<const Typed> values,
                      const Type& result, TypedOperation operation, bool mixesTypes) {
  ModuleEmitter& module = out.module();
  std::vector<Value*> arguments;
  std::vector<llvm::Type*> types;
  for (const Typed& value : values) {
    arguments.push_back(value.value);
    types.push_back(value.value->getType());
  }
  const Location location = out.location();
  llvm::Function* function = module.addFunction(
      name, llvm::FunctionType::get(module.typeOf(result), types, false), location);
  function->setLinkage(llvm::Function::InternalLinkage);
  std::vector<Typed> parameters;
  for (llvm::Argument& parameter : function->args()) {
    parameter.setName("(argument " + std::to_string(parameters.size() + 1) + ")");
    parameters.push_back({&parameter, values[parameters.size()].type});
  }
  module.lastBodies().emplace_back(
      [=, &module, caller = out.variant(), operation = std::move(operation)] {
        Emitter body(module, *function, location, caller);
        emitArms(body, name, parameters, result, operation, mixesTypes);
      });
  return out.CreateCall(function, arguments);
}

Value* emitPointerCast(Emitter& out, const Typed& pointer, const Type& type) {
  if (llvm::isa<llvm::ConstantAggregateZero>(pointer.value)) return pointer.value;
  const Type& from = pointer.type.element();
  const Type& to = type.element();
  const bool isErased = from.isVoid() || pointer.type.isView();
  const bool erases = to.isVoid() || type.isView();
  if (isErased && erases) return pointer.value;
  Value* result = pointer.value;
  Pointer parts = unpack(out, result);
  parts.index = scaled(out, parts.index, rowLength(out, from));
  parts.count = scaled(out, parts.count, rowLength(out, from));
  if (from.isArray() && out.module().hasViews()) result = withParts(out, result, parts);
  if (isErased) parts = restoreType(out, pointer, parts, to.innermost());
  if (erases) return withParts(out, result, eraseType(out, parts, from.innermost()));
  if (rowLength(out, to) != out.getInt64(1)) parts = groupInRows(out, pointer, parts, to);
  return withParts(out, result, parts);
}

bool countsBytes(Emitter& out, const Type& pointer) {
  return out.module().hasViews() && (pointer.isVoidPointer() || pointer.isView());
}

uint64_t erasedStride(Emitter& out, const Type& element) {
  return std::max<uint64_t>(out.module().hasViews() ? element.bytes() : element.cells(), 1);
}

Value* eraseWithSize(Emitter& out, Value* pointer, const Type& element, Value* bytes) {
  const unsigned tag = out.module().tagOf(element);
  Value* base = taggedBase(out, unpack(out, pointer).base, {tag, false});
  return withParts(
      out, pointer,
      {base, out.getInt64(0), out.CreateAdd(out.getInt64(uint64_t{tag} << kCountBits), bytes)});
}

Value* bytesInObject(Emitter& out, Value* pointer) {
  return out.CreateAnd(out.CreateExtractValue(pointer, ir::kCount),
                       (uint64_t{1} << kCountBits) - 1);
}

Value* leadsTo(Emitter& out, Value* pointer, const Type& element) {
  const Pointer parts{nullptr, nullptr, out.CreateExtractValue(pointer, ir::kCount)};
  return removeTag(out, parts, out.module().tagOf(element)).second;
}

Value* baseAs(Emitter& out, Value* pointer, const Type& element) {
  Value* base = taggedBase(out, out.CreateExtractValue(pointer, ir::kBase),
                           {out.module().tagOf(element), true});
  // An access finds its pointer's ticket beside the base.
  return out.CreateExtractValue(out.CreateInsertValue(pointer, base, ir::kBase), ir::kBase);
}

Typed asView(Emitter& out, const Typed& pointer, const Type& element) {
  const Type& own = pointer.type.element();
  Targets targets{{own.innermost().unqualified()}, true};
  if (countsBytes(out, pointer.type)) targets.elements = pointer.type.targets()->elements;
  const Type type = Type::pointerTo(element.withQualifiers(own.qualifiers()))
                        .leadingTo(std::make_shared<const Targets>(std::move(targets)));
  return {emitPointerCast(out, pointer, type), type};
}

}  // namespace secc::frontend
