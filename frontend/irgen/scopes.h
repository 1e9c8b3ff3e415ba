#pragma once

#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "frontend/irgen/code.h"
#include "frontend/irgen/emitter.h"
#include "frontend/irgen/views.h"

namespace secc::frontend {

/// Whether `address`, or a part of what it leads to, becomes a pointer.
inline bool isTaken(const Value* address) {
  return llvm::any_of(address->users(), [](const llvm::User* user) {
    using enum ir::Intrinsic;
    const std::optional<ir::Intrinsic> use = ir::intrinsicOf(user);
    return use == Extent || ((use == Element || use == Field) && isTaken(user));
  });
}

/// Follows the locals of one function in and out of scope, and gives `Lifetime` marks to those
/// whose address is taken. A local whose definition a jump may pass gets none.
class Scopes {
 public:
  Scopes(Emitter& out, const Function& function) : out_(out), hasGoto_(function.hasGoto) {}

  /// A `case` may pass the definition of `local`.
  void allowSkipping(const Variable& local) { skippable_.insert(&local); }
  /// Emits the definition of `local`.
  void define(const Variable& local) {
    if (out_.body().sort) return static_cast<void>(emitDefinition(out_, local));
    const size_t count = innermost_ != nullptr ? innermost_->count + 1 : 1;
    enter(&locals_.emplace_back(Local{innermost_, local.depth, count}));
    const auto start = [&] {
      innermost_->address = storageOf(out_.placeOf(local)).address;
      innermost_->marks.push_back(mark(*innermost_, true));
    };
    const bool isVariableArray = local.type.variableLength() != nullptr;
    out_.at(local.location);
    if (!isVariableArray && local.depth > 0 && !hasGoto_ && !skippable_.contains(&local)) start();
    emitDefinition(out_, local);
    if (!isVariableArray) return;
    start();
    // A `goto` back over its definition ends it before the rest of its block.
    ir::describeDepth(*llvm::cast<llvm::Instruction>(innermost_->address),
                      local.depth + (hasGoto_ ? 1 : 0));
  }

  /// Ends the lives of the locals that are at least so deep.
  void leave(unsigned depth) {
    if (out_.body().sort) return;
    for (; innermost_ != nullptr && innermost_->depth >= depth; enter(innermost_->outer)) {
      if (innermost_->address != nullptr) innermost_->marks.push_back(mark(*innermost_, false));
    }
  }

  /// Starts a block that jumps may lead to.
  void startTarget(BasicBlock* target) {
    out_.start(target);
    atTarget_[target] = innermost_;
  }

  /// Jumps out of any number of scopes.
  void jump(BasicBlock* target) {
    out_.jump(target);
    jumps_.emplace_back(out_.GetInsertBlock()->getTerminator(), innermost_);
  }

  /// Once all is emitted, and it is known which addresses are taken.
  void finish() {
    for (Local& local : locals_) {
      if (local.address == nullptr || isTaken(local.address)) continue;
      for (llvm::CallInst* each : local.marks) each->eraseFromParent();
      local.address = nullptr;
    }
    for (auto [jump, from] : jumps_) {
      out_.SetInsertPoint(jump);
      for (const Local* to = atTarget_[jump->getSuccessor(0)]; from != nullptr && from != to;) {
        if (to != nullptr && to->count >= from->count) {
          to = to->outer;
          continue;
        }
        if (from->address != nullptr) {
          out_.module().reporter().charge(1, out_.location());
          mark(*from, false);
        }
        from = from->outer;
      }
    }
  }

 private:
  /// A local in scope, and through `outer` the earlier ones.
  struct Local {
    Local* outer;
    unsigned depth;
    size_t count;
    Value* address = nullptr;  ///< Null if it gets no marks.
    std::vector<llvm::CallInst*> marks = {};
  };

  void enter(Local* local) {
    innermost_ = local;
    out_.setDepth(local != nullptr ? local->depth : 0);
  }

  llvm::CallInst* mark(const Local& local, bool starts) {
    return out_.call(ir::Intrinsic::Lifetime, nullptr, {local.address, out_.getInt1(starts)});
  }

  Emitter& out_;
  bool hasGoto_;
  std::unordered_set<const Variable*> skippable_;
  std::deque<Local> locals_;
  Local* innermost_ = nullptr;
  std::unordered_map<const BasicBlock*, const Local*> atTarget_;
  std::vector<std::pair<llvm::Instruction*, const Local*>> jumps_;
};

}  // namespace secc::frontend
