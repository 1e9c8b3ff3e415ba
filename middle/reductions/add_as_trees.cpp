#include <llvm/ADT/MapVector.h>
#include <llvm/IR/Module.h>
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
  RunningSum(llvm::Loop& loop, llvm::PHINode& start) : loop_(loop), start_(start) {}

  /// Whether the loop only adds to it.
  bool find() {
    members_.insert(&start_);
    // NOLINTNEXTLINE(modernize-loop-convert): it grows.
    for (size_t next = 0; next < members_.size(); ++next) {
      llvm::Instruction* member = members_[next];
      for (llvm::User* user : member->users()) {
        if (!admit(*llvm::cast<llvm::Instruction>(user), member)) return false;
      }
    }
    const auto isMember = [&](llvm::Value* value) { return contains(value); };
    return !steps_.empty() && llvm::all_of(exits_, [&](llvm::PHINode* exit) {
      return llvm::all_of(exit->incoming_values(), isMember);
    }) && llvm::all_of(members_, [&](llvm::Instruction* member) { return isSound(*member); });
  }

  void rewrite(unsigned& regionCount) {
    llvm::Type* type = start_.getType();
    llvm::Function* add = steps_.front().second.sum->getCalledFunction();
    MergeStack stack(*start_.getFunction(), {.types = {type}, .combine = add}, regionCount);
    llvm::IRBuilder<> builder(loop_.getLoopPreheader()->getTerminator());
    ValueMap depths;
    llvm::Value* initial = start_.getIncomingValueForBlock(loop_.getLoopPreheader());
    llvm::Value* first = stack.push(builder, builder.getTrue(), builder.getInt32(0), {initial});
    llvm::SmallVector<llvm::PHINode*> phis(exits_.begin(), exits_.end());
    for (llvm::Instruction* member : members_) {
      if (auto* phi = llvm::dyn_cast<llvm::PHINode>(member)) phis.push_back(phi);
    }
    for (llvm::PHINode* phi : phis)
      depths[phi] = llvm::PHINode::Create(builder.getInt32Ty(), 2, "", phi->getIterator());
    for (const auto& [result, step] : steps_) {
      builder.SetInsertPoint(result);
      llvm::Value* term = step.term;
      if (auto* choice = llvm::dyn_cast<llvm::SelectInst>(result)) {
        // Adding -0 changes no number.
        llvm::Value* none = builder.getInt(llvm::APInt::getSignMask(type->getIntegerBitWidth()));
        const bool addsIfTrue = choice->getTrueValue() == step.sum;
        term = builder.CreateSelect(choice->getCondition(), addsIfTrue ? term : none,
                                    addsIfTrue ? none : term);
      }
      depths[result] = stack.push(builder, builder.getTrue(), depths[step.before], {term});
    }
    for (llvm::PHINode* phi : phis) {
      for (const auto& [value, block] : llvm::zip(phi->incoming_values(), phi->blocks())) {
        llvm::cast<llvm::PHINode>(depths[phi])
            ->addIncoming(contains(value) ? depths[value] : first, block);
      }
    }
    for (llvm::PHINode* exit : exits_) {
      builder.SetInsertPoint(exit->getParent()->getFirstInsertionPt());
      builder.SetCurrentDebugLocation(steps_.front().second.sum->getDebugLoc());
      exit->replaceAllUsesWith(stack.winner(builder, depths[exit]).front());
      members_.insert(exit);
    }
    for (const auto& [result, step] : steps_) members_.insert(step.sum);
    for (llvm::Instruction* member : members_) member->dropAllReferences();
    for (llvm::Instruction* member : members_) member->eraseFromParent();
  }

 private:
  /// `before + term`, or a choice between that and `before`.
  struct Step {
    llvm::CallInst* sum;
    llvm::Instruction* before;
    llvm::Value* term;
  };

  bool contains(llvm::Value* value) const {
    return members_.contains(llvm::dyn_cast<llvm::Instruction>(value));
  }

  bool admit(llvm::Instruction& user, llvm::Instruction* member) {
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&user)) {
      loop_.contains(phi) ? members_.insert(phi) : exits_.insert(phi);
      return true;
    }
    if (llvm::isa<llvm::SelectInst>(user)) {
      const auto isOwnSum = [&](const llvm::Value* arm) {
        return isFloatSum(arm) && arm->hasOneUse() &&
               llvm::is_contained(llvm::cast<llvm::User>(arm)->operand_values(), member);
      };
      return llvm::any_of(user.operand_values(), isOwnSum);
    }
    if (!isFloatSum(&user)) return false;
    llvm::Instruction* result = &user;
    if (auto* choice =
            user.hasOneUse() ? llvm::dyn_cast<llvm::SelectInst>(user.user_back()) : nullptr;
        choice != nullptr && llvm::is_contained(choice->operand_values(), member)) {
      result = choice;
    }
    steps_[result] = {llvm::cast<llvm::CallInst>(&user), member,
                      user.getOperand(user.getOperand(0) == member ? 1 : 0)};
    return members_.insert(result);
  }

  /// The stack has one state. So no path may use a value again after adding to it.
  bool isSound(llvm::Instruction& member) const {
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(&member)) {
      return llvm::all_of(phi->incoming_values(), [&](llvm::Use& use) {
        return contains(use) || (phi == &start_ && !loop_.contains(phi->getIncomingBlock(use)));
      });
    }
    const Step& step = steps_.find(&member)->second;
    llvm::SmallSetVector<const llvm::BasicBlock*, 8> later;
    later.insert(member.getParent());
    for (size_t next = 0; next < later.size();
         ++next) {  // NOLINT(modernize-loop-convert): it grows.
      for (const llvm::BasicBlock* block : llvm::successors(later[next])) {
        if (block == step.before->getParent() || !loop_.contains(block)) continue;
        if (block == member.getParent()) return false;
        later.insert(block);
      }
    }
    return llvm::all_of(step.before->uses(), [&](const llvm::Use& use) {
      const auto* user = llvm::cast<llvm::Instruction>(use.getUser());
      const auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
      return user == &member || user == step.sum ||
             !later.contains(phi != nullptr ? phi->getIncomingBlock(use) : user->getParent());
    });
  }

  llvm::Loop& loop_;
  llvm::PHINode& start_;
  llvm::SetVector<llvm::Instruction*> members_;
  llvm::SetVector<llvm::PHINode*> exits_;
  llvm::MapVector<llvm::Instruction*, Step> steps_;  ///< By result, each after what it adds to.
};

}  // namespace

