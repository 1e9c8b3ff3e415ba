#pragma once

#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "frontend/irgen/emitter.h"

namespace secc::frontend {

/// Follows the locals of one function in and out of scope, and gives `Lifetime` marks to those
/// whose address is taken. A local whose definition a jump may pass gets none.
class Scopes {
 public:
  Scopes(Emitter& out, const Function& function) : out_(out), hasGoto_(function.hasGoto) {}

  /// A `case` may pass the definition of `local`.
  void allowSkipping(const Variable& local) { skippable_.insert(&local); }
  /// Emits the definition of `local`.
  void define(const Variable& local);
  /// Ends the lives of the locals that are at least so deep.
  void leave(unsigned depth);

  /// Starts a block that jumps may lead to.
  void startTarget(llvm::BasicBlock* target);
  /// Jumps out of any number of scopes.
  void jump(llvm::BasicBlock* target);

  /// Once all is emitted, and it is known which addresses are taken.
  void finish();

 private:
  /// A local in scope, and through `outer` the earlier ones.
  struct Local {
    Local* outer;
    unsigned depth;
    size_t count;
    llvm::Value* address = nullptr;  ///< Null if it gets no marks.
    std::vector<llvm::CallInst*> marks = {};
  };

  void enter(Local* local);
  llvm::CallInst* mark(const Local& local, bool starts);

  Emitter& out_;
  bool hasGoto_;
  std::unordered_set<const Variable*> skippable_;
  std::deque<Local> locals_;
  Local* innermost_ = nullptr;
  std::unordered_map<const llvm::BasicBlock*, const Local*> atTarget_;
  std::vector<std::pair<llvm::Instruction*, const Local*>> jumps_;
};

}  // namespace secc::frontend
