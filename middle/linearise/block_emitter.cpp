#include "middle/linearise/block_emitter.h"

#include "middle/marks.h"
#include "support/ir/intrinsics.h"

namespace secc::middle {

using ir::Intrinsic;
using llvm::Value;

BlockEmitter::BlockEmitter(Emission& out) : out_(out), memory_(out) {
  llvm::Argument* next = out.target.function->arg_begin();
  for (const llvm::Argument& parameter : out.instance.procedure.function.args()) {
    Parts parts(typesOfParts(parameter.getType()).size());
    for (Value*& part : parts) part = next++;
    out.define(parameter, std::move(parts));
  }
  out.predicate = out.builder.getTrue();
  if (out.target.takesPredicate) out.predicate = next;
}

void BlockEmitter::emit(const llvm::BasicBlock& block) {
  const Rewrites rewrites(out_.instance, block);
  for (const llvm::Instruction& instruction : block) {
    if (llvm::isa<llvm::PHINode>(instruction) || rewrites.isStep(instruction)) continue;
    out_.placeAt(instruction);
    emitInstruction(instruction, rewrites);
  }
}

void BlockEmitter::emitInstruction(const llvm::Instruction& instruction, const Rewrites& rewrites) {
  if (llvm::isa<llvm::BranchInst>(instruction)) return;
  if (originOf(&instruction) != &instruction) {
    out_.define(instruction, out_.partsOf(instruction.getOperand(0)));
  } else if (const auto* object = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
    llvm::Type* type = object->getAllocatedType();
    const uint64_t cells =
        type->isArrayTy() ? type->getArrayNumElements() : typesOfParts(type).size();
    out_.define(instruction, {out_.newCells(cells, object->getName())});
  } else if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
    memory_.emitLoad(*load);
  } else if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    memory_.emitStore(*store, rewrites);
  } else if (const auto* insert = llvm::dyn_cast<llvm::InsertValueInst>(&instruction)) {
    Parts parts = out_.partsOf(insert->getAggregateOperand());
    parts[insert->getIndices().front()] = out_.valueOf(insert->getInsertedValueOperand());
    out_.define(instruction, std::move(parts));
  } else if (const auto* extract = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction)) {
    const Parts parts = out_.partsOf(extract->getAggregateOperand());
    out_.define(instruction, {parts[extract->getIndices().front()]});
  } else if (const auto* source = llvm::dyn_cast<llvm::ReturnInst>(&instruction)) {
    emitReturn(*source);
  } else if (ir::calleeOf(instruction) != nullptr) {
    emitCall(llvm::cast<llvm::CallInst>(instruction));
  } else if (const auto intrinsic = ir::intrinsicOf(&instruction)) {
    emitIntrinsic(llvm::cast<llvm::CallInst>(instruction), *intrinsic);
  } else {
    out_.copy(instruction);
  }
}

void BlockEmitter::emitIntrinsic(const llvm::CallInst& call, Intrinsic intrinsic) {
  switch (intrinsic) {
    case Intrinsic::Element:
      return memory_.emitElement(call);
    case Intrinsic::Field:
      return memory_.emitField(call);
    case Intrinsic::Extent:
      return memory_.emitExtent(call);
    case Intrinsic::OpenPointee:
      return;
    case Intrinsic::PrintValue: {
      llvm::Instruction* print = out_.copy(call);
      if (out_.instance.isPrivate(call.getArgOperand(0))) markPrivate(*print);
      return;
    }
    case Intrinsic::Fault:
    case Intrinsic::Bound: {
      const Value* happens = call.getArgOperand(0);
      return out_.faultIf(out_.valueOf(happens), out_.instance.isPrivate(happens),
                          call.getArgOperand(1));
    }
    case Intrinsic::Address: {
      const Parts pointer = out_.partsOf(call.getArgOperand(0));
      Value* cell =
          out_.offset(pointer[ir::kBase], pointer[ir::kIndex], out_.valueOf(call.getArgOperand(1)));
      return out_.define(call, {out_.builder.Insert(new llvm::PtrToIntInst(cell, call.getType()))});
    }
    default:
      out_.copy(call);
  }
}

void BlockEmitter::emitCall(const llvm::CallInst& call) {
  const Target callee = out_.module.targets.lookup(out_.instance[call].callee);
  llvm::SmallVector<Value*> arguments;
  for (const Value* argument : call.args()) arguments.append(out_.partsOf(argument));
  if (callee.takesPredicate) arguments.push_back(out_.predicate);
  if (!call.getType()->isStructTy()) {
    return out_.define(call, {out_.builder.CreateCall(callee.function, arguments)});
  }
  arguments.push_back(out_.newCells(ir::kPointerParts, "result"));
  out_.builder.CreateCall(callee.function, arguments);
  out_.define(call, memory_.loadParts(call.getType(), arguments.back(), callee.resultRegion));
}

void BlockEmitter::emitReturn(const llvm::ReturnInst& source) {
  const Value* result = source.getReturnValue();
  if (result == nullptr || !result->getType()->isStructTy()) {
    out_.copy(source);
    return;
  }
  memory_.storeParts(out_.partsOf(result), out_.target.function->arg_end() - 1,
                     out_.target.resultRegion);
  out_.builder.CreateRetVoid();
}

bool needsCallersPredicate(const Instance& instance, const llvm::Instruction& instruction) {
  const auto intrinsic = ir::intrinsicOf(&instruction);
  if (intrinsic == Intrinsic::Fault || intrinsic == Intrinsic::Bound) {
    return !isAlways(instruction.getOperand(0), false);
  }
  if (intrinsic != Intrinsic::Element) return instance[instruction].isControlledByCaller;
  const auto* index = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
  const auto* count = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(2));
  return index == nullptr || count == nullptr || index->getZExtValue() >= count->getZExtValue();
}

}  // namespace secc::middle
