#include "middle/linearise/block_emitter.h"

#include "middle/marks.h"

namespace secc::middle {

namespace {

/// Such a sum overflows only far outside every array, so a private one need not wrap.
bool isPointerArithmetic(const Instruction& operation) {
  if (!isa<llvm::OverflowingBinaryOperator>(operation)) return false;
  const Value* left = operation.getOperand(0);
  return isa<llvm::ExtractValueInst>(left) || isIntrinsic(left, Intrinsic::Address);
}

/// Where C would not print, such a value is sent as 0. A size is open, and stays as it is.
bool isPrintedValue(const Instruction& instruction) {
  return isIntrinsic(&instruction, Intrinsic::PrintValue) && !ir::purposeOf(instruction);
}

}  // namespace

BlockEmitter::BlockEmitter(Emission& out) : out_(out), memory_(out), watch_(out) {
  Argument* next = out.target.function->arg_begin();
  for (const Argument& parameter : out.instance.procedure.function.args()) {
    Parts parts;
    for (const Part& part : out.layoutOf(parameter)) part.set(parts, next++);
    out.define(parameter, std::move(parts));
  }
  out.predicate = out.builder.getTrue();
  if (out.target.takesPredicate) out.predicate = next;
}

void BlockEmitter::emit(const BasicBlock& block) {
  const Rewrites rewrites(out_.instance, block);
  for (const Instruction& instruction : block) {
    if (isa<PHINode>(instruction) || rewrites.isStep(instruction)) continue;
    out_.placeAt(instruction);
    emitInstruction(instruction, rewrites);
    watch_.notice(instruction);
  }
}

void BlockEmitter::emitInstruction(const Instruction& instruction, const Rewrites& rewrites) {
  if (isa<BranchInst>(instruction)) return;
  if (originOf(&instruction) != &instruction) {
    out_.define(instruction, out_.partsOf(instruction.getOperand(0)));
  } else if (const auto* object = dyn_cast<AllocaInst>(&instruction)) {
    Type* type = object->getAllocatedType();
    const uint64_t cells = type->isArrayTy() ? type->getArrayNumElements() : cellsFor(type);
    out_.define(instruction, {out_.newCells(cells, object->getName())});
    if (type->isStructTy()) {
      // A read that may lead to several pointers also reads parts that this one never stores.
      ir::emit(out_.builder, Intrinsic::Clear, nullptr,
               {out_.valueOf(object), out_.builder.getInt64(cells)});
    }
  } else if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    memory_.emitLoad(*load);
  } else if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
    memory_.emitStore(*store, rewrites);
  } else if (const auto* insert = dyn_cast<llvm::InsertValueInst>(&instruction)) {
    memory_.emitInsert(*insert);
  } else if (const auto* extract = dyn_cast<llvm::ExtractValueInst>(&instruction)) {
    memory_.emitExtract(*extract);
  } else if (const auto* source = dyn_cast<ReturnInst>(&instruction)) {
    emitReturn(*source);
  } else if (ir::calleeOf(instruction) != nullptr) {
    const auto& call = cast<CallInst>(instruction);
    out_.define(call, watch_.aroundCall(call, [&] { return emitCall(call); }));
  } else if (const auto intrinsic = ir::intrinsicOf(&instruction)) {
    emitIntrinsic(cast<CallInst>(instruction), *intrinsic);
  } else {
    Instruction* copy = out_.copy(instruction);
    if (out_.instance.isPrivate(&instruction) && isPointerArithmetic(instruction)) {
      copy->setHasNoSignedWrap();
    }
  }
}

