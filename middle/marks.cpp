#include "middle/marks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Metadata.h>

#include "support/error.h"

namespace secc::middle {
namespace {

constexpr llvm::StringLiteral kPrivate = "secc.private";
constexpr llvm::StringLiteral kGate = "secc.gate";
constexpr llvm::StringLiteral kOrigins = "secc.origins";
constexpr llvm::StringLiteral kNeedsRange = "secc.needs_range";
constexpr llvm::StringLiteral kLimit = "secc.limit";
constexpr llvm::StringLiteral kRegion = "secc.region";
constexpr llvm::StringLiteral kOpenRegion = "secc.open_region";

llvm::MDNode* numberList(llvm::LLVMContext& context, ArrayRef<unsigned> numbers) {
  SmallVector<llvm::Metadata*> items;
  for (const unsigned number : numbers) {
    items.push_back(
        llvm::ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), number)));
  }
  return llvm::MDNode::get(context, items);
}

unsigned numberIn(const llvm::MDOperand& item) {
  return static_cast<unsigned>(llvm::mdconst::extract<ConstantInt>(item)->getZExtValue());
}

}  // namespace

void markPrivate(Value& value) {
  llvm::LLVMContext& context = value.getContext();
  if (auto* argument = dyn_cast<Argument>(&value)) {
    argument->addAttr(llvm::Attribute::get(context, kPrivate));
  } else {
    cast<Instruction>(value).setMetadata(kPrivate, numberList(context, {}));
  }
}

bool isMarkedPrivate(const Value& value) {
  if (const auto* argument = dyn_cast<Argument>(&value)) {
    return argument->getParent()->getAttributes().hasParamAttr(argument->getArgNo(), kPrivate);
  }
  return cast<Instruction>(value).hasMetadata(kPrivate);
}

void markPrivateResult(Function& function) {
  function.addFnAttr(kPrivate);
}

bool hasPrivateResult(const Function& function) {
  return function.hasFnAttribute(kPrivate);
}

void markGate(Instruction& test) {
  test.setMetadata(kGate, numberList(test.getContext(), {}));
}

bool isGate(const Instruction& test) {
  return test.hasMetadata(kGate);
}

// Origins form a tree, so that a merge takes constant time. A leaf is `{2 number + isUnchecked}`,
// and any other node `{isUnchecked, left, right}`.
void setOrigin(Instruction& operation, std::optional<Origin> origin) {
  if (!origin) return operation.setMetadata(kOrigins, nullptr);
  operation.setMetadata(kOrigins, numberList(operation.getContext(),
                                             2 * origin->number + (origin->isUnchecked ? 1 : 0)));
}

std::vector<Origin> originsOf(const Instruction& operation) {
  std::vector<Origin> origins;
  llvm::SmallSetVector<const llvm::MDNode*, 4> nodes;
  if (const llvm::MDNode* root = operation.getMetadata(kOrigins)) nodes.insert(root);
  for (size_t index = 0; index < nodes.size(); ++index) {
    const ArrayRef<llvm::MDOperand> items = nodes[index]->operands();
    if (items.size() == 1) origins.push_back({numberIn(items[0]) / 2, numberIn(items[0]) % 2 != 0});
    for (const llvm::MDOperand& child : items.drop_front()) nodes.insert(cast<llvm::MDNode>(child));
  }
  return origins;
}

