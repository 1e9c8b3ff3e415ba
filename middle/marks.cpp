#include "middle/marks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Metadata.h>
#include <llvm/IR/Module.h>

#include "support/error.h"
#include "support/ir/intrinsics.h"

namespace secc::middle {
namespace {

constexpr llvm::StringLiteral kPrivate = "secc.private";
constexpr llvm::StringLiteral kGate = "secc.gate";
constexpr llvm::StringLiteral kOrigins = "secc.origins";
constexpr llvm::StringLiteral kNeedsRange = "secc.needs_range";
constexpr llvm::StringLiteral kLimit = "secc.limit";
constexpr llvm::StringLiteral kRegion = "secc.region";
constexpr llvm::StringLiteral kOpenRegion = "secc.open_region";

llvm::MDNode* numberList(llvm::LLVMContext& context, llvm::ArrayRef<unsigned> numbers) {
  llvm::SmallVector<llvm::Metadata*> items;
  for (const unsigned number : numbers) {
    items.push_back(llvm::ConstantAsMetadata::get(
        llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), number)));
  }
  return llvm::MDNode::get(context, items);
}

unsigned numberIn(const llvm::MDOperand& item) {
  return static_cast<unsigned>(llvm::mdconst::extract<llvm::ConstantInt>(item)->getZExtValue());
}

}  // namespace

void markPrivate(llvm::Value& value) {
  llvm::LLVMContext& context = value.getContext();
  if (auto* argument = llvm::dyn_cast<llvm::Argument>(&value)) {
    argument->addAttr(llvm::Attribute::get(context, kPrivate));
  } else {
    llvm::cast<llvm::Instruction>(value).setMetadata(kPrivate, numberList(context, {}));
  }
}

bool isMarkedPrivate(const llvm::Value& value) {
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(&value)) {
    return argument->getParent()->getAttributes().hasParamAttr(argument->getArgNo(), kPrivate);
  }
  return llvm::cast<llvm::Instruction>(value).hasMetadata(kPrivate);
}

void markPrivateResult(llvm::Function& function) {
  function.addFnAttr(kPrivate);
}

bool hasPrivateResult(const llvm::Function& function) {
  return function.hasFnAttribute(kPrivate);
}

void markGate(llvm::Instruction& test) {
  test.setMetadata(kGate, numberList(test.getContext(), {}));
}

bool isGate(const llvm::Instruction& test) {
  return test.hasMetadata(kGate);
}

// Origins form a tree, so that a merge takes constant time. A leaf is `{2 number + isUnchecked}`,
// and any other node `{isUnchecked, left, right}`.
void setOrigin(llvm::Instruction& operation, std::optional<Origin> origin) {
  if (!origin) return operation.setMetadata(kOrigins, nullptr);
  operation.setMetadata(kOrigins, numberList(operation.getContext(),
                                             2 * origin->number + (origin->isUnchecked ? 1 : 0)));
}

std::vector<Origin> originsOf(const llvm::Instruction& operation) {
  std::vector<Origin> origins;
  llvm::SmallSetVector<const llvm::MDNode*, 4> nodes;
  if (const llvm::MDNode* root = operation.getMetadata(kOrigins)) nodes.insert(root);
  for (size_t index = 0; index < nodes.size(); ++index) {
    const llvm::ArrayRef<llvm::MDOperand> items = nodes[index]->operands();
    if (items.size() == 1) origins.push_back({numberIn(items[0]) / 2, numberIn(items[0]) % 2 != 0});
    for (const llvm::MDOperand& child : items.drop_front())
      nodes.insert(llvm::cast<llvm::MDNode>(child));
  }
  return origins;
}

void addOrigins(llvm::Instruction& operation, const llvm::Instruction& other) {
  if (needsOperandsInRange(other)) markNeedsOperandsInRange(operation);
  llvm::MDNode* own = operation.getMetadata(kOrigins);
  llvm::MDNode* added = other.getMetadata(kOrigins);
  if (added == nullptr || added == own) return;
  if (own != nullptr) {
    llvm::LLVMContext& context = operation.getContext();
    llvm::Metadata* flag =
        numberList(context, isUnchecked(operation) || isUnchecked(other) ? 1 : 0)->getOperand(0);
    added = llvm::MDNode::get(context, {flag, own, added});
  }
  operation.setMetadata(kOrigins, added);
}

bool isUnchecked(const llvm::Instruction& operation) {
  const llvm::MDNode* root = operation.getMetadata(kOrigins);
  return root != nullptr && numberIn(root->getOperand(0)) % 2 != 0;
}

