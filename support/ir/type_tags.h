#pragma once

#include <optional>

namespace llvm {
class Instruction;
}

/// A `void *` carries a tag, the number of the type that it points to, and is checked against it
/// when it is cast back. Each of the two casts passes the base through a `Field` of offset 0, with
/// a mark. So the secrecy analysis knows which objects can come out, and never sees a cell accessed
/// with two types.
namespace secc::ir {

struct TypeTag {
  unsigned number;
  bool isChecked;  ///< The cast is from `void *`, and not to it.
};

void markTypeTag(llvm::Instruction& field, TypeTag tag);
std::optional<TypeTag> typeTagOf(const llvm::Instruction& field);

}  // namespace secc::ir
