#include "frontend/irgen/scopes.h"

#include "frontend/irgen/expressions.h"
#include "frontend/irgen/views.h"

namespace secc::frontend {
namespace {

/// Whether `address`, or a part of what it leads to, becomes a pointer.
bool isTaken(const llvm::Value* address) {
  return llvm::any_of(address->users(), [](const llvm::User* user) {
    using enum ir::Intrinsic;
    const std::optional<ir::Intrinsic> use = ir::intrinsicOf(user);
    return use == Extent || ((use == Element || use == Field) && isTaken(user));
  });
}

}  // namespace

void Scopes::define(const Variable& local) {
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

void Scopes::leave(unsigned depth) {
  if (out_.body().sort) return;
  for (; innermost_ != nullptr && innermost_->depth >= depth; enter(innermost_->outer)) {
    if (innermost_->address != nullptr) innermost_->marks.push_back(mark(*innermost_, false));
  }
}

void Scopes::startTarget(llvm::BasicBlock* target) {
  out_.start(target);
  atTarget_[target] = innermost_;
}

void Scopes::jump(llvm::BasicBlock* target) {
  out_.jump(target);
  jumps_.emplace_back(out_.GetInsertBlock()->getTerminator(), innermost_);
}

void Scopes::finish() {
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

void Scopes::enter(Local* local) {
  innermost_ = local;
  out_.setDepth(local != nullptr ? local->depth : 0);
}

llvm::CallInst* Scopes::mark(const Local& local, bool starts) {
  return out_.call(ir::Intrinsic::Lifetime, nullptr, {local.address, out_.getInt1(starts)});
}

}  // namespace secc::frontend