void BlockEmitter::emitIntrinsic(const CallInst& call, Intrinsic intrinsic) {
  switch (intrinsic) {
    case Intrinsic::Element:
      return memory_.emitElement(call);
    case Intrinsic::Field:
      return memory_.emitField(call);
    case Intrinsic::Extent:
      return memory_.emitExtent(call);
    case Intrinsic::Alive:
      return memory_.emitAlive(call);
    case Intrinsic::Lifetime:
    case Intrinsic::OpenPointee:
      return;
    case Intrinsic::PrintValue: {
      Value* value = out_.valueOf(call.getArgOperand(0));
      const bool isCleared =
          isPrintedValue(call) && (out_.instance.isPredicated || out_.instance.controlAt(call));
      if (isCleared)
        value = out_.select(out_.predicate, value, Constant::getNullValue(value->getType()));
      Instruction* print = out_.copy(call);
      print->setOperand(0, value);
      if (isCleared || out_.instance.isPrivate(call.getArgOperand(0))) markPrivate(*print);
      return;
    }
    case Intrinsic::Fault:
    case Intrinsic::Bound: {
      const Value* happens = call.getArgOperand(0);
      return out_.faultIf(out_.valueOf(happens), out_.instance.isPrivate(happens),
                          call.getArgOperand(1));
    }
    case Intrinsic::Address:
      return memory_.emitAddress(call);
    case Intrinsic::OpenOr: {
      const bool isPrivate = out_.instance.isPrivate(call.getArgOperand(0));
      return out_.define(call, out_.partsOf(call.getArgOperand(isPrivate ? 1 : 0)));
    }
    case Intrinsic::Take:
    case Intrinsic::Borrow:
      // Then a cell is reused only as the same field, whatever switched-off code does with it.
      return out_.copy(call)->setOperand(1, out_.builder.getInt32(out_.module.pools++));
    case Intrinsic::FreedFlag:
      return out_.define(call, {ir::emit(out_.builder, intrinsic, call.getType(),
                                         {out_.valueOf(call.getArgOperand(0))})});
    case Intrinsic::Release:
      // It follows the store that sets the flag. If C may not have run that, the block must stay.
      if (!out_.instance[*call.getPrevNode()].isControlled) out_.copy(call);
      return;
    default:
      out_.copy(call);
  }
}

Parts BlockEmitter::emitCall(const CallInst& call) {
  const Secrecy& secrecy = out_.module.secrecy;
  const Instance& instance = *out_.instance[call].callee;
  const Function& source = instance.procedure.function;
  const Target callee = out_.module.targets.lookup(&instance);
  SmallVector<Value*> arguments;
  for (const auto& [parameter, argument] : llvm::zip(source.args(), call.args())) {
    const Parts parts = out_.partsOf(argument);
    for (const Part& part : layoutOf(secrecy, instance, parameter)) {
      arguments.push_back(part.in(parts));
    }
  }
  if (callee.takesPredicate) arguments.push_back(out_.predicate);
  if (!call.getType()->isStructTy()) return {out_.builder.CreateCall(callee.function, arguments)};
  const Layout result = layoutOf(secrecy, instance, source.back().back());
  arguments.push_back(out_.newCells(result.back().position + 1, "result"));
  out_.builder.CreateCall(callee.function, arguments);
  return memory_.loadParts(result, arguments.back(), callee.resultRegion);
}

void BlockEmitter::emitReturn(const ReturnInst& source) {
  watch_.beforeReturn();
  const Value* result = source.getReturnValue();
  if (result == nullptr || !result->getType()->isStructTy()) {
    out_.copy(source);
    return;
  }
  memory_.storeParts(out_.layoutOf(source), out_.partsOf(result),
                     out_.target.function->arg_end() - 1, out_.target.resultRegion);
  out_.builder.CreateRetVoid();
}

bool needsCallersPredicate(const Instance& instance, const Instruction& instruction) {
  const auto intrinsic = ir::intrinsicOf(&instruction);
  if (intrinsic == Intrinsic::Fault || intrinsic == Intrinsic::Bound ||
      intrinsic == Intrinsic::Alive) {
    return !isAlways(instruction.getOperand(0), false);
  }
  if (isPrintedValue(instruction)) return true;
  if (intrinsic != Intrinsic::Element) return instance[instruction].isControlledByCaller;
  const auto* index = dyn_cast<ConstantInt>(instruction.getOperand(1));
  const auto* count = dyn_cast<ConstantInt>(instruction.getOperand(2));
  return index == nullptr || count == nullptr || index->getZExtValue() >= count->getZExtValue();
}

}  // namespace secc::middle
