#include "middle/linearise/layout.h"

#include <algorithm>

#include "middle/secrecy/pointer_choices.h"

namespace secc::middle {
namespace {

struct PointerNeeds {
  Traits traits = 0;
  unsigned rows = 0;
  bool hasTicket = false;

  void add(const Secrecy& secrecy, const FieldSet& pointees, Traits more) {
    traits |= more;
    rows = std::max(rows, rowsKept(secrecy, pointees, more));
    hasTicket = hasTicket || llvm::any_of(pointees, [&](FieldId id) {
                  return secrecy.fields[id].object->hasTicket();
                });
  }

  Layout layout(llvm::LLVMContext& context) const {
    Layout parts;
    for (unsigned position = 0; position < kFirstRow + rows * kRowParts; ++position) {
      Traits privacy = 0;
      if (position == ir::kIndex) privacy = trait::kPrivateIndex;
      if (position == kIsNull) privacy = trait::kPrivatelyNull;
      if (position == kIsStale) privacy = trait::kPrivatelyStale;
      if (position >= kFirstRow && (position - kFirstRow) % kRowParts == kRowIndex) {
        privacy = trait::kPrivateRows;
      }
      Part part = pointerPart(context, position);
      part.isPrivate = (traits & privacy) != 0;
      if (position == ir::kTicket ? hasTicket : !part.type->isIntegerTy(1) || part.isPrivate) {
        parts.push_back(part);
      }
    }
    return parts;
  }
};

}  // namespace

Value* Part::in(const Parts& parts) const {
  Value* value = position < parts.size() ? parts[position] : nullptr;
  return value != nullptr ? value : Constant::getNullValue(type);
}

void Part::set(Parts& parts, Value* value) const {
  if (parts.size() <= position) parts.resize(position + 1);
  parts[position] = value;
}

Part pointerPart(llvm::LLVMContext& context, unsigned position) {
  if (position < ir::kPointerParts) {
    return {position, ir::pointerType(context)->getElementType(position)};
  }
  return {position, Type::getIntNTy(context, position < kFirstRow ? 1 : 64)};
}

Layout layoutOf(const Secrecy& secrecy, const Instance& instance, const Value& value) {
  const Fact& fact = instance[value];
  Type* type =
      isa<ReturnInst>(value) ? instance.procedure.function.getReturnType() : value.getType();
  if (!type->isStructTy()) return {{0, type, fact.isPrivate}};
  PointerNeeds needs;
  needs.add(secrecy, fact.pointees, fact.traits);
  return needs.layout(type->getContext());
}

Layout layoutOf(const Secrecy& secrecy, const FieldSet& fields, Type* type) {
  if (!type->isStructTy()) {
    const auto isPrivate = [&](FieldId id) { return secrecy.fields[id].isPrivate; };
    return {{0, type, type->isIntegerTy() && llvm::any_of(fields, isPrivate)}};
  }
  PointerNeeds needs;
  for (const FieldId id : fields) {
    needs.add(secrecy, secrecy.fields[id].pointees, secrecy.fields[id].traits);
  }
  needs.rows = std::min(needs.rows, 1U);  // A pointer with more is never stored.
  return needs.layout(type->getContext());
}

unsigned cellsFor(const Type* type) {
  return type->isStructTy() ? ir::kPointerCells : 1;
}

}  // namespace secc::middle
