#include "middle/linearise/emission.h"

#include "middle/marks.h"
#include "support/error.h"

namespace secc::middle {

bool isAlways(const Value* value, bool truth) {
  const auto* constant = dyn_cast<ConstantInt>(value);
  return constant != nullptr && constant->isZero() != truth;
}

Emission::Emission(Linearisation& module, const Instance& instance)
    : module(module),
      instance(instance),
      target(module.targets.lookup(&instance)),
      builder(target.function->getContext()) {
  start(newBlock());
  BasicBlock* code = newBlock();
  firstCode_ = builder.CreateBr(code);
  start(code);
}

Parts Emission::partsOf(const Value* source) const {
  const auto* constant = dyn_cast<Constant>(source);
  if (constant == nullptr) {
    const auto found = values_.find(source);
    ensure(found != values_.end(), "a value is emitted before its uses");
    return found->second;
  }
  if (source->getType()->isStructTy()) {
    Parts parts;
    while (parts.size() < ir::kPointerParts) {
      parts.push_back(constant->getAggregateElement(parts.size()));
    }
    return parts;
  }
  if (isa<llvm::UndefValue>(source)) return {Constant::getNullValue(source->getType())};
  return {const_cast<Constant*>(constant)};
}

Value* Emission::lateValueOf(const Value* source) {
  Value* value = valueOf(source);
  auto* definition = dyn_cast<Instruction>(value);
  if (definition == nullptr || definition->getParent() == builder.GetInsertBlock()) return value;
  AllocaInst* slot = newSlot(value->getType());
  new StoreInst(value, slot, definition->getParent()->getTerminator()->getIterator());
  return read(slot);
}

Instruction* Emission::copy(const Instruction& source) {
  Instruction* clone = source.clone();
  clone->dropUnknownNonDebugMetadata();
  addOrigins(*clone, source);
  for (Use& operand : clone->operands()) operand.set(valueOf(operand));
  define(source, {clone});
  placeAt(source);
  return builder.Insert(clone);
}

void Emission::placeAt(const Instruction& source) {
  if (source.getDebugLoc()) builder.SetCurrentDebugLocation(source.getDebugLoc());
}

void Emission::start(BasicBlock* block) {
  block->insertInto(target.function);
  builder.SetInsertPoint(block);
}

AllocaInst* Emission::newSlot(Type* type) {
  return slots_.emplace_back(new AllocaInst(type, 0, "", firstCode_->getIterator()));
}

Value* Emission::read(AllocaInst* slot) {
  return builder.CreateLoad(slot->getAllocatedType(), slot);
}

AllocaInst* Emission::newCells(uint64_t count, const llvm::Twine& name) {
  return new AllocaInst(llvm::ArrayType::get(builder.getInt64Ty(), count), 0, name,
                        firstCode_->getIterator());
}

Value* Emission::numberOf(Value* address) {
  if (isa<llvm::ConstantPointerNull>(address)) return builder.getInt64(0);
  return builder.Insert(new llvm::PtrToIntInst(address, builder.getInt64Ty()));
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

Parts Emission::withNullAsOffset(Parts pointer) {
  if (pointer.size() == 1) return pointer;
  Value* base = numberOf(partOf(pointer, ir::kBase));
  const Part isNull = pointerPart(builder.getContext(), kIsNull);
  isNull.set(pointer, select(builder.CreateIsNull(base), builder.getTrue(), isNull.in(pointer)));
  return pointer;
}

Parts Emission::merge(const Layout& layout, Value* condition, const Parts& value, const Parts& old,
                      llvm::function_ref<Value*(const Part&)> choose) {
  if (layout.size() == 1) return {choose(layout.front())};
  Value* oldBase = numberOf(partOf(old, ir::kBase));
  Value* leadsSomewhere = builder.CreateIsNotNull(numberOf(partOf(value, ir::kBase)));
  leadsSomewhere =
      builder.CreateAnd(builder.CreateIsNotNull(partOf(value, ir::kCount)), leadsSomewhere);
  const Part stale = pointerPart(builder.getContext(), kIsStale);
  const bool mayBeStale =
      llvm::any_of(layout, [](const Part& part) { return part.position == kIsStale; });
  Value* ticket = partOf(value, ir::kTicket);
  Value* oldTicket = partOf(old, ir::kTicket);
  if (mayBeStale) {
    // Tickets only grow, and only the latest life of a local can still go on.
    leadsSomewhere = builder.CreateAnd(
        leadsSomewhere, builder.CreateOr(builder.CreateICmpSGE(ticket, oldTicket),
                                         builder.CreateIsNull(partOf(old, ir::kCount))));
  }
  Value* isBetter = builder.CreateOr(leadsSomewhere, builder.CreateIsNull(oldBase));
  Parts parts;
  for (const Part& part : layout) {
    if (part.position == kIsStale) continue;
    part.set(parts, part.isPrivate ? choose(part) : select(isBetter, part.in(value), part.in(old)));
  }
  if (mayBeStale) {
    const auto isStale = [&](const Parts& pointer) {
      Value* own = partOf(pointer, ir::kTicket);
      Value* isLost = builder.CreateAnd(builder.CreateIsNotNull(own),
                                        builder.CreateICmpNE(own, partOf(parts, ir::kTicket)));
      return select(isLost, builder.getTrue(), stale.in(pointer));
    };
    Value* ifChosen = isStale(value);
    stale.set(parts, select(condition, ifChosen, isStale(old)));
  }
  return parts;
}

void Emission::faultIf(Value* happens, bool isPrivate, Value* site) {
  if (isAlways(happens, false)) return;
  if (!isPrivate && isAlways(predicate, true)) {
    ir::emit(builder, Intrinsic::Fault, nullptr, {happens, site});
  } else if (isPrivate || isAlways(happens, true)) {
    recordFault(both(happens, predicate), site);
  } else {
    BasicBlock* record = newBlock();
    BasicBlock* next = newBlock();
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

PartSlots::PartSlots(Emission& out, Layout layout) : out_(&out), layout_(std::move(layout)) {
  for (const Part& part : layout_) slots_.push_back(out.newSlot(part.type));
}

Parts PartSlots::read() const {
  Parts parts;
  for (const auto& [part, slot] : llvm::zip(layout_, slots_)) part.set(parts, out_->read(slot));
  return parts;
}

void PartSlots::write(const Parts& parts) const {
  for (const auto& [part, slot] : llvm::zip(layout_, slots_)) out_->write(slot, part.in(parts));
}

}  // namespace secc::middle
