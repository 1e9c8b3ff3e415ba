#pragma once

#include <llvm/IR/IRBuilder.h>

#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <unordered_map>

#include "frontend/irgen/module_emitter.h"
#include "support/ir/annotations.h"
#include "support/ir/intrinsics.h"
#include "support/wording.h"

namespace secc::frontend {

using llvm::BasicBlock;
using llvm::Value;

struct View;

/// An object in memory.
struct Place {
  Value* address = nullptr;
  Type type;
  std::string name;       ///< As messages call it.
  Value* rows = nullptr;  ///< The length of an input whose type leaves it unstated.
  bool isInput = false;
  const Field* bitField = nullptr;
  /// If it is read as another type than it has. There is then no address.
  std::shared_ptr<const View> view = nullptr;
};

/// Builds one function. Blocks are laid out in the order in which they are started.
class Emitter : public llvm::IRBuilder<> {
 public:
  Emitter(ModuleEmitter& module, llvm::Function& function, Location location, Variant variant = {});

  ModuleEmitter& module() { return module_; }
  const Variant& variant() const { return variant_; }
  llvm::Type* typeOf(const Type& type) const { return module_.typeOf(type); }
  llvm::Constant* zeroOf(const Type& type) const {
    return llvm::Constant::getNullValue(typeOf(type));
  }

  /// Places what is emitted from now on.
  void at(Location location);
  Location location() const { return location_; }

  llvm::CallInst* call(ir::Intrinsic intrinsic, llvm::Type* result,
                       std::initializer_list<Value*> arguments);
  /// `value` if that is open, or else `otherwise`.
  Value* openOr(Value* value, Value* otherwise);
  /// The lesser of two signed numbers.
  Value* least(Value* a, Value* b) { return CreateSelect(CreateICmpSLT(a, b), a, b); }
  Value* faultSite(const std::string& message);
  void faultIf(Value* happens, const std::string& message);

  /// The block joins the function when it is started, which it must be.
  BasicBlock* newBlock(const char* name);
  /// Control falls into `block` from the present one, unless that has ended.
  void start(BasicBlock* block);
  void jump(BasicBlock* target);
  void branch(Value* condition, BasicBlock* ifTrue, BasicBlock* ifFalse,
              const ir::Purpose& purpose);

  /// Emits `for (long i = 0; i < count; i++) body(i)`. `subject` is what the loop is for.
  void repeat(Value* count, const std::string& subject, llvm::function_ref<void(Value*)> body);

  /// Runs `emitArm` if `condition` holds.
  void when(Value* condition, const std::string& subject, llvm::function_ref<void()> emitArm);

  /// The depth of the locals that are made from now on: see `ir::describeDepth`.
  void setDepth(unsigned depth) { depth_ = depth; }
  /// A new `alloca`, not yet initialised.
  Value* allocate(const Type& type, const std::string& name);
  void bind(const Variable& local, Value* address) { locals_[&local] = address; }
  /// A local gets its `alloca` when it is first asked for; a variable array, by `bind`.
  Place placeOf(const Variable& variable);

  /// A `qsort` whose network is being emitted. That code stands at the call, has no checks for
  /// overflow, and its locals belong to no scope.
  struct Sorting {
    Location call;
    std::function<void(Value*, Value*)> order;
  };
  /// What expressions need of the body that they are in.
  struct Body {
    std::function<void(const Block&)> emit;
    std::function<void()> leave;
    /// How many calls that `--bound` limits are active.
    Value* boundedCalls = nullptr;
    std::optional<Sorting> sort{};
  };
  Body& body() { return body_; }
  bool checksOverflow() const { return module_.options().checkOverflow && !body_.sort; }

  /// Drops the blocks that nothing reaches.
  void finish();

 private:
  ModuleEmitter& module_;
  llvm::Function& function_;
  Variant variant_;
  Body body_;
  Location location_;
  unsigned depth_ = 0;
  llvm::AllocaInst* lastAlloca_ = nullptr;
  std::unordered_map<const Variable*, Value*> locals_;
};

}  // namespace secc::frontend
