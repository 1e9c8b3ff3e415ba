#include "middle/steering/own_values.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "middle/marks.h"
#include "support/ir/intrinsics.h"
#include "support/ir/lowered.h"

namespace secc::middle {

using ir::Intrinsic;
using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

OwnValues::OwnValues(llvm::Module& module) {
  for (const llvm::CallInst* read : ir::callsOf(module, Intrinsic::Input)) {
    if (!ir::countsRows(read)) add(read, ir::constantArgument(*read, 0));
  }
  if (pending_.empty()) return;
  carriers_.emplace(module);
  const ir::Recursion calls(module);
  for (const llvm::Function* function : calls.functions()) {
    for (const Instruction& step : llvm::instructions(*function)) {
      if (!ir::isCipher(step.getType())) {
        if (llvm::isa<llvm::LoadInst>(step) || ir::calleeOf(step) != nullptr)
          readers_[carriers_->readBy(&step)].push_back(&step);
      } else if (const std::optional<unsigned> region = openRegionOf(step)) {
        readers_[carriers_->ofRegion(*region)].push_back(&step);
      }
    }
  }
  work_.emplace(calls.functions());
  for (; !pending_.empty(); pending_.pop_front()) {
    const Value* value = pending_.front();
    for (const llvm::Use& use : value->uses()) follow(use, inputs_.at(value));
  }
}

void OwnValues::add(const Value* value, unsigned input) {
  if (inputs_.try_emplace(value, input).second) pending_.push_back(value);
}

void OwnValues::write(const Value* carrier, unsigned input) {
  if (llvm::isa<llvm::PHINode, llvm::Argument>(carrier)) return add(carrier, input);
  for (const Instruction* reader : std::exchange(readers_[carrier], {})) {
    if (ir::isCipher(reader->getType())) {
      decisions_.push_back({reader, input});  // It takes an open cell as it is, with no `Lift`.
    } else {
      add(reader, input);
    }
  }
}

void OwnValues::follow(const llvm::Use& use, unsigned input) {
  const auto* user = llvm::cast<Instruction>(use.getUser());
  if (!work_->mayFollow(*user->getParent())) return;
  if (const Value* carrier = carriers_->writtenBy(use)) return write(carrier, input);
  if (llvm::isa<llvm::BranchInst>(user)) return followBranch(*user->getParent(), {user, input});
  const std::optional<Intrinsic> kind = ir::intrinsicOf(user);
  // A new block is all zeros wherever it lies, so its size does not make it the host's own.
  if (kind == Intrinsic::Take || kind == Intrinsic::Borrow) return;
  if (!work_->isWork(*user)) {
    llvm::isa<llvm::StoreInst>(user) ? write(carriers_->ofRegion(regionOf(*user)), input)
                                     : add(user, input);
  } else if (kind != Intrinsic::CipherLift && kind != Intrinsic::CipherScale &&
             kind != Intrinsic::Output) {
    decisions_.push_back({user, input});
  }
}

const Forks& OwnValues::forksAt(const BasicBlock& block) {
  // LLVM's dominator trees take no constant function.
  auto& function = const_cast<llvm::Function&>(*block.getParent());  // NOLINT(*-const-cast)
  return forks_.try_emplace(&function, function, *work_).first->second;
}

void OwnValues::followBranch(const BasicBlock& block, const Decision& cause) {
  if (decided_.contains(&block)) return;  // By a branch that decides all that this one does.
  decide(forksAt(block).ofBranch(block), block, nullptr, cause);
  followExits(block, cause);
}

void OwnValues::followExits(const BasicBlock& block, const Decision& cause) {
  const llvm::Loop* loop = forksAt(block).loopLeftBy(block);
  if (loop != nullptr && endedLoops_.insert(loop).second)
    decide(forksAt(block).ofExits(*loop), block, loop, cause);
}

void OwnValues::decide(const Forks::Fork& fork, const BasicBlock& start, const llvm::Loop* left,
                       const Decision& cause) {
  for (const BasicBlock* block : fork.decided) decide(*block, cause);
  if (fork.join == nullptr) return;
  const llvm::DenseSet<const BasicBlock*> decided(fork.decided.begin(), fork.decided.end());
  for (const llvm::PHINode& phi : fork.join->phis()) {
    llvm::SmallPtrSet<const Value*, 2> choices;
    for (const auto& [from, value] : llvm::zip(phi.blocks(), phi.incoming_values())) {
      if (from == &start || decided.contains(from) || (left != nullptr && left->contains(from)))
        choices.insert(value);
    }
    // What a loop held at the test that ended it follows from its count.
    const auto isStateOfLoop = [&](const Value* value) {
      return left != nullptr && !left->isLoopInvariant(value);
    };
    if (choices.size() < 2 || llvm::all_of(choices, isStateOfLoop)) continue;
    ir::isCipher(phi.getType()) ? decisions_.push_back(cause) : add(&phi, cause.input);
  }
}

void OwnValues::decide(const BasicBlock& block, const Decision& cause) {
  if (!work_->mayFollow(block) || !decided_.insert(&block).second) return;
  for (const Instruction& step : block) {
    const auto* phi = llvm::dyn_cast<llvm::PHINode>(&step);
    if (phi != nullptr && phi->hasConstantValue() != nullptr) continue;
    if (work_->isWork(step) || (phi != nullptr && ir::isCipher(phi->getType()))) {
      decisions_.push_back(cause);
    } else if (llvm::isa<llvm::ReturnInst>(step)) {
      write(block.getParent(), cause.input);
    } else if (!ir::isCipher(step.getType())) {
      add(&step, cause.input);
      decideStores(step, cause.input);
    }
  }
  followExits(block, cause);
}

void OwnValues::decideStores(const Instruction& step, unsigned input) {
  if (llvm::isa<llvm::StoreInst>(step)) return write(carriers_->ofRegion(regionOf(step)), input);
  const llvm::Function* callee = ir::calleeOf(step);
  if (callee == nullptr || !decided_.insert(callee).second) return;
  for (const Instruction& inner : llvm::instructions(*callee)) decideStores(inner, input);
}

}  // namespace secc::middle
