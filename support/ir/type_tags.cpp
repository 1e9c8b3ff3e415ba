#include "support/ir/type_tags.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Instruction.h>
#include <llvm/IR/Metadata.h>

namespace secc::ir {
namespace {

constexpr llvm::StringLiteral kTypeTag = "secc.tag";

}  // namespace

void markTypeTag(llvm::Instruction& field, TypeTag tag) {
  llvm::LLVMContext& context = field.getContext();
  llvm::Constant* packed = llvm::ConstantInt::get(llvm::Type::getInt32Ty(context),
                                                  2 * tag.number + (tag.isChecked ? 1 : 0));
  field.setMetadata(kTypeTag, llvm::MDNode::get(context, llvm::ConstantAsMetadata::get(packed)));
}

std::optional<TypeTag> typeTagOf(const llvm::Instruction& field) {
  const llvm::MDNode* node = field.getMetadata(kTypeTag);
  if (node == nullptr) return std::nullopt;
  const unsigned packed =
      llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(0))->getZExtValue();
  return TypeTag{packed / 2, packed % 2 != 0};
}

}  // namespace secc::ir