void addOrigins(Instruction& operation, const Instruction& other) {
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

bool isUnchecked(const Instruction& operation) {
  const llvm::MDNode* root = operation.getMetadata(kOrigins);
  return root != nullptr && numberIn(root->getOperand(0)) % 2 != 0;
}

void markNeedsOperandsInRange(Instruction& operation) {
  operation.setMetadata(kNeedsRange, numberList(operation.getContext(), {}));
}

bool needsOperandsInRange(const Instruction& operation) {
  return operation.hasMetadata(kNeedsRange);
}

void setLimit(Instruction& difference, unsigned limit) {
  difference.setMetadata(kLimit, numberList(difference.getContext(), {limit}));
}

std::optional<unsigned> limitOf(const Value& value) {
  const auto* difference = dyn_cast<Instruction>(&value);
  const llvm::MDNode* node = difference != nullptr ? difference->getMetadata(kLimit) : nullptr;
  return node != nullptr ? std::optional(numberIn(node->getOperand(0))) : std::nullopt;
}

void setRegion(Instruction& access, unsigned region) {
  access.setMetadata(kRegion, numberList(access.getContext(), region));
}

unsigned regionOf(const Instruction& access) {
  const llvm::MDNode* node = access.getMetadata(kRegion);
  ensure(node != nullptr, "every load and store is in a region");
  return numberIn(node->getOperand(0));
}

LoadInst* emitLoad(llvm::IRBuilderBase& builder, Type* type, Value* address, unsigned region,
                   bool isPrivate) {
  LoadInst* load = builder.CreateLoad(type, address);
  setRegion(*load, region);
  if (isPrivate) markPrivate(*load);
  return load;
}

void emitStore(llvm::IRBuilderBase& builder, Value* value, Value* address, unsigned region) {
  setRegion(*builder.CreateStore(value, address), region);
}

RegionUse::RegionUse(SmallVector<const BasicBlock*> blocks) {
  DenseSet<const Function*> called;
  for (size_t index = 0, own = blocks.size(); index < blocks.size(); ++index) {
    for (const Instruction& step : *blocks[index]) {
      if (isa<StoreInst>(step)) written.insert(regionOf(step));
      if (isa<LoadInst, StoreInst>(step) && index >= own) touchedByCalls.insert(regionOf(step));
      const Function* callee = ir::calleeOf(step);
      if (callee != nullptr && called.insert(callee).second)
        llvm::append_range(blocks, llvm::make_pointer_range(*callee));
    }
  }
}

void setOpenRegion(Instruction& load, unsigned region) {
  load.setMetadata(kOpenRegion, numberList(load.getContext(), region));
}

std::optional<unsigned> openRegionOf(const Instruction& load) {
  const llvm::MDNode* node = load.getMetadata(kOpenRegion);
  return node != nullptr ? std::optional(numberIn(node->getOperand(0))) : std::nullopt;
}

unsigned countRegions(const Module& module) {
  unsigned count = 0;
  for (const GlobalVariable& global : module.globals()) {
    for (const unsigned region : regionsOf(global)) count = std::max(count, region + 1);
  }
  for (const Instruction& instruction : instructionsIn(module)) {
    if (instruction.hasMetadata(kRegion)) count = std::max(count, regionOf(instruction) + 1);
  }
  return count;
}

void setRegions(GlobalVariable& global, const std::vector<unsigned>& regions) {
  global.setMetadata(kRegion, numberList(global.getContext(), regions));
}

std::vector<unsigned> regionsOf(const GlobalVariable& global) {
  std::vector<unsigned> regions;
  if (const llvm::MDNode* node = global.getMetadata(kRegion)) {
    for (const llvm::MDOperand& item : node->operands()) regions.push_back(numberIn(item));
  }
  return regions;
}

GlobalVariable* newBuffer(Module& module, uint64_t cells, const llvm::Twine& name,
                          const std::vector<unsigned>& regions) {
  auto* type = llvm::ArrayType::get(Type::getInt64Ty(module.getContext()), cells);
  auto* buffer = new GlobalVariable(module, type, false, llvm::GlobalValue::InternalLinkage,
                                    Constant::getNullValue(type), name);
  if (!regions.empty()) setRegions(*buffer, regions);
  return buffer;
}

bool isScratchCell(const Value& address) {
  return isa<GlobalVariable>(address) && address.getName().starts_with(kScratchName);
}

Value* undiverted(Value* address) {
  auto* choice = dyn_cast<SelectInst>(address);
  return choice != nullptr && isScratchCell(*choice->getTrueValue()) ? choice->getFalseValue()
                                                                     : address;
}

}  // namespace secc::middle