void markNeedsOperandsInRange(llvm::Instruction& operation) {
  operation.setMetadata(kNeedsRange, numberList(operation.getContext(), {}));
}

bool needsOperandsInRange(const llvm::Instruction& operation) {
  return operation.hasMetadata(kNeedsRange);
}

void setLimit(llvm::Instruction& difference, unsigned limit) {
  difference.setMetadata(kLimit, numberList(difference.getContext(), {limit}));
}

std::optional<unsigned> limitOf(const llvm::Value& value) {
  const auto* difference = llvm::dyn_cast<llvm::Instruction>(&value);
  const llvm::MDNode* node = difference != nullptr ? difference->getMetadata(kLimit) : nullptr;
  return node != nullptr ? std::optional(numberIn(node->getOperand(0))) : std::nullopt;
}

void setRegion(llvm::Instruction& access, unsigned region) {
  access.setMetadata(kRegion, numberList(access.getContext(), region));
}

unsigned regionOf(const llvm::Instruction& access) {
  const llvm::MDNode* node = access.getMetadata(kRegion);
  ensure(node != nullptr, "every load and store is in a region");
  return numberIn(node->getOperand(0));
}

llvm::LoadInst* emitLoad(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* address,
                         unsigned region, bool isPrivate) {
  llvm::LoadInst* load = builder.CreateLoad(type, address);
  setRegion(*load, region);
  if (isPrivate) markPrivate(*load);
  return load;
}

void emitStore(llvm::IRBuilderBase& builder, llvm::Value* value, llvm::Value* address,
               unsigned region) {
  setRegion(*builder.CreateStore(value, address), region);
}

RegionUse::RegionUse(llvm::SmallVector<const llvm::BasicBlock*> blocks) {
  llvm::DenseSet<const llvm::Function*> called;
  for (size_t index = 0, own = blocks.size(); index < blocks.size(); ++index) {
    for (const llvm::Instruction& step : *blocks[index]) {
      if (llvm::isa<llvm::StoreInst>(step)) written.insert(regionOf(step));
      if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(step) && index >= own)
        touchedByCalls.insert(regionOf(step));
      const llvm::Function* callee = ir::calleeOf(step);
      if (callee != nullptr && called.insert(callee).second)
        llvm::append_range(blocks, llvm::make_pointer_range(*callee));
    }
  }
}

void setOpenRegion(llvm::Instruction& load, unsigned region) {
  load.setMetadata(kOpenRegion, numberList(load.getContext(), region));
}

std::optional<unsigned> openRegionOf(const llvm::Instruction& load) {
  const llvm::MDNode* node = load.getMetadata(kOpenRegion);
  return node != nullptr ? std::optional(numberIn(node->getOperand(0))) : std::nullopt;
}

unsigned countRegions(const llvm::Module& module) {
  unsigned count = 0;
  for (const llvm::GlobalVariable& global : module.globals()) {
    for (const unsigned region : regionsOf(global)) count = std::max(count, region + 1);
  }
  for (const llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      if (instruction.hasMetadata(kRegion)) count = std::max(count, regionOf(instruction) + 1);
    }
  }
  return count;
}

void setRegions(llvm::GlobalVariable& global, const std::vector<unsigned>& regions) {
  global.setMetadata(kRegion, numberList(global.getContext(), regions));
}

std::vector<unsigned> regionsOf(const llvm::GlobalVariable& global) {
  std::vector<unsigned> regions;
  if (const llvm::MDNode* node = global.getMetadata(kRegion)) {
    for (const llvm::MDOperand& item : node->operands()) regions.push_back(numberIn(item));
  }
  return regions;
}

llvm::GlobalVariable* newBuffer(llvm::Module& module, uint64_t cells, const llvm::Twine& name,
                                const std::vector<unsigned>& regions) {
  auto* type = llvm::ArrayType::get(llvm::Type::getInt64Ty(module.getContext()), cells);
  auto* buffer = new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::InternalLinkage,
                                          llvm::Constant::getNullValue(type), name);
  if (!regions.empty()) setRegions(*buffer, regions);
  return buffer;
}

bool isScratchCell(const llvm::Value& address) {
  return llvm::isa<llvm::GlobalVariable>(address) && address.getName().starts_with(kScratchName);
}

llvm::Value* undiverted(llvm::Value* address) {
  auto* choice = llvm::dyn_cast<llvm::SelectInst>(address);
  return choice != nullptr && isScratchCell(*choice->getTrueValue()) ? choice->getFalseValue()
                                                                     : address;
}

}  // namespace secc::middle
