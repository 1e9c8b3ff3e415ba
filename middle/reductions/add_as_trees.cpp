#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "middle/marks.h"
#include "middle/reductions/loop_facts.h"
#include "middle/reductions/merge_stack.h"
#include "middle/reductions/reductions.h"

namespace secc::middle {
namespace {

/// The values that a running sum takes in a loop. If nothing else in the loop reads them, each can
/// become the depth of a `MergeStack`.
class RunningSum {
 public:
  RunningSum(llvm::Loop& loop, PHINode& start) : loop_(loop), start_(start) {}

  /// Whether the loop only adds to it.
  bool find() {
    members_.insert(&start_);
    // NOLINTNEXTLINE(modernize-loop-convert): it grows.
    for (size_t next = 0; next < members_.size(); ++next) {
      Instruction* member = members_[next];
      for (User* user : member->users()) {
        if (!admit(*cast<Instruction>(user), member)) return false;
      }
    }
    const auto isMember = [&](Value* value) { return contains(value); };
    return !steps_.empty() && llvm::all_of(exits_, [&](PHINode* exit) {
      return llvm::all_of(exit->incoming_values(), isMember);
    }) && llvm::all_of(members_, [&](Instruction* member) { return isSound(*member); });
  }

  void rewrite(unsigned& regionCount) {
    Type* type = start_.getType();
    Function* add = steps_.front().second.sum->getCalledFunction();
    MergeStack stack(*start_.getFunction(), {.types = {type}, .combine = add}, regionCount);
    IRBuilder<> builder(loop_.getLoopPreheader()->getTerminator());
    ValueMap depths;
    Value* initial = start_.getIncomingValueForBlock(loop_.getLoopPreheader());
    Value* first = stack.push(builder, builder.getTrue(), builder.getInt32(0), {initial});
    SmallVector<PHINode*> phis(exits_.begin(), exits_.end());
    for (Instruction* member : members_) {
      if (auto* phi = dyn_cast<PHINode>(member)) phis.push_back(phi);
    }
    for (PHINode* phi : phis)
      depths[phi] = PHINode::Create(builder.getInt32Ty(), 2, "", phi->getIterator());
    for (const auto& [result, step] : steps_) {
      builder.SetInsertPoint(result);
      Value* term = step.term;
      if (auto* choice = dyn_cast<SelectInst>(result)) {
        // Adding -0 changes no number.
        Value* none = builder.getInt(APInt::getSignMask(type->getIntegerBitWidth()));
        const bool addsIfTrue = choice->getTrueValue() == step.sum;
        term = builder.CreateSelect(choice->getCondition(), addsIfTrue ? term : none,
                                    addsIfTrue ? none : term);
      }
      depths[result] = stack.push(builder, builder.getTrue(), depths[step.before], {term});
    }
    for (PHINode* phi : phis) {
      for (const auto& [value, block] : llvm::zip(phi->incoming_values(), phi->blocks())) {
        cast<PHINode>(depths[phi])->addIncoming(contains(value) ? depths[value] : first, block);
      }
    }
    for (PHINode* exit : exits_) {
      builder.SetInsertPoint(exit->getParent()->getFirstInsertionPt());
      builder.SetCurrentDebugLocation(steps_.front().second.sum->getDebugLoc());
      exit->replaceAllUsesWith(stack.winner(builder, depths[exit]).front());
      members_.insert(exit);
    }
    for (const auto& [result, step] : steps_) members_.insert(step.sum);
    for (Instruction* member : members_) member->dropAllReferences();
    for (Instruction* member : members_) member->eraseFromParent();
  }

 private:
  /// `before + term`, or a choice between that and `before`.
  struct Step {
    CallInst* sum;
    Instruction* before;
    Value* term;
  };

  bool contains(Value* value) const { return members_.contains(dyn_cast<Instruction>(value)); }

  bool admit(Instruction& user, Instruction* member) {
    if (auto* phi = dyn_cast<PHINode>(&user)) {
      loop_.contains(phi) ? members_.insert(phi) : exits_.insert(phi);
      return true;
    }
    if (isa<SelectInst>(user)) {
      const auto isOwnSum = [&](const Value* arm) {
        return isFloatSum(arm) && arm->hasOneUse() &&
               llvm::is_contained(cast<User>(arm)->operand_values(), member);
      };
      return llvm::any_of(user.operand_values(), isOwnSum);
    }
    if (!isFloatSum(&user)) return false;
    Instruction* result = &user;
    if (auto* choice = user.hasOneUse() ? dyn_cast<SelectInst>(user.user_back()) : nullptr;
        choice != nullptr && llvm::is_contained(choice->operand_values(), member)) {
      result = choice;
    }
    steps_[result] = {cast<CallInst>(&user), member,
                      user.getOperand(user.getOperand(0) == member ? 1 : 0)};
    return members_.insert(result);
  }

  /// The stack has one state. So no path may use a value again after adding to it.
  bool isSound(Instruction& member) const {
    if (auto* phi = dyn_cast<PHINode>(&member)) {
      return llvm::all_of(phi->incoming_values(), [&](Use& use) {
        return contains(use) || (phi == &start_ && !loop_.contains(phi->getIncomingBlock(use)));
      });
    }
    const Step& step = steps_.find(&member)->second;
    llvm::SmallSetVector<const BasicBlock*, 8> later;
    later.insert(member.getParent());
    for (size_t next = 0; next < later.size();
         ++next) {  // NOLINT(modernize-loop-convert): it grows.
      for (const BasicBlock* block : llvm::successors(later[next])) {
        if (block == step.before->getParent() || !loop_.contains(block)) continue;
        if (block == member.getParent()) return false;
        later.insert(block);
      }
    }
    return llvm::all_of(step.before->uses(), [&](const Use& use) {
      const auto* user = cast<Instruction>(use.getUser());
      const auto* phi = dyn_cast<PHINode>(user);
      return user == &member || user == step.sum ||
             !later.contains(phi != nullptr ? phi->getIncomingBlock(use) : user->getParent());
    });
  }

  llvm::Loop& loop_;
  PHINode& start_;
  llvm::SetVector<Instruction*> members_;
  llvm::SetVector<PHINode*> exits_;
  llvm::MapVector<Instruction*, Step> steps_;  ///< By result, each after what it adds to.
};

}  // namespace

bool isFloatSum(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  if (call == nullptr) return false;
  const Function& callee = *call->getCalledFunction();
  return callee.getName().starts_with("__real_add_") && callee.arg_size() == 2 &&
         isMarkedPrivate(*callee.getArg(0)) && isMarkedPrivate(*callee.getArg(1));
}

void addAsTrees(Module& module, const Target& target) {
  if (!target.hasProductAndSplit) return;
  llvm::SetVector<Function*> functions;
  for (Function& callee : module) {
    for (User* call : callee.users()) {
      if (isFloatSum(call)) functions.insert(cast<Instruction>(call)->getFunction());
    }
  }
  unsigned regionCount = countRegions(module);
  for (Function* function : functions) {
    LoopNest nest(*function);
    nest.close();
    for (llvm::Loop* loop : nest.outerFirst()) {
      for (PHINode* phi : llvm::to_vector(llvm::make_pointer_range(loop->getHeader()->phis()))) {
        if (RunningSum sum(*loop, *phi); sum.find()) sum.rewrite(regionCount);
      }
    }
    for (BasicBlock& block : *function) {
      if (block.getSinglePredecessor() != nullptr) llvm::FoldSingleEntryPHINodes(&block);
    }
  }
}

}  // namespace secc::middle