bool isFloatSum(const llvm::Value* value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(value);
  if (call == nullptr) return false;
  const llvm::Function& callee = *call->getCalledFunction();
  return callee.getName().starts_with("__real_add_") && callee.arg_size() == 2 &&
         isMarkedPrivate(*callee.getArg(0)) && isMarkedPrivate(*callee.getArg(1));
}

void addAsTrees(llvm::Module& module, const Target& target) {
  if (!target.hasProductAndSplit) return;
  llvm::SetVector<llvm::Function*> functions;
  for (llvm::Function& callee : module) {
    for (llvm::User* call : callee.users()) {
      if (isFloatSum(call)) functions.insert(llvm::cast<llvm::Instruction>(call)->getFunction());
    }
  }
  unsigned regionCount = countRegions(module);
  for (llvm::Function* function : functions) {
    LoopNest nest(*function);
    nest.close();
    for (llvm::Loop* loop : nest.outerFirst()) {
      for (llvm::PHINode* phi :
           llvm::to_vector(llvm::make_pointer_range(loop->getHeader()->phis()))) {
        if (RunningSum sum(*loop, *phi); sum.find()) sum.rewrite(regionCount);
      }
    }
    for (llvm::BasicBlock& block : *function) {
      if (block.getSinglePredecessor() != nullptr) llvm::FoldSingleEntryPHINodes(&block);
    }
  }
}

}  // namespace secc::middle
