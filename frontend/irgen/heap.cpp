#include <algorithm>
#include <array>

#include "frontend/irgen/library.h"
#include "frontend/irgen/memory.h"
#include "frontend/semantics/allocations.h"
#include "frontend/source_limits.h"

namespace secc::frontend {
namespace {

using ir::Intrinsic;

Type elementFor(Emitter& out, const BuiltinCall& call, const Type& type) {
  if (Type stated = statedElement(call, type); stated.isValid()) return stated;
  const Type& allocated = out.variant().allocated;
  return allocated.isValid() ? allocated.innermost().unqualified() : guessedElement(call);
}

Value* pointerToBlock(Emitter& out, Value* block) {
  Value* null = llvm::Constant::getNullValue(ir::pointerType(out.getContext()));
  return out.CreateInsertValue(null, block, ir::kBase);
}

/// A block with as many elements as fit in `bytes`, or null.
Value* take(Emitter& out, Value* bytes, const Type& stored) {
  const Field* tail = stored.isHeaded() ? &stored.definition().fields.back() : nullptr;
  const Type& element = stored.isHeaded() ? tail->type.element() : stored;
  if (stored.isHeaded()) bytes = out.CreateSub(bytes, out.getInt64(tail->byteOffset));
  if (element.isStoredLike(wordType())) {
    Value* more = out.CreateAdd(bytes, out.getInt64(element.bytes() - 1));
    bytes = out.CreateSelect(out.CreateICmpULT(more, bytes), bytes, more);
  }
  const uint64_t cells = std::max<uint64_t>(element.cells(), 1);
  Value* count = element.bytes() > 1 ? out.CreateUDiv(bytes, out.getInt64(element.bytes())) : bytes;
  const uint64_t most = kMaxObjectCells / std::max<uint64_t>(element.countedCells(), 1);
  Value* fits = out.CreateICmpULE(count, out.getInt64(most));
  Value* wanted = out.CreateMul(count, out.getInt64(cells));
  if (stored.isHeaded()) wanted = out.CreateAdd(wanted, out.getInt64(tail->offset));
  wanted = out.CreateSelect(fits, wanted, out.getInt64(UINT64_MAX));
  Value* ticket = out.call(Intrinsic::Take, out.getInt64Ty(), {wanted, out.getInt32(0)});
  Value* block = out.call(Intrinsic::Block, out.getPtrTy(), {ticket});
  out.module().describe(*block,
                        {"(allocated)", out.variant().call.value_or(out.location()), stored});
  count = out.CreateSelect(out.CreateIsNull(ticket), out.getInt64(0), count);
  return out.CreateInsertValue(out.CreateInsertValue(pointerToBlock(out, block), count, ir::kCount),
                               ticket, ir::kTicket);
}

/// Copies what fits of a block that views read. They take it as `asked` for.
void copyViewed(Emitter& out, const Typed& old, const Typed& block, const Type& asked) {
  const auto hasWords = [&](const Typed& pointer) {
    return std::ranges::all_of(
        asView(out, pointer, asked).type.targets()->elements,
        [](const Type& element) { return element.isStoredLike(wordType()); });
  };
  const Type element = hasWords(old) && hasWords(block) ? wordType() : asked;
  const Typed from = asView(out, old, element);
  const Typed to = asView(out, block, element);
  Value* had = bytesInObject(out, from.value);
  Value* has = bytesInObject(out, to.value);
  const BuiltinCall copy{Builtin::Memcpy, {}, "realloc"};
  emitBuiltin(out, copy, std::array{to, from, Typed{out.least(had, has), Type::sizeType()}});
}

/// Copies what fits of a block into a new one, and frees it.
void moveBlock(Emitter& out, const Typed& old, const Typed& block, const Type& asked) {
  const auto move = [&] {
    if (old.type.isView() || block.type.isView()) {
      copyViewed(out, old, block, asked);
      return emitFree(out, old);
    }
    const Type& element = block.type.element();
    const Pointer from = unpack(
        out, old.type.isStoredLike(block.type) ? old.value : emitPointerCast(out, old, block.type));
    const Pointer to = unpack(out, block.value);
    Value* count = out.least(from.count, to.count);
    out.repeat(count, "realloc", [&](Value* index) {
      const Place source = pointeeOf(out, from, index, element, "(allocated)");
      const Typed value = load(out, source);
      store(out, pointeeOf(out, to, index, element, "(allocated)"), value);
    });
    emitFree(out, old);
  };
  // A pointer that private data made null still has the count of its block.
  out.when(out.CreateIsNotNull(addressOf(out, block)), "realloc",
           [&] { out.when(out.CreateIsNotNull(addressOf(out, old)), "realloc", move); });
}

}  // namespace

Value* cappedProduct(Emitter& out, Value* left, Value* right) {
  Value* limit = out.getInt64(UINT32_MAX);
  const auto capped = [&](Value* size) {
    return out.CreateSelect(out.CreateICmpULT(size, limit), size, limit);
  };
  left = capped(left);
  return out.CreateMul(left, capped(right));
}

Value* emitAllocation(Emitter& out, const BuiltinCall& call, std::span<const Typed> values,
                      const Type& type) {
  Value* bytes = values.back().value;
  if (call.builtin == Builtin::Calloc) bytes = cappedProduct(out, values.front().value, bytes);
  bytes = openSize(out, bytes, "the size of a block of memory");
  const Type element = elementFor(out, call, type);
  const Type stored = storedElement(call, element);
  Typed block{take(out, bytes, stored), Type::pointerTo(stored)};
  if (!stored.isStoredLike(element)) {
    Value* ticket = out.CreateExtractValue(block.value, ir::kTicket);
    if (stored.isStoredLike(wordType()))
      bytes =
          out.CreateAnd(out.CreateAdd(bytes, out.getInt64(stored.bytes() - 1)), -stored.bytes());
    bytes = out.CreateSelect(out.CreateIsNull(ticket), out.getInt64(0), bytes);
    block = {eraseWithSize(out, block.value, stored, bytes),
             Type::pointerTo(element).leadingTo(
                 std::make_shared<const Targets>(Targets{{stored}, true}))};
  }
  if (call.builtin == Builtin::Realloc) moveBlock(out, values.front(), block, element);
  const bool fits = block.type.isStoredLike(type) && block.type.isView() == type.isView();
  return fits ? block.value : emitPointerCast(out, block, type);
}

void emitFree(Emitter& out, const Typed& pointer) {
  if (llvm::isa<llvm::Constant>(pointer.value)) return;
  Value* address = addressOf(out, pointer);
  out.when(out.CreateIsNotNull(address), "free", [&] {
    Value* base = out.CreateExtractValue(pointer.value, ir::kBase);
    Value* ticket = out.CreateExtractValue(pointer.value, ir::kTicket);
    Value* flag = out.call(Intrinsic::FreedFlag, out.getPtrTy(), {ticket, base});
    out.faultIf(out.CreateLoad(out.getInt1Ty(), flag), "this memory was already freed");
    Value* block = out.call(Intrinsic::Block, out.getPtrTy(), {ticket});
    out.faultIf(
        out.CreateICmpNE(address, addressOf(out, {pointerToBlock(out, block), pointer.type})),
        "only what `malloc`, `calloc` or `realloc` gave can be freed");
    // Switched-off code goes on past that fault, and must not set the flag that all others share.
    out.when(out.CreateIsNotNull(ticket), "free", [&] {
      out.CreateStore(out.getTrue(), flag);
      out.call(Intrinsic::Release, nullptr, {ticket});
    });
  });
}

Value* emitLength(Emitter& out, Value* length, Value* cells) {
  length = openSize(out, length, "the length of an array");
  Value* limit = out.getInt64(kMaxObjectCells);
  Value* isWrong = out.CreateICmpUGT(length, limit);
  if (cells != out.getInt64(1)) {
    isWrong = out.CreateOr(isWrong, out.CreateICmpUGT(out.CreateMul(length, cells), limit));
  }
  out.faultIf(isWrong, "the length of this array is negative, or over the limit of " +
                           counted(kMaxObjectCells, "cell"));
  return out.CreateSelect(isWrong, out.getInt64(0), length);
}

void emitVariableArray(Emitter& out, const Variable& array) {
  Value* cells = out.call(Intrinsic::Borrow, out.getPtrTy(),
                          {cellsOf(out, array.type), out.getInt32(0),
                           out.faultSite("no memory is left for " + code(array.name))});
  out.module().describe(*cells, array);
  out.bind(array, cells);
}

}  // namespace secc::frontend
