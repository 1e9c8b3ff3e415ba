#include "frontend/irgen/emitter.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "frontend/irgen/views.h"
#include "support/wording.h"

namespace secc::frontend {

Emitter::Emitter(ModuleEmitter& module, llvm::Function& function, Location location,
                 Variant variant)
    : IRBuilder(BasicBlock::Create(function.getContext(), "entry", &function)),
      module_(module),
      function_(function),
      variant_(std::move(variant)) {
  at(location);
}

void Emitter::at(Location location) {
  location_ = location;
  SetCurrentDebugLocation(
      module_.debugLocation(body_.sort ? body_.sort->call : location, function_));
}

llvm::CallInst* Emitter::call(ir::Intrinsic intrinsic, llvm::Type* result,
                              std::initializer_list<Value*> arguments) {
  return ir::emit(*this, intrinsic, result, arguments);
}

Value* Emitter::openOr(Value* value, Value* otherwise) {
  return call(ir::Intrinsic::OpenOr, value->getType(), {value, otherwise});
}

Value* Emitter::faultSite(const std::string& message) {
  return getInt32(module_.faultSite(variant_.call.value_or(location_), message));
}

void Emitter::faultIf(Value* happens, const std::string& message) {
  if (happens != getFalse()) {
    call(ir::Intrinsic::Fault, nullptr, {happens, faultSite(message)});
  }
}

BasicBlock* Emitter::newBlock(const char* name) {
  return BasicBlock::Create(function_.getContext(), name);
}

void Emitter::start(BasicBlock* block) {
  if (GetInsertBlock()->getTerminator() == nullptr) jump(block);
  block->insertInto(&function_);
  SetInsertPoint(block);
}

void Emitter::jump(BasicBlock* target) {
  CreateBr(target);
}

void Emitter::branch(Value* condition, BasicBlock* ifTrue, BasicBlock* ifFalse,
                     const ir::Purpose& purpose) {
  if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(condition)) {
    jump(constant->isOne() ? ifTrue : ifFalse);
    return;
  }
  const ir::Role role =
      module_.reporter().isInLibrary(location_) ? ir::Role::Library : purpose.role;
  ir::describePurpose(*CreateCondBr(condition, ifTrue, ifFalse), {role, purpose.subject});
}

void Emitter::when(Value* condition, const std::string& subject,
                   llvm::function_ref<void()> emitArm) {
  BasicBlock* arm = newBlock("library.then");
  BasicBlock* end = newBlock("library.end");
  branch(condition, arm, end, {ir::Role::Library, subject});
  start(arm);
  emitArm();
  start(end);
}

void Emitter::repeat(Value* count, const std::string& subject,
                     llvm::function_ref<void(Value*)> body) {
  Value* counter = allocate(Type::longType(), "index");
  CreateStore(getInt64(0), counter);
  BasicBlock* head = newBlock("repeat");
  BasicBlock* iteration = newBlock("repeat.body");
  BasicBlock* end = newBlock("repeat.end");
  start(head);
  Value* index = CreateLoad(getInt64Ty(), counter);
  branch(CreateICmpSLT(index, count), iteration, end, {ir::Role::Library, subject});
  start(iteration);
  body(index);
  start(newBlock("repeat.next"));
  CreateStore(CreateNSWAdd(index, getInt64(1)), counter);
  jump(head);
  start(end);
}

Value* Emitter::allocate(const Type& type, const std::string& name) {
  BasicBlock& entry = function_.getEntryBlock();
  llvm::IRBuilder<> top(
      &entry, lastAlloca_ != nullptr ? std::next(lastAlloca_->getIterator()) : entry.begin());
  top.SetCurrentDebugLocation(getCurrentDebugLocation());
  llvm::Type* stored =
      type.isScalar() ? module_.typeOf(type) : llvm::ArrayType::get(top.getInt64Ty(), type.cells());
  lastAlloca_ = top.CreateAlloca(stored, nullptr, name);
  ir::describeDepth(*lastAlloca_, depth_);
  return lastAlloca_;
}

Place Emitter::placeOf(const Variable& variable) {
  Place place{nullptr, variable.storedType(), variable.name, nullptr,
              variable.storage == Storage::Input};
  if (variable.storage == Storage::Local) {
    Value*& address = locals_[&variable];
    if (address == nullptr) {
      address = allocate(place.type, variable.name);
      module_.describe(*address, variable);
    }
    place.address = address;
  } else if (variable.type.isComplete()) {
    place.address = module_.globalFor(variable);
  } else {
    const UnstatedInput input = module_.unstatedInputFor(variable);
    place.address = CreateLoad(getPtrTy(), input.address);
    place.rows = CreateLoad(getInt64Ty(), input.rows);
  }
  return variable.storedAs ? viewOf(place, variable.type) : place;
}

void Emitter::finish() {
  llvm::EliminateUnreachableBlocks(function_);
}

}  // namespace secc::frontend
