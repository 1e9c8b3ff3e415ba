#include "middle/linearise/memory_emitter.h"

#include <algorithm>

#include "middle/analysis/private_access.h"
#include "middle/linearise/regions.h"
#include "middle/lookup/lookup.h"
#include "middle/marks.h"
#include "middle/secrecy/pointer_choices.h"
#include "support/ir/lowered.h"
#include "support/ir/reals.h"

namespace secc::middle {

void MemoryEmitter::emitAlive(const CallInst& check) {
  IRBuilder<>& builder = out_.builder;
  const auto* base = cast<llvm::ExtractValueInst>(check.getArgOperand(1));
  const Parts pointer = out_.partsOf(base->getAggregateOperand());
  Value* isDead = out_.valueOf(check.getArgOperand(0));
  Value* site = check.getArgOperand(2);
  const bool isPrivate = out_.instance.isPrivate(check.getArgOperand(0));
  // A pointer that is privately null still has the base of a local, which may have ended.
  const auto isAccess = [](const User* user) { return isIntrinsic(user, Intrinsic::Element); };
  out_.faultIf(std::exchange(paths_[base].isNull, builder.getFalse()), true,
               llvm::find_if(base->users(), isAccess)->getOperand(4));
  out_.faultIf(isDead, isPrivate, site);
  out_.faultIf(out_.partOf(pointer, kIsStale), true, site);
  if (isPrivate) {
    // The host still sees when the cells are given up.
    Value* ticket = out_.partOf(pointer, ir::kTicket);
    Value* block = ir::emit(builder, Intrinsic::Block, builder.getPtrTy(), {ticket});
    Value* isReleased = builder.CreateIsNull(out_.numberOf(block));
    paths_[base].isOutside = builder.CreateAnd(isReleased, builder.CreateIsNotNull(ticket));
  } else if (!isAlways(out_.predicate, true)) {
    paths_[base].isOutside = isDead;
  }
}

void MemoryEmitter::emitElement(const CallInst& element) {
  IRBuilder<>& builder = out_.builder;
  const auto operand = [&](unsigned number) { return out_.valueOf(element.getArgOperand(number)); };
  Value* address = operand(0);
  Value* index = operand(1);
  Value* count = operand(2);
  Value* stride = operand(3);
  Value* site = operand(4);
  Value* zero = builder.getInt64(0);
  Path path = pathOf(element.getArgOperand(0));
  const auto divertIf = [&](Value* condition) {
    if (isAlways(condition, false)) return;
    const bool isFirst = isAlways(path.isOutside, false);
    path.isOutside = isFirst ? condition : builder.CreateOr(path.isOutside, condition);
  };

  out_.faultIf(std::exchange(path.isNull, builder.getFalse()), true, site);
  if (out_.instance.isPrivate(element.getArgOperand(1))) {
    Value* below = out_.both(builder.CreateICmpSLT(index, zero), out_.predicate);
    Value* above = out_.both(builder.CreateICmpSGE(index, count), out_.predicate);
    out_.recordFault(builder.CreateNUWAdd(below, above), site);
    path.rows.push_back({index, count, stride, true});
    divertIf(builder.CreateICmpEQ(count, zero));
  } else {
    Value* isOutside = builder.CreateICmpUGE(index, count);
    out_.faultIf(isOutside, false, site);
    if (!isAlways(out_.predicate, true)) divertIf(isOutside);
    const Fact& fact = out_.instance[element];
    if (rowsKept(out_.module.secrecy, fact.pointees, fact.traits & trait::kForms) > 0) {
      path.rows.push_back({index, count, stride, false});
    } else {
      address = elementAt(out_.builder, address, index, stride);
    }
  }
  out_.define(element, {address});
  paths_[&element] = std::move(path);
}

void MemoryEmitter::emitField(const CallInst& field) {
  const Value* base = field.getArgOperand(0);
  Value* cells = out_.valueOf(field.getArgOperand(1));
  out_.define(field,
              {elementAt(out_.builder, out_.valueOf(base), cells, out_.builder.getInt64(1))});
  Path path = pathOf(base);
  paths_[&field] = std::move(path);
}

void MemoryEmitter::emitExtent(const CallInst& extent) {
  Value* isOutside = pathOf(extent.getArgOperand(0)).isOutside;
  Value* count = out_.valueOf(extent.getArgOperand(1));
  out_.define(extent, {out_.select(isOutside, out_.builder.getInt64(0), count)});
}

void MemoryEmitter::emitInsert(const llvm::InsertValueInst& insert) {
  IRBuilder<>& builder = out_.builder;
  const Secrecy& secrecy = out_.module.secrecy;
  const Value* source = insert.getInsertedValueOperand();
  const unsigned position = insert.getIndices().front();
  Parts parts = out_.partsOf(insert.getAggregateOperand());
  pointerPart(builder.getContext(), position).set(parts, out_.valueOf(source));

  // A pointer to a literal that is in a table leads to its row there.
  const Value* array =
      isIntrinsic(source, Intrinsic::Extent) ? cast<User>(source)->getOperand(0) : source;
  const Object* literal = ir::isStringLiteral(array)
                              ? secrecy.fields[secrecy.firstFieldOfGlobal.lookup(array)].object
                              : nullptr;
  Path path = pathOf(source);
  if (literal != nullptr && literal->isChosenFrom) {
    Value* table = out_.module.literalTables[literal->table];
    const uint64_t rows = secrecy.literalTables[literal->table].size();
    Value* width = builder.getInt64(ir::cellsOf(*table) / rows);
    parts[position] = position == ir::kBase ? table : width;
    path.rows.push_back({builder.getInt64(literal->row), builder.getInt64(rows), width, false});
  }
  if (position == ir::kBase) {
    parts.resize(kFirstRow);
    for (const Row& row : path.rows) {
      parts.append({row.index, builder.CreateSub(row.count, builder.getInt64(1)), row.stride});
    }
  }
  out_.define(insert, std::move(parts));
}

void MemoryEmitter::emitExtract(const llvm::ExtractValueInst& extract) {
  const Value* pointer = extract.getAggregateOperand();
  const unsigned position = extract.getIndices().front();
  out_.define(extract, {out_.partOf(out_.partsOf(pointer), position)});
  if (position == ir::kBase) paths_[&extract] = pathInto(pointer);
}

void MemoryEmitter::emitAddress(const CallInst& address) {
  IRBuilder<>& builder = out_.builder;
  const Value* source = address.getArgOperand(0);
  const Parts pointer = out_.partsOf(source);
  Path path = pathInto(source);
  path.rows.push_back({out_.partOf(pointer, ir::kIndex), nullptr,
                       out_.valueOf(address.getArgOperand(1)),
                       (out_.instance.traitsOf(source) & trait::kPrivateIndex) != 0});
  Value* number = out_.numberOf(settle(out_.partOf(pointer, ir::kBase), path));
  if (llvm::any_of(address.users(), [&](auto* user) { return out_.instance.isPrivate(user); })) {
    // Addresses are small, so no private sum of them has to wrap.
    number =
        builder.CreateSExt(builder.CreateTrunc(number, builder.getInt32Ty()), number->getType());
  }
  for (const Row& row : path.rows) {
    number = builder.CreateNSWAdd(number, builder.CreateNSWMul(row.index, row.stride));
  }
  out_.define(address, {out_.select(path.isNull, builder.getInt64(0), number)});
}

void MemoryEmitter::emitLoad(const LoadInst& source) {
  const Value* address = source.getPointerOperand();
  if (isIntrinsic(address, Intrinsic::FreedFlag) && out_.instance[*address].pointees.empty()) {
    return out_.define(source, {out_.builder.getFalse()});
  }
  Access access = accessTo(address, source.getType());
  const bool isPointer = source.getType()->isStructTy();
  const bool holdsPrivate = !isPointer && access.layout.front().isPrivate;
  // Only the innermost scan sees open entries, which are cheap, so that should be the longest.
  const auto lengthOf = [](const Row& scan) {
    const auto* count = dyn_cast<ConstantInt>(scan.count);
    return count != nullptr ? count->getZExtValue() : 0;
  };
  if (!holdsPrivate) std::ranges::stable_sort(access.path.rows, {}, lengthOf);
  Parts parts = access.path.rows.empty() ? load(access, access.address)
                                         : loadChosen(access, out_.layoutOf(source));

  // Open data out of range reads as zero or null, so that a search for the end of a string ends.
  const auto clear = [&](unsigned position) {
    if (position >= parts.size() || parts[position] == nullptr) return;
    Value*& part = parts[position];
    part = out_.select(access.path.isOutside, Constant::getNullValue(part->getType()), part);
  };
  if (isPointer) {
    for (const unsigned position : {ir::kBase, ir::kCount, ir::kTicket}) clear(position);
  } else if (!holdsPrivate && access.path.rows.empty()) {
    clear(0);
  }
  out_.define(source, std::move(parts));
}

void MemoryEmitter::emitStore(const StoreInst& source, const Rewrites& rewrites) {
  const Value* stored = source.getValueOperand();
  const Access access = accessTo(source.getPointerOperand(), stored->getType());
  Value* enabled = out_.instance[source].isControlled ? out_.predicate : out_.builder.getTrue();
  if (const LoadInst* earlier = rewrites.earlierRead(source)) {
    return store(access, access.address,
                 {out_.select(enabled, out_.valueOf(stored), out_.valueOf(earlier))});
  }
  if (isAlways(enabled, true) && access.path.rows.empty()) {
    return store(access, access.address, concealed(source));
  }
  if (access.path.rows.empty() || stored->getType()->isStructTy()) {
    return writeScan(access, access.address, 0, enabled, out_.partsOf(stored));
  }
  Value* cell = cellAt(access, access.address, access.layout.front(), access.path.rows, enabled);
  for (const Instruction* step : rewrites.stepsOf(source)) {
    if (isa<LoadInst>(step)) {
      out_.define(*step, {loadCell(access, access.layout.front(), cell)});
    } else if (originOf(step) != step) {
      out_.define(*step, out_.partsOf(step->getOperand(0)));
    } else {
      out_.copy(*step);
    }
  }
  middle::emitStore(out_.builder, out_.valueOf(stored), cell, access.region);
}

Parts MemoryEmitter::concealed(const StoreInst& source) {
  const Secrecy& secrecy = out_.module.secrecy;
  const Value* stored = source.getValueOperand();
  Parts parts = out_.partsOf(stored);
  if (out_.instance.isPrivate(originOf(stored)) || ir::isReal(stored->getType())) return parts;
  for (const FieldId id : secrecy.pointeesOf(out_.instance, source.getPointerOperand())) {
    const ir::Leaf* leaf = secrecy.fields[id].leaf;
    if (leaf == nullptr || !leaf->concealsSigned) continue;
    return {ir::emit(
        out_.builder, Intrinsic::PrivateConstant, stored->getType(),
        {out_.builder.getInt64(0), out_.builder.getInt1(*leaf->concealsSigned), parts.front()})};
  }
  return parts;
}

Parts MemoryEmitter::loadParts(const Layout& layout, Value* address, unsigned region) {
  return load({pathOf(address), address, layout, region}, address);
}

void MemoryEmitter::storeParts(const Layout& layout, const Parts& parts, Value* address,
                               unsigned region) {
  store({pathOf(address), address, layout, region}, address, parts);
}

MemoryEmitter::Path MemoryEmitter::pathOf(const Value* address) const {
  const auto found = paths_.find(originOf(address));
  if (found != paths_.end()) return found->second;
  return {{}, out_.builder.getFalse(), out_.builder.getFalse()};
}

MemoryEmitter::Path MemoryEmitter::pathInto(const Value* pointer) {
  const Parts parts = out_.partsOf(pointer);
  const bool isPrivate = (out_.instance.traitsOf(pointer) & trait::kPrivateRows) != 0;
  Path path{{}, out_.builder.getFalse(), out_.partOf(parts, kIsNull)};
  for (unsigned row = kFirstRow; row < parts.size(); row += kRowParts) {
    Value* count = out_.builder.CreateAdd(parts[row + kLastRow], out_.builder.getInt64(1));
    path.rows.push_back({parts[row + kRowIndex], count, parts[row + kRowStride], isPrivate});
  }
  return path;
}

Value* MemoryEmitter::settle(Value* address, Path& path) {
  for (const Row& row : path.rows) {
    if (!row.isPrivate) address = elementAt(out_.builder, address, row.index, row.stride);
  }
  llvm::erase_if(path.rows, [](const Row& row) { return !row.isPrivate; });
  return address;
}

MemoryEmitter::Access MemoryEmitter::accessTo(const Value* address, Type* type) {
  const Secrecy& secrecy = out_.module.secrecy;
  Access access{pathOf(address), nullptr,
                layoutOf(secrecy, secrecy.pointeesOf(out_.instance, address), type),
                out_.module.regions.at(out_.instance, address)};
  access.address = settle(out_.valueOf(address), access.path);
  return access;
}

Value* MemoryEmitter::cellAt(const Access& access, Value* address, const Part& part,
                             ArrayRef<Row> rows, Value* enabled) {
  Value* cell = elementAt(out_.builder, address, out_.builder.getInt64(part.position),
                          out_.builder.getInt64(1));
  for (const Row& row : rows) {
    cell = ir::emit(out_.builder, Intrinsic::Subscript, cell->getType(),
                    {cell, row.index, row.count, row.stride});
  }
  if (enabled != nullptr)
    cell = ir::emit(out_.builder, Intrinsic::Masked, cell->getType(), {cell, enabled});
  if (isAlways(access.path.isOutside, false)) return cell;
  Module& module = *out_.target.function->getParent();
  Value* scratch =
      out_.module.regions.scratchCell(module, access.region + part.position, part.isPrivate);
  return out_.select(access.path.isOutside, scratch, cell);
}

Value* MemoryEmitter::loadCell(const Access& access, const Part& part, Value* cell) {
  return middle::emitLoad(out_.builder, part.type, cell, access.region + part.position,
                          part.isPrivate);
}

Parts MemoryEmitter::load(const Access& access, Value* address) {
  Parts parts;
  for (const Part& part : access.layout)
    part.set(parts, loadCell(access, part, cellAt(access, address, part)));
  return parts;
}

void MemoryEmitter::store(const Access& access, Value* address, const Parts& parts) {
  for (const Part& part : access.layout) {
    middle::emitStore(out_.builder, part.in(parts), cellAt(access, address, part),
                      access.region + part.position);
  }
}

Parts MemoryEmitter::loadChosen(const Access& access, const Layout& result) {
  const auto lookUp = [&](const Part& part) {
    return loadCell(access, part, cellAt(access, access.address, part, access.path.rows));
  };
  if (result.size() == 1) return {lookUp(access.layout.front())};
  Parts pointer = readScan(access, result, access.address, 0);
  // In a long table, such as one of names, the open offsets are found faster than by that scan.
  const auto* count = dyn_cast<ConstantInt>(access.path.rows.back().count);
  if (count == nullptr || count->getSExtValue() < kShortestSplitTable) return pointer;
  for (const Part& part : access.layout) {
    const auto chosen = std::ranges::find(result, part.position, &Part::position);
    if (!part.isPrivate && chosen != result.end() && chosen->isPrivate)
      part.set(pointer, lookUp(part));
  }
  return pointer;
}

// The scans of pointers are those of `middle/lookup`, with a merge for each choice.
Parts MemoryEmitter::readScan(const Access& access, const Layout& layout, Value* address,
                              unsigned depth) {
  if (depth == access.path.rows.size()) return out_.withNullAsOffset(load(access, address));
  const Row& scan = access.path.rows[depth];
  const PartSlots result(out_, layout);
  const PartSlots previous(out_, layout);
  const Parts first = readScan(access, layout, address, depth + 1);
  result.write(first);
  previous.write(first);
  forEach(1, scan.count, [&](Value* position) {
    const Parts element = readScan(
        access, layout, elementAt(out_.builder, address, position, scan.stride), depth + 1);
    Value* isReached = out_.builder.CreateICmpSGE(scan.index, position);
    const Parts old = result.read();
    const Parts known = previous.read();
    result.write(out_.merge(layout, isReached, element, old, [&](const Part& part) {
      return out_.update(isReached, part.in(element), part.in(old), part.in(known));
    }));
    previous.write(element);
  });
  return result.read();
}

void MemoryEmitter::writeScan(const Access& access, Value* address, unsigned depth, Value* enabled,
                              const Parts& stored) {
  IRBuilder<>& builder = out_.builder;
  if (depth == access.path.rows.size()) {
    const Parts old = out_.withNullAsOffset(load(access, address));
    const Parts value = out_.withNullAsOffset(stored);
    return store(access, address,
                 out_.merge(access.layout, enabled, value, old, [&](const Part& part) {
                   return out_.select(enabled, part.in(value), part.in(old));
                 }));
  }
  const Row& scan = access.path.rows[depth];
  AllocaInst* isReached = out_.newSlot(builder.getInt1Ty());
  out_.write(isReached, enabled);
  forEach(0, scan.count, [&](Value* position) {
    Value* next = builder.CreateNSWAdd(position, builder.getInt64(1));
    Value* isPassed = out_.both(builder.CreateICmpSGE(scan.index, next), enabled);
    Value* isHit = builder.CreateNUWSub(out_.read(isReached), isPassed);
    out_.write(isReached, isPassed);
    writeScan(access, elementAt(out_.builder, address, position, scan.stride), depth + 1, isHit,
              stored);
  });
}

void MemoryEmitter::forEach(uint64_t first, Value* count, llvm::function_ref<void(Value*)> body) {
  IRBuilder<>& builder = out_.builder;
  AllocaInst* counter = out_.newSlot(builder.getInt64Ty());
  BasicBlock* test = out_.newBlock();
  BasicBlock* iteration = out_.newBlock();
  BasicBlock* done = out_.newBlock();
  out_.write(counter, builder.getInt64(first));
  builder.CreateBr(test);
  out_.start(test);
  Value* position = out_.read(counter);
  builder.CreateCondBr(builder.CreateICmpSLT(position, count), iteration, done);
  out_.start(iteration);
  body(position);
  out_.write(counter, builder.CreateNSWAdd(position, builder.getInt64(1)));
  builder.CreateBr(test);
  out_.start(done);
}

}  // namespace secc::middle
