#pragma once

#include "middle/secrecy/facts.h"

/// How a value of the source form is split into values of the predicated form.
namespace secc::middle {

/// A value in predicated form: one, or the parts of a C pointer. Those past its end are zero.
using Parts = SmallVector<Value*, 4>;

/// The parts that follow those of `ir::PointerPart`. A pointer is null if its base is, or if
/// `kIsNull` holds. With `kIsStale` it leads to an earlier life of its local than its ticket names.
/// Any number of rows follow; each moves the base by its index times its stride.
inline constexpr unsigned kIsNull = ir::kPointerParts;
inline constexpr unsigned kIsStale = kIsNull + 1;
inline constexpr unsigned kFirstRow = kIsStale + 1;
enum RowPart : unsigned { kRowIndex, kLastRow, kRowStride, kRowParts };
static_assert(kFirstRow + kRowParts == ir::kPointerCells, "memory has room for one row");

struct Part {
  unsigned position = 0;
  Type* type = nullptr;
  bool isPrivate = false;

  Value* in(const Parts& parts) const;
  void set(Parts& parts, Value* value) const;
};

/// The parts that a value needs. Its other parts are always zero.
using Layout = SmallVector<Part, 4>;

/// `position` of a C pointer.
Part pointerPart(llvm::LLVMContext& context, unsigned position);

/// Of a parameter or an instruction; for a `ret`, of what it returns.
Layout layoutOf(const Secrecy& secrecy, const Instance& instance, const Value& value);

/// Of what any of `fields` holds, which has this type.
Layout layoutOf(const Secrecy& secrecy, const FieldSet& fields, Type* type);

/// The cells that a value of this type takes.
unsigned cellsFor(const Type* type);

}  // namespace secc::middle
