#include "support/ir/annotations.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/GlobalObject.h>
#include <llvm/IR/Instruction.h>
#include <llvm/IR/Metadata.h>

#include "support/ir/type_tags.h"

namespace secc::ir {
namespace {

constexpr llvm::StringLiteral kVariable = "secc.variable";
constexpr llvm::StringLiteral kDepth = "secc.depth";
constexpr llvm::StringLiteral kPurpose = "secc.purpose";

llvm::Metadata* number(llvm::LLVMContext& context, uint64_t value) {
  return llvm::ConstantAsMetadata::get(
      llvm::ConstantInt::get(llvm::Type::getInt64Ty(context), value));
}

uint64_t numberAt(const llvm::MDNode& node, unsigned index) {
  return llvm::mdconst::extract<llvm::ConstantInt>(node.getOperand(index))->getZExtValue();
}

std::string textAt(const llvm::MDNode& node, unsigned index) {
  return llvm::cast<llvm::MDString>(node.getOperand(index))->getString().str();
}

constexpr llvm::StringLiteral kTypeTag = "secc.tag";

}  // namespace

// The node is: file, line, column, then offset, name, qualifier and concealment for each leaf.
void describeVariable(llvm::Value& object, const Variable& variable) {
  llvm::LLVMContext& context = object.getContext();
  std::vector<llvm::Metadata*> items = {llvm::MDString::get(context, variable.location.file),
                                        number(context, variable.location.line),
                                        number(context, variable.location.column)};
  for (const Leaf& leaf : variable.leaves) {
    items.insert(items.end(),
                 {number(context, leaf.offset), llvm::MDString::get(context, leaf.name),
                  number(context, static_cast<uint64_t>(leaf.qualifier)),
                  number(context, leaf.concealsSigned ? 1 + unsigned{*leaf.concealsSigned} : 0)});
  }
  llvm::MDNode* node = llvm::MDNode::get(context, items);
  if (auto* global = llvm::dyn_cast<llvm::GlobalObject>(&object)) {
    global->setMetadata(kVariable, node);
  } else {
    llvm::cast<llvm::Instruction>(object).setMetadata(kVariable, node);
  }
}

std::optional<Variable> variableOf(const llvm::Value& object) {
  const auto* global = llvm::dyn_cast<llvm::GlobalObject>(&object);
  const llvm::MDNode* node = global != nullptr
                                 ? global->getMetadata(kVariable)
                                 : llvm::cast<llvm::Instruction>(object).getMetadata(kVariable);
  if (node == nullptr) return std::nullopt;
  Variable variable;
  variable.location = {textAt(*node, 0), static_cast<unsigned>(numberAt(*node, 1)),
                       static_cast<unsigned>(numberAt(*node, 2))};
  for (unsigned at = 3; at < node->getNumOperands(); at += 4) {
    variable.leaves.push_back({numberAt(*node, at), textAt(*node, at + 1),
                               static_cast<Qualifier>(numberAt(*node, at + 2))});
    if (const uint64_t concealment = numberAt(*node, at + 3); concealment != 0)
      variable.leaves.back().concealsSigned = concealment == 2;
  }
  return variable;
}

void describeDepth(llvm::Instruction& local, unsigned depth) {
  llvm::LLVMContext& context = local.getContext();
  if (depth > 0) local.setMetadata(kDepth, llvm::MDNode::get(context, number(context, depth)));
}

unsigned depthOf(const llvm::Instruction& local) {
  const llvm::MDNode* node = local.getMetadata(kDepth);
  return node != nullptr ? static_cast<unsigned>(numberAt(*node, 0)) : 0;
}

void describePurpose(llvm::Instruction& instruction, const Purpose& purpose) {
  llvm::LLVMContext& context = instruction.getContext();
  instruction.setMetadata(
      kPurpose, llvm::MDNode::get(context, {number(context, static_cast<uint64_t>(purpose.role)),
                                            llvm::MDString::get(context, purpose.subject)}));
}

std::optional<Purpose> purposeOf(const llvm::Instruction& instruction) {
  const llvm::MDNode* node = instruction.getMetadata(kPurpose);
  if (node == nullptr) return std::nullopt;
  return Purpose{static_cast<Role>(numberAt(*node, 0)), textAt(*node, 1)};
}

void markTypeTag(llvm::Instruction& field, TypeTag tag) {
  llvm::LLVMContext& context = field.getContext();
  const unsigned packed = 2 * tag.number + (tag.isChecked ? 1 : 0);
  field.setMetadata(kTypeTag, llvm::MDNode::get(context, number(context, packed)));
}

std::optional<TypeTag> typeTagOf(const llvm::Instruction& field) {
  const llvm::MDNode* node = field.getMetadata(kTypeTag);
  if (node == nullptr) return std::nullopt;
  const auto packed = static_cast<unsigned>(numberAt(*node, 0));
  return TypeTag{packed / 2, packed % 2 != 0};
}

}  // namespace secc::ir
