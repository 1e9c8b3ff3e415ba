#include "middle/linearise/emission.h"

#include "support/error.h"

namespace secc::middle {

using ir::Intrinsic;
using llvm::Value;

llvm::SmallVector<llvm::Type*, 3> typesOfParts(llvm::Type* type) {
  if (!type->isStructTy()) return {type};
  return llvm::SmallVector<llvm::Type*, 3>(type->subtypes());
}

bool isAlways(const Value* value, bool truth) {
  const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value);
  return constant != nullptr && constant->isZero() != truth;
}

Emission::Emission(Linearisation& module, const Instance& instance)
    : module(module),
      instance(instance),
      target(module.targets.lookup(&instance)),
      builder(target.function->getContext()) {
  start(newBlock());
  llvm::BasicBlock* code = newBlock();
  firstCode_ = builder.CreateBr(code);
  start(code);
}

Parts Emission::partsOf(const Value* source) const {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(source);
  if (constant == nullptr) {
    const auto found = values_.find(source);
    ensure(found != values_.end(), "a value is emitted before its uses");
    return found->second;
  }
  Parts parts;
  for (llvm::Type* type : typesOfParts(source->getType())) {
    llvm::Constant* part = source->getType()->isStructTy()
                               ? constant->getAggregateElement(parts.size())
                               : const_cast<llvm::Constant*>(constant);
    parts.push_back(llvm::isa<llvm::UndefValue>(part) ? llvm::Constant::getNullValue(type) : part);
  }
  return parts;
}

Value* Emission::lateValueOf(const Value* source) {
  Value* value = valueOf(source);
  auto* definition = llvm::dyn_cast<llvm::Instruction>(value);
  if (definition == nullptr || definition->getParent() == builder.GetInsertBlock()) return value;
  llvm::AllocaInst* slot = newSlot(value->getType());
  new llvm::StoreInst(value, slot, definition->getParent()->getTerminator()->getIterator());
  return read(slot);
}

llvm::Instruction* Emission::copy(const llvm::Instruction& source) {
  llvm::Instruction* clone = source.clone();
  clone->dropUnknownNonDebugMetadata();
  for (llvm::Use& operand : clone->operands()) operand.set(valueOf(operand));
  define(source, {clone});
  placeAt(source);
  return builder.Insert(clone);
}

void Emission::placeAt(const llvm::Instruction& source) {
  if (source.getDebugLoc()) builder.SetCurrentDebugLocation(source.getDebugLoc());
}

void Emission::start(llvm::BasicBlock* block) {
  block->insertInto(target.function);
  builder.SetInsertPoint(block);
}

llvm::AllocaInst* Emission::newSlot(llvm::Type* type) {
  return slots_.emplace_back(new llvm::AllocaInst(type, 0, "", firstCode_->getIterator()));
}

Value* Emission::read(llvm::AllocaInst* slot) {
  return builder.CreateLoad(slot->getAllocatedType(), slot);
}

llvm::AllocaInst* Emission::newCells(uint64_t count, const llvm::Twine& name) {
  return new llvm::AllocaInst(llvm::ArrayType::get(builder.getInt64Ty(), count), 0, name,
                              firstCode_->getIterator());
}

Value* Emission::offset(Value* address, Value* index, Value* stride) {
  Value* cells = stride == builder.getInt64(1) ? index : builder.CreateMul(index, stride);
  if (isAlways(cells, false)) return address;
  // Inserted directly: the builder would fold an offset into a global to a constant expression.
  return builder.Insert(llvm::GetElementPtrInst::Create(builder.getInt64Ty(), address, cells));
}

Value* Emission::select(Value* condition, Value* ifTrue, Value* ifFalse) {
  if (isAlways(condition, true) || ifTrue == ifFalse) return ifTrue;
  return isAlways(condition, false) ? ifFalse : builder.CreateSelect(condition, ifTrue, ifFalse);
}

Value* Emission::both(Value* condition, Value* within) {
  return isAlways(within, true) ? condition : select(condition, within, builder.getFalse());
}

Value* Emission::update(Value* condition, Value* value, Value* old, Value* known) {
  return ir::emit(builder, Intrinsic::Update, value->getType(), {condition, value, old, known});
}

void Emission::faultIf(Value* happens, bool isPrivate, Value* site) {
  if (isAlways(happens, false)) return;
  if (!isPrivate && isAlways(predicate, true)) {
    ir::emit(builder, Intrinsic::Fault, nullptr, {happens, site});
  } else if (isPrivate || isAlways(happens, true)) {
    recordFault(both(happens, predicate), site);
  } else {
    llvm::BasicBlock* record = newBlock();
    llvm::BasicBlock* next = newBlock();
    builder.CreateCondBr(happens, record, next);
    start(record);
    recordFault(predicate, site);
    builder.CreateBr(next);
    start(next);
  }
}

void Emission::recordFault(Value* happens, Value* site) {
  ir::emit(builder, Intrinsic::PrivateFault, nullptr, {happens, site});
}

}  // namespace secc::middle
