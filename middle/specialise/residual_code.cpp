#include "middle/specialise/residual_code.h"

#include "middle/fold.h"
#include "middle/marks.h"

namespace secc::middle {
namespace {

/// Roughly the G calls that a private operation becomes.
uint64_t privateWeight(const Instruction& instruction) {
  if (instruction.isIntDivRem()) return 48;
  if (instruction.getType()->isIntegerTy(1)) return 2;
  if (instruction.isShift()) return 4;
  if (instruction.isBitwiseLogicOp() || instruction.getOpcode() == Instruction::Mul) {
    return llvm::any_of(instruction.operands(), llvm::IsaPred<ConstantInt>) ? 4 : 16;
  }
  return 1;
}

/// The opcode, with the predicate and the flags.
uint64_t operationOf(const Instruction& instruction) {
  const auto* comparison = dyn_cast<ICmpInst>(&instruction);
  const uint64_t predicate = comparison != nullptr ? uint64_t{comparison->getPredicate()} : 0;
  return (predicate << 32) | (uint64_t{instruction.getRawSubclassOptionalData()} << 16) |
         instruction.getOpcode();
}

/// Rewrites the operands of a `Pick` whose index comes from a table of constants, so that it need
/// not wait for that one: b[a[i]] is entry i of b[a[0]], b[a[1]], ...
void composePicks(SmallVector<Value*>& operands) {
  SmallVector<const Instruction*> casts;
  Value* source = operands.front();
  for (; isa<CastInst>(source); source = casts.back()->getOperand(0))
    casts.push_back(cast<Instruction>(source));
  if (ir::intrinsicOf(source) != Intrinsic::Pick) return;
  SmallVector<Value*> composed(cast<CallInst>(source)->args());
  if (composed.size() > operands.size()) return;
  for (Value*& entry : llvm::drop_begin(composed)) {
    if (!isa<ConstantInt>(entry)) return;
    for (const Instruction* conversion : llvm::reverse(casts)) entry = fold(*conversion, entry);
    entry = foldPick(entry, ArrayRef(operands).drop_front());
  }
  operands = std::move(composed);
}

}  // namespace

ResidualCode::ResidualCode(Function& function, Budget& budget,
                           const DenseSet<unsigned>& changedRegions)
    : function_(function), budget_(budget), memory_(scopes_, changedRegions) {
  BasicBlock* locals = newBlock();
  block_ = newBlock();
  BranchInst::Create(block_, locals);
}

BasicBlock* ResidualCode::newBlock() {
  return BasicBlock::Create(function_.getContext(), "", &function_);
}

void ResidualCode::moveTo(Position position) {
  block_ = position.block;
  scopes_.enter(position.scope);
}

Instruction* ResidualCode::copy(const Instruction& source, ArrayRef<Value*> operands,
                                bool mayBePrivate) {
  Instruction* made = source.clone();
  bool readsPrivate = false;
  for (unsigned index = 0; index < operands.size(); ++index) {
    made->setOperand(index, operands[index]);
    readsPrivate = readsPrivate || private_.contains(operands[index]);
  }
  made->setDebugLoc(location_);
  made->insertInto(block_, block_->end());

  const bool isPrivate = readsPrivate || (mayBePrivate && source.mayReadOrWriteMemory());
  if (isPrivate && mayBePrivate) private_.insert(made);
  Effort& spent = budget_.spent();
  if (isPrivate) {
    spent.privateWork += privateWeight(*made);
  } else if (isa<StoreInst>(source) && isa<Constant>(operands[0]) &&
             addresses_.of(operands[1]).isStatic) {
    ++spent.constantStores;
  } else if (!source.isCast()) {
    ++spent.openWork;
  }
  return made;
}

Value* ResidualCode::local(const AllocaInst& source, unsigned depth) {
  Value*& made = locals_[{&source, depth}];
  if (made == nullptr) {
    Instruction* cells = source.clone();
    cells->insertBefore(function_.getEntryBlock().getTerminator());
    made = cells;
  }
  return made;
}

/// One value for each static address, at hand everywhere in the function.
Value* ResidualCode::cellOf(Value* object, int64_t offset) {
  if (offset == 0) return object;
  Value*& made = cells_[{object, offset}];
  if (made == nullptr) {
    Type* cell = Type::getInt64Ty(function_.getContext());
    made = llvm::GetElementPtrInst::Create(cell, object, ConstantInt::getSigned(cell, offset), "",
                                           function_.getEntryBlock().getTerminator());
  }
  return made;
}

/// Static addresses, and comparisons and differences of addresses that share a base.
Value* ResidualCode::foldAddresses(const Instruction& source, ArrayRef<Value*> operands) {
  if (isa<llvm::GetElementPtrInst>(source)) {
    const auto* index = dyn_cast<ConstantInt>(operands[1]);
    if (index == nullptr) return nullptr;
    const Address from = addresses_.of(operands[0]);
    if (from.isStatic && isa<AllocaInst, GlobalVariable>(from.object)) {
      return cellOf(from.object, from.offset + index->getSExtValue());
    }
    return index->isZero() ? operands[0] : nullptr;
  }

  const auto* comparison = dyn_cast<ICmpInst>(&source);
  if (comparison == nullptr && source.getOpcode() != Instruction::Sub) return nullptr;
  Type* type = operands[0]->getType();
  if (private_.contains(operands[0]) || !(type->isPointerTy() || type->isIntegerTy(64))) {
    return nullptr;
  }
  const Address left = addresses_.of(operands[0]);
  if (!left.isStatic) return nullptr;
  if (comparison != nullptr && comparison->isEquality() && left.offset >= 0 &&
      operands[1] == Constant::getNullValue(type)) {
    return ConstantInt::getBool(source.getType(), !comparison->isTrueWhenEqual());
  }
  const Address right = addresses_.of(operands[1]);
  const auto startsGlobal = [](const Address& address) {
    return address.isStatic && address.offset == 0 && isa<GlobalVariable>(address.object);
  };
  if (left.base != right.base) {
    // This is what settles a call through a pointer to a function.
    const bool isKnownToDiffer = comparison != nullptr && comparison->isEquality() &&
                                 startsGlobal(left) && startsGlobal(right);
    return isKnownToDiffer ? ConstantInt::getBool(source.getType(), !comparison->isTrueWhenEqual())
                           : nullptr;
  }
  const APInt distance(64, int64_t{left.offset} - right.offset, true);
  if (comparison == nullptr) return ConstantInt::get(type, distance);
  return ConstantInt::getBool(
      source.getType(),
      ICmpInst::compare(distance, APInt(64, 0), comparison->getSignedPredicate()));
}

Value* ResidualCode::compute(const Instruction& source, ArrayRef<Value*> operands,
                             bool mayBePrivate) {
  if (Value* folded = fold(source, operands)) return folded;
  if (Value* folded = foldAddresses(source, operands)) return folded;
  if (isa<CallInst>(source) && ir::intrinsicOf(&source) != Intrinsic::Subscript)
    return copy(source, operands, mayBePrivate);

  const auto operand = [&](size_t index) {
    return index < operands.size() ? operands[index] : nullptr;
  };
  Scoped& known = expressions_[{operationOf(source), source.getType(), operand(0), operand(1),
                                operand(2), operand(3)}];
  if (known.first == nullptr || !scopes_.isActive(known.second)) {
    known = {copy(source, operands, mayBePrivate), scopes_.current()};
  } else {
    addOrigins(*cast<Instruction>(known.first), source);
  }
  return known.first;
}

Access ResidualCode::accessOf(const Instruction& source, Value* address) {
  Value* meant = undiverted(address);
  return {addresses_.of(meant), regionOf(source),
          meant != address ? cast<Instruction>(address)->getOperand(0) : nullptr};
}

Value* ResidualCode::run(const Instruction& source, ArrayRef<Value*> operands, bool mayBePrivate) {
  if (!source.mayReadOrWriteMemory()) return compute(source, operands, mayBePrivate);
  if (isa<LoadInst>(source)) {
    const Access access = accessOf(source, operands[0]);
    if (Value* known = memory_.find(access, source.getType())) return known;
    Value* loaded = copy(source, operands, mayBePrivate);
    memory_.loaded(access, loaded);
    return loaded;
  }
  if (isa<StoreInst>(source)) {
    const Access access = accessOf(source, operands[1]);
    if (memory_.find(access, operands[0]->getType()) == operands[0]) return nullptr;
    memory_.stored(access, operands[0]);
  } else if (ir::intrinsicOf(&source) == Intrinsic::Clear) {
    memory_.cleared(addresses_.of(operands[0]).object);
  }
  return copy(source, operands, mayBePrivate);
}

Value* ResidualCode::pick(const Instruction& source, const PrivateAccess& access, int64_t count,
                          bool mayBePrivate) {
  IRBuilder<> builder(block_);
  builder.SetCurrentDebugLocation(location_);
  const auto& [index, length, stride] = access.dimensions.front();
  auto* offset = llvm::GetElementPtrInst::Create(builder.getInt64Ty(), access.base, stride);
  const llvm::unique_value owner(offset);
  const auto isPrivate = [&](const Value* value) { return private_.contains(value); };
  SmallVector<Value*> operands = {index};
  for (Value* cell = access.base; std::ssize(operands) <= count;) {
    Value* address = cell;
    if (SelectInst* choice = access.diversion)
      address = compute(*choice, {choice->getCondition(), choice->getTrueValue(), cell}, false);
    operands.push_back(run(source, address, mayBePrivate));
    cell = isa<ConstantInt>(stride)
               ? compute(*offset,
                         {access.base,
                          builder.CreateMul(stride, builder.getInt64(operands.size() - 1))},
                         false)
               : compute(*offset, {cell, stride}, false);
  }
  if (llvm::none_of(llvm::drop_begin(operands), isPrivate)) composePicks(operands);
  if (Value* folded = foldPick(operands.front(), ArrayRef(operands).drop_front())) return folded;
  Value* made = ir::emit(builder, Intrinsic::Pick, source.getType(), operands);
  if (llvm::any_of(operands, isPrivate)) {
    private_.insert(made);
    // A choice for each entry, and a test unless an earlier scan at this index has made it.
    budget_.spent().privateWork +=
        (count - 1) * (pickedAt_.insert(operands.front()).second ? 3 : 1);
  } else {
    budget_.spent().openWork += 2 * count;
  }
  return made;
}

Value* ResidualCode::refined(Value* value) const {
  if (!value->getType()->isIntegerTy(1)) return value;
  const Scoped known = conditions_.lookup(value);
  return known.first != nullptr && scopes_.isActive(known.second) ? known.first : value;
}

void ResidualCode::assume(Value* condition, bool holds) {
  conditions_[condition] = {ConstantInt::getBool(condition->getType(), holds), scopes_.current()};
}

void ResidualCode::forget(const DenseSet<unsigned>& regions) {
  for (const unsigned region : regions) memory_.forget(region);
}

std::array<Position, 2> ResidualCode::branch(Value* condition) {
  const std::array<Position, 2> sides = {
      {{newBlock(), scopes_.add(scopes_.current())}, {newBlock(), scopes_.add(scopes_.current())}}};
  BranchInst::Create(sides[0].block, sides[1].block, condition, block_)->setDebugLoc(location_);
  ++budget_.spent().openWork;
  return sides;
}

SmallVector<Value*, 4> ResidualCode::join(ArrayRef<Edge> edges) {
  SmallVector<Value*, 4> values = edges.front().values;
  Position meeting = edges.front().from;
  if (edges.size() > 1) {
    meeting.block = newBlock();
    for (unsigned index = 0; index < values.size(); ++index) {
      const auto agrees = [&](const Edge& edge) { return edge.values[index] == values[index]; };
      if (llvm::all_of(edges, agrees)) continue;
      auto* merged = PHINode::Create(values[index]->getType(), edges.size(), "", meeting.block);
      merged->setDebugLoc(location_);
      for (const Edge& edge : edges) {
        merged->addIncoming(edge.values[index], edge.from.block);
        if (private_.contains(edge.values[index])) private_.insert(merged);
      }
      values[index] = merged;
    }
    for (const Edge& edge : edges) {
      BranchInst::Create(meeting.block, edge.from.block)->setDebugLoc(location_);
      meeting.scope = scopes_.commonAncestor(meeting.scope, edge.from.scope);
    }
    meeting.scope = scopes_.add(meeting.scope);
  }
  moveTo(meeting);
  return values;
}

SmallVector<Value*, 4> ResidualCode::beginLoop(ArrayRef<Value*> initial) {
  BasicBlock* header = newBlock();
  BranchInst::Create(header, block_)->setDebugLoc(location_);
  SmallVector<Value*, 4> carried;
  for (Value* value : initial) {
    auto* phi = PHINode::Create(value->getType(), 2, "", header);
    phi->addIncoming(value, block_);
    phi->setDebugLoc(location_);
    carried.push_back(phi);
  }
  moveTo({header, scopes_.add(scopes_.current())});
  return carried;
}

void ResidualCode::closeLoop(BasicBlock* header, ArrayRef<Value*> next) {
  for (const auto& [phi, value] : llvm::zip(header->phis(), next)) phi.addIncoming(value, block_);
  BranchInst::Create(header, block_)->setDebugLoc(location_);
}

void ResidualCode::returnValue(Value* value) {
  ReturnInst::Create(function_.getContext(), value, block_)->setDebugLoc(location_);
}

void ResidualCode::stop() {
  auto* end = new llvm::UnreachableInst(function_.getContext(), block_);
  end->setDebugLoc(location_);
}

ResidualCode::Checkpoint ResidualCode::checkpoint() {
  const Checkpoint made{position(), block_->empty() ? nullptr : &block_->back(), &function_.back(),
                        budget_.spent()};
  scopes_.enter(scopes_.add(scopes_.current()));
  return made;
}

// What the discarded code stored stays forgotten. The caller writes the same loop or call again
// without expanding it, and must forget those regions anyway.
void ResidualCode::rollBack(const Checkpoint& checkpoint) {
  moveTo(checkpoint.position);
  BasicBlock* tail = newBlock();
  tail->splice(
      tail->end(), block_,
      checkpoint.last != nullptr ? std::next(checkpoint.last->getIterator()) : block_->begin(),
      block_->end());
  while (&function_.back() != checkpoint.lastBlock) {
    discarded_.push_back(&function_.back());
    function_.back().removeFromParent();
  }
  budget_.discardSince(checkpoint.effort);
}

void ResidualCode::finish() {
  for (BasicBlock* block : discarded_) block->dropAllReferences();
  for (const BasicBlock* block : discarded_) delete block;
  discarded_.clear();
}

}  // namespace secc::middle
