#include "frontend/irgen/pointer_casts.h"

#include <algorithm>

#include "support/ir/type_tags.h"

namespace secc::frontend {
namespace {

constexpr unsigned kCountBits = 40;

/// How many of the innermost elements make one `type`.
llvm::Value* rowLength(Emitter& out, const Type& type) {
  if (!type.isArray()) return out.builder().getInt64(1);
  llvm::Value* length = lengthOf(out, type);
  if (!type.element().isArray()) return length;
  return out.builder().CreateMul(length, rowLength(out, type.element()));
}

llvm::Value* scaled(Emitter& out, llvm::Value* value, llvm::Value* factor) {
  return factor == out.builder().getInt64(1) ? value : out.builder().CreateMul(value, factor);
}

llvm::Value* taggedBase(Emitter& out, llvm::Value* base, ir::TypeTag tag) {
  llvm::CallInst* field =
      out.call(ir::Intrinsic::Field, base->getType(), {base, out.builder().getInt64(0)});
  ir::markTypeTag(*field, tag);
  return field;
}

Pointer eraseType(Emitter& out, const Pointer& pointer, const Type& element) {
  llvm::IRBuilder<>& builder = out.builder();
  const unsigned tag = out.module().tagOf(element);
  return {taggedBase(out, pointer.base, {tag, false}),
          scaled(out, pointer.index, builder.getInt64(std::max<uint64_t>(element.cells(), 1))),
          builder.CreateAdd(pointer.count, builder.getInt64(uint64_t{tag} << kCountBits))};
}

/// The count of a `void *` if it has `tag`, and whether it does.
std::pair<llvm::Value*, llvm::Value*> removeTag(Emitter& out, const Pointer& pointer,
                                                unsigned tag) {
  llvm::IRBuilder<>& builder = out.builder();
  llvm::Value* count =
      builder.CreateSub(pointer.count, builder.getInt64(uint64_t{tag} << kCountBits));
  return {count, builder.CreateICmpULT(count, builder.getInt64(uint64_t{1} << kCountBits))};
}

/// `pointer` has the parts of `erased`.
Pointer restoreType(Emitter& out, const Typed& erased, const Pointer& pointer,
                    const Type& element) {
  llvm::IRBuilder<>& builder = out.builder();
  const unsigned tag = out.module().tagOf(element);
  const auto [count, matches] = removeTag(out, pointer, tag);
  // A pointer that private data made null still has its tag.
  out.when(builder.CreateNot(matches), "(cast)", [&] {
    out.faultIf(builder.CreateIsNotNull(addressOf(out, erased)),
                "this `void *` does not point to " + element.unqualified().shown() +
                    ", and an object cannot be read as another type");
  });
  const uint64_t cells = element.cells();
  // Switched-off code goes on past the fault, so it gets a pointer to no elements.
  return {taggedBase(out, pointer.base, {tag, true}),
          cells > 1 ? builder.CreateSDiv(pointer.index, builder.getInt64(cells)) : pointer.index,
          builder.CreateSelect(matches, count, builder.getInt64(0))};
}

/// The number of the row that starts at `index`, but for `skipped` elements. If rows keep their
/// length, so does that number, which spares a private one the division.
llvm::Value* variableRowAt(Emitter& out, const Typed& source, llvm::Value* index,
                           llvm::Value* length, llvm::Value* skipped) {
  llvm::IRBuilder<>& builder = out.builder();
  const Type& old = source.type.element();
  const Place row = makeTemporary(out, Type::longType(), "row");
  store(out, row, {builder.CreateExtractValue(source.value, ir::kIndex), row.type});
  llvm::Value* differs =
      old.isArray() ? builder.CreateICmpNE(rowLength(out, old), length) : builder.getTrue();
  out.when(differs, "(cast)", [&] {
    llvm::Value* quotient = builder.CreateUDiv(index, length);
    out.faultIf(builder.CreateICmpNE(
                    builder.CreateAdd(builder.CreateMul(quotient, length), skipped), index),
                "a pointer that depends on private data must lead to the start of a row");
    store(out, row, {quotient, row.type});
  });
  return load(out, row).value;
}

/// The rows are laid so that one starts at the pointer, and take in all that fit around it.
/// `source` is the pointer as it was before the cast.
Pointer groupInRows(Emitter& out, const Typed& source, const Pointer& pointer, const Type& row) {
  llvm::IRBuilder<>& builder = out.builder();
  llvm::Value* length = rowLength(out, row);
  // Rows of variable length may be empty.
  length = builder.CreateAdd(length,
                             builder.CreateZExt(builder.CreateIsNull(length), length->getType()));
  llvm::Value* skipped = builder.CreateURem(pointer.index, length);
  // Only the run can tell whether a private offset is a whole number of such rows.
  const bool isVariable = !llvm::isa<llvm::Constant>(length);
  if (isVariable) {
    skipped = out.call(ir::Intrinsic::OpenOr, skipped->getType(), {skipped, builder.getInt64(0)});
  }
  // Through a pointer of its own, which private data cannot have made null.
  llvm::Value* start = builder.CreateInsertValue(
      llvm::Constant::getNullValue(source.value->getType()), pointer.base, ir::kBase);
  llvm::Value* base =
      pointeeOf(out, {builder.CreateExtractValue(start, ir::kBase), skipped, length},
                builder.getInt64(0), row.innermost(), "")
          .address;
  llvm::Value* rows = builder.CreateSDiv(builder.CreateSub(pointer.count, skipped), length);
  return {base,
          isVariable ? variableRowAt(out, source, pointer.index, length, skipped)
                     : builder.CreateUDiv(pointer.index, length),
          out.call(ir::Intrinsic::Extent, builder.getInt64Ty(), {base, rows})};
}

/// Bytes come last, and also take null and what has no size.
void emitArms(Emitter& out, const std::string& name, std::span<const Typed> values,
              const Type& resultType, const TypedOperation& operation) {
  const Place result = resultType.isVoid() ? Place() : makeTemporary(out, resultType, name);
  const auto emitArm = [&](const Type& element) {
    const Type pointer = Type::pointerTo(element.unqualified());
    std::vector<Typed> typed(values.begin(), values.end());
    for (Typed& value : typed) {
      if (value.type.isVoidPointer()) value = {emitPointerCast(out, value, pointer), pointer};
    }
    llvm::Value* answer = operation(out, typed);
    if (!resultType.isVoid()) store(out, result, {answer, resultType});
  };
  const Pointer first = unpack(out, values.front().value);
  llvm::BasicBlock* end = out.newBlock("pointee.end");
  const std::vector<Type> elements = out.module().taggedTypes();
  for (const Type& element : elements) {
    if (!element.isComplete() || element.bytes() == 0 || element.isStoredLike(Type::charType())) {
      continue;
    }
    out.when(removeTag(out, first, out.module().tagOf(element)).second, name, [&] {
      emitArm(element);
      out.jump(end);
    });
  }
  emitArm(Type::charType());
  out.start(end);
  out.builder().CreateRet(resultType.isVoid() ? nullptr : load(out, result).value);
  out.finish();
}

}  // namespace

llvm::Value* emitForPointee(Emitter& out, const std::string& name, std::span<const Typed> values,
                            const Type& result, TypedOperation operation) {
  ModuleEmitter& module = out.module();
  std::vector<llvm::Value*> arguments;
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
        emitArms(body, name, parameters, result, operation);
      });
  return out.builder().CreateCall(function, arguments);
}

llvm::Value* emitPointerCast(Emitter& out, const Typed& pointer, const Type& type) {
  if (llvm::isa<llvm::ConstantAggregateZero>(pointer.value)) return pointer.value;
  const Type& from = pointer.type.element();
  const Type& to = type.element();
  Pointer parts = unpack(out, pointer.value);
  parts.index = scaled(out, parts.index, rowLength(out, from));
  parts.count = scaled(out, parts.count, rowLength(out, from));
  if (from.isVoid()) parts = restoreType(out, pointer, parts, to.innermost());
  if (to.isVoid()) parts = eraseType(out, parts, from.innermost());
  if (rowLength(out, to) != out.builder().getInt64(1)) parts = groupInRows(out, pointer, parts, to);

  llvm::IRBuilder<>& builder = out.builder();
  llvm::Value* result = builder.CreateInsertValue(pointer.value, parts.base, ir::kBase);
  result = builder.CreateInsertValue(result, parts.index, ir::kIndex);
  return builder.CreateInsertValue(result, parts.count, ir::kCount);
}

}  // namespace secc::frontend
