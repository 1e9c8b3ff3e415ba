#include "middle/linearise/memory_emitter.h"

#include <algorithm>

#include "middle/linearise/regions.h"
#include "middle/marks.h"

namespace secc::middle {

using llvm::Value;

void MemoryEmitter::emitElement(const llvm::CallInst& element) {
  llvm::IRBuilder<>& builder = out_.builder;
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

  if (out_.instance.isPrivate(element.getArgOperand(1))) {
    Value* below = out_.both(builder.CreateICmpSLT(index, zero), out_.predicate);
    Value* above = out_.both(builder.CreateICmpSGE(index, count), out_.predicate);
    out_.recordFault(builder.CreateNUWAdd(below, above), site);
    path.privateIndices.push_back({index, count, stride});
    divertIf(builder.CreateICmpEQ(count, zero));
  } else {
    Value* isOutside = builder.CreateICmpUGE(index, count);
    out_.faultIf(isOutside, false, site);
    if (!isAlways(out_.predicate, true)) divertIf(isOutside);
    address = out_.offset(address, index, stride);
  }
  out_.define(element, {address});
  paths_[&element] = std::move(path);
}

void MemoryEmitter::emitField(const llvm::CallInst& field) {
  const Value* base = field.getArgOperand(0);
  Value* cells = out_.valueOf(field.getArgOperand(1));
  out_.define(field, {out_.offset(out_.valueOf(base), cells, out_.builder.getInt64(1))});
  Path path = pathOf(base);
  paths_[&field] = std::move(path);
}

void MemoryEmitter::emitExtent(const llvm::CallInst& extent) {
  Value* isOutside = pathOf(extent.getArgOperand(0)).isOutside;
  Value* count = out_.valueOf(extent.getArgOperand(1));
  out_.define(extent, {out_.select(isOutside, out_.builder.getInt64(0), count)});
}

void MemoryEmitter::emitLoad(const llvm::LoadInst& source) {
  Access access = accessTo(source.getPointerOperand(), source.getType());
  Value* address = out_.valueOf(source.getPointerOperand());
  if (auto& indices = access.path.privateIndices; !indices.empty()) {
    // Only the innermost scan sees open entries, which are cheap, so that should be the longest.
    const auto lengthOf = [](const PrivateIndex& scan) {
      const auto* count = llvm::dyn_cast<llvm::ConstantInt>(scan.count);
      return count != nullptr ? count->getZExtValue() : 0;
    };
    if (!access.holdsPrivate) std::ranges::stable_sort(indices, {}, lengthOf);
    return out_.define(source, {readScan(access, address, 0)});
  }

  // Open data out of range reads as zero or null, so that a search for the end of a string ends.
  Parts parts = load(access, address);
  if (!access.holdsPrivate) {
    Value*& last = parts.back();
    last = out_.select(access.path.isOutside, llvm::Constant::getNullValue(last->getType()), last);
  }
  out_.define(source, std::move(parts));
}

void MemoryEmitter::emitStore(const llvm::StoreInst& source, const Rewrites& rewrites) {
  const Value* stored = source.getValueOperand();
  const Access access = accessTo(source.getPointerOperand(), stored->getType());
  Value* address = out_.valueOf(source.getPointerOperand());
  Value* enabled = out_.instance[source].isControlled ? out_.predicate : out_.builder.getTrue();
  if (const llvm::LoadInst* earlier = rewrites.earlierRead(source)) {
    return store(access, address,
                 {out_.select(enabled, out_.valueOf(stored), out_.valueOf(earlier))});
  }
  if (isAlways(enabled, true) && access.path.privateIndices.empty()) {
    return store(access, address, out_.partsOf(stored));
  }
  const Rewrites::Steps steps = rewrites.stepsOf(source);
  writeScan(access, address, 0, enabled, [&](Value* old) {
    for (const llvm::Instruction* step : steps) {
      if (step == steps.front()) {
        out_.define(*step, {old});
      } else if (originOf(step) != step) {
        out_.define(*step, out_.partsOf(step->getOperand(0)));
      } else {
        out_.copy(*step);
      }
    }
    return out_.valueOf(stored);
  });
}

Parts MemoryEmitter::loadParts(llvm::Type* type, Value* address, unsigned region) {
  return load(plainAccess(type, region), address);
}

void MemoryEmitter::storeParts(const Parts& parts, Value* address, unsigned region) {
  store(plainAccess(nullptr, region), address, parts);
}

MemoryEmitter::Path MemoryEmitter::pathOf(const Value* address) const {
  const auto found = paths_.find(originOf(address));
  if (found != paths_.end()) return found->second;
  return {{}, out_.builder.getFalse()};
}

MemoryEmitter::Access MemoryEmitter::accessTo(const Value* address, llvm::Type* type) const {
  const Secrecy& secrecy = out_.module.secrecy;
  const bool holdsPrivate = !isAddressLike(type) &&
                            llvm::any_of(secrecy.pointeesOf(out_.instance, address),
                                         [&](FieldId id) { return secrecy.fields[id].isPrivate; });
  return {pathOf(address), type, out_.module.regions.at(out_.instance, address), holdsPrivate};
}

MemoryEmitter::Access MemoryEmitter::plainAccess(llvm::Type* type, unsigned region) const {
  return {{{}, out_.builder.getFalse()}, type, region, false};
}

Value* MemoryEmitter::cellAt(const Access& access, Value* address, unsigned part) {
  Value* cell = out_.offset(address, out_.builder.getInt64(part), out_.builder.getInt64(1));
  if (isAlways(access.path.isOutside, false)) return cell;
  llvm::Module& module = *out_.target.function->getParent();
  Value* scratch = out_.module.regions.scratchCell(module, access.region + part);
  return out_.select(access.path.isOutside, scratch, cell);
}

Parts MemoryEmitter::load(const Access& access, Value* address) {
  Parts parts;
  for (llvm::Type* type : typesOfParts(access.type)) {
    llvm::LoadInst* part = out_.builder.CreateLoad(type, cellAt(access, address, parts.size()));
    setRegion(*part, access.region + parts.size());
    if (access.holdsPrivate) markPrivate(*part);
    parts.push_back(part);
  }
  return parts;
}

void MemoryEmitter::store(const Access& access, Value* address, const Parts& parts) {
  for (unsigned part = 0; part < parts.size(); ++part) {
    setRegion(*out_.builder.CreateStore(parts[part], cellAt(access, address, part)),
              access.region + part);
  }
}

// a[i] = a[0] + the sum over j >= 1 of (i >= j ? a[j] - a[j-1] : 0): n - 1 independent G calls.
Value* MemoryEmitter::readScan(const Access& access, Value* address, unsigned depth) {
  if (depth == access.path.privateIndices.size()) return load(access, address).front();
  const PrivateIndex& scan = access.path.privateIndices[depth];
  llvm::AllocaInst* result = out_.newSlot(access.type);
  llvm::AllocaInst* previous = out_.newSlot(access.type);
  Value* first = readScan(access, address, depth + 1);
  out_.write(result, first);
  out_.write(previous, first);
  forEach(1, scan.count, [&](Value* position) {
    Value* element = readScan(access, out_.offset(address, position, scan.stride), depth + 1);
    Value* isReached = out_.builder.CreateICmpSGE(scan.index, position);
    Value* old = out_.read(result);
    out_.write(result, out_.update(isReached, element, old, out_.read(previous)));
    out_.write(previous, element);
  });
  return out_.read(result);
}

// With s[j] = enabled and i >= j, cell j is hit if s[j] - s[j+1]: two G calls a cell.
void MemoryEmitter::writeScan(const Access& access, Value* address, unsigned depth, Value* enabled,
                              NewValue newValue) {
  llvm::IRBuilder<>& builder = out_.builder;
  if (depth == access.path.privateIndices.size()) {
    Value* old = load(access, address).front();
    return store(access, address, {out_.select(enabled, newValue(old), old)});
  }
  const PrivateIndex& scan = access.path.privateIndices[depth];
  llvm::AllocaInst* isReached = out_.newSlot(builder.getInt1Ty());
  out_.write(isReached, enabled);
  forEach(0, scan.count, [&](Value* position) {
    Value* next = builder.CreateNSWAdd(position, builder.getInt64(1));
    Value* isPassed = out_.both(builder.CreateICmpSGE(scan.index, next), enabled);
    Value* isHit = builder.CreateNUWSub(out_.read(isReached), isPassed);
    out_.write(isReached, isPassed);
    writeScan(access, out_.offset(address, position, scan.stride), depth + 1, isHit, newValue);
  });
}

void MemoryEmitter::forEach(uint64_t first, Value* count, llvm::function_ref<void(Value*)> body) {
  llvm::IRBuilder<>& builder = out_.builder;
  llvm::AllocaInst* counter = out_.newSlot(builder.getInt64Ty());
  llvm::BasicBlock* test = out_.newBlock();
  llvm::BasicBlock* pass = out_.newBlock();
  llvm::BasicBlock* done = out_.newBlock();
  out_.write(counter, builder.getInt64(first));
  builder.CreateBr(test);
  out_.start(test);
  Value* position = out_.read(counter);
  builder.CreateCondBr(builder.CreateICmpSLT(position, count), pass, done);
  out_.start(pass);
  body(position);
  out_.write(counter, builder.CreateNSWAdd(position, builder.getInt64(1)));
  builder.CreateBr(test);
  out_.start(done);
}

}  // namespace secc::middle
