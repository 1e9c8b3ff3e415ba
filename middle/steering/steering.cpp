#include "middle/steering/steering.h"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "middle/analysis/carriers.h"
#include "middle/marks.h"
#include "middle/steering/forks.h"
#include "support/ir/lowered.h"

namespace secc::middle {
namespace {

/// Follows the host's own values through a module in lowered form: from the values of open inputs,
/// through operands, memory, calls and control dependence. `port_protocol.h` has the term.
///
/// Two runs with inputs of the same lengths do the same private work on the same public values,
/// unless there is a decision here, or they differ in what `Forks` leaves out.
/// Trusts: that different regions share no cell, and that the heap does not run out.
/// Checked by: tests/steering.
class OwnValues {
 public:
  /// A branch or an access of private work, and an input that decides it.
  struct Decision {
    const Instruction* place;
    unsigned input;
  };

  explicit OwnValues(Module& module) {
    for (const CallInst* read : ir::callsOf(module, Intrinsic::Input)) {
      if (!ir::countsRows(read)) add(read, ir::constantArgument(*read, 0));
    }
    if (pending_.empty()) return;
    carriers_.emplace(module);
    const ir::Recursion calls(module);
    for (const Function* function : calls.functions()) {
      for (const Instruction& step : llvm::instructions(*function)) {
        if (!ir::isCipher(step.getType())) {
          if (isa<LoadInst>(step) || ir::calleeOf(step) != nullptr)
            readers_[carriers_->readBy(&step)].push_back(&step);
        } else if (const std::optional<unsigned> region = openRegionOf(step)) {
          readers_[carriers_->ofRegion(*region)].push_back(&step);
        }
      }
    }
    work_.emplace(calls.functions());
    for (; !pending_.empty(); pending_.pop_front()) {
      const Value* value = pending_.front();
      for (const Use& use : value->uses()) follow(use, inputs_.at(value));
    }
  }

  bool contains(const Value* value) const { return inputs_.contains(value); }
  const std::vector<Decision>& decisions() const { return decisions_; }

 private:
  void add(const Value* value, unsigned input) {
    if (inputs_.try_emplace(value, input).second) pending_.push_back(value);
  }

  void write(const Value* carrier, unsigned input) {
    if (isa<PHINode, Argument>(carrier)) return add(carrier, input);
    for (const Instruction* reader : std::exchange(readers_[carrier], {})) {
      if (ir::isCipher(reader->getType())) {
        decisions_.push_back({reader, input});  // It takes an open cell as it is, with no `Lift`.
      } else {
        add(reader, input);
      }
    }
  }

  void follow(const Use& use, unsigned input) {
    const auto* user = cast<Instruction>(use.getUser());
    if (!work_->mayFollow(*user->getParent())) return;
    if (const Value* carrier = carriers_->writtenBy(use)) return write(carrier, input);
    if (isa<BranchInst>(user)) return followBranch(*user->getParent(), {user, input});
    const std::optional<Intrinsic> kind = ir::intrinsicOf(user);
    // A new block is all zeros wherever it lies, so its size does not make it the host's own.
    if (kind == Intrinsic::Take || kind == Intrinsic::Borrow) return;
    if (!work_->isWork(*user)) {
      isa<StoreInst>(user) ? write(carriers_->ofRegion(regionOf(*user)), input) : add(user, input);
    } else if (kind != Intrinsic::CipherLift && kind != Intrinsic::CipherScale &&
               kind != Intrinsic::Output) {
      decisions_.push_back({user, input});
    }
  }

  void followBranch(const BasicBlock& block, const Decision& cause) {
    if (decided_.contains(&block)) return;  // By a branch that decides all that this one does.
    decide(forksAt(block).ofBranch(block), block, nullptr, cause);
    followExits(block, cause);
  }

  void followExits(const BasicBlock& block, const Decision& cause) {
    const llvm::Loop* loop = forksAt(block).loopLeftBy(block);
    if (loop != nullptr && endedLoops_.insert(loop).second)
      decide(forksAt(block).ofExits(*loop), block, loop, cause);
  }

  void decide(const Forks::Fork& fork, const BasicBlock& start, const llvm::Loop* left,
              const Decision& cause) {
    for (const BasicBlock* block : fork.decided) decide(*block, cause);
    if (fork.join == nullptr) return;
    const DenseSet<const BasicBlock*> decided(fork.decided.begin(), fork.decided.end());
    for (const PHINode& phi : fork.join->phis()) {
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

  void decide(const BasicBlock& block, const Decision& cause) {
    if (!work_->mayFollow(block) || !decided_.insert(&block).second) return;
    for (const Instruction& step : block) {
      const auto* phi = dyn_cast<PHINode>(&step);
      if (phi != nullptr && phi->hasConstantValue() != nullptr) continue;
      if (work_->isWork(step) || (phi != nullptr && ir::isCipher(phi->getType()))) {
        decisions_.push_back(cause);
      } else if (isa<ReturnInst>(step)) {
        write(block.getParent(), cause.input);
      } else if (!ir::isCipher(step.getType())) {
        add(&step, cause.input);
        decideStores(step, cause.input);
      }
    }
    followExits(block, cause);
  }

  void decideStores(const Instruction& step, unsigned input) {
    if (isa<StoreInst>(step)) return write(carriers_->ofRegion(regionOf(step)), input);
    const Function* callee = ir::calleeOf(step);
    if (callee == nullptr || !decided_.insert(callee).second) return;
    for (const Instruction& inner : llvm::instructions(*callee)) decideStores(inner, input);
  }

  const Forks& forksAt(const BasicBlock& block) {
    // LLVM's dominator trees take no constant function.
    auto& function = const_cast<Function&>(*block.getParent());  // NOLINT(*-const-cast)
    return forks_.try_emplace(&function, function, *work_).first->second;
  }

  std::optional<Carriers> carriers_;  ///< This and the next only if there is an open input.
  std::optional<PrivateWork> work_;
  std::map<const Function*, Forks> forks_;
  /// The loads of each region and the calls of each function, until they are found to be own.
  DenseMap<const Value*, SmallVector<const Instruction*, 2>> readers_;
  DenseMap<const Value*, unsigned> inputs_;  ///< For each own value, one source.
  DenseSet<const Value*> decided_;           ///< Blocks, and the functions that they call.
  DenseSet<const llvm::Loop*> endedLoops_;
  std::deque<const Value*> pending_;
  std::vector<Decision> decisions_;
};

/// What a pass has made may have no line, and takes that of the code before it.
SourceLocation placeNear(const Instruction& instruction) {
  const Instruction* placed = &instruction;
  while (ir::locationOf(*placed).line == 0 && placed->getPrevNode() != nullptr)
    placed = placed->getPrevNode();
  return ir::locationOf(*placed);
}

bool isPrivateFault(const Instruction& instruction) {
  return ir::intrinsicOf(&instruction) == Intrinsic::PrivateFault;
}

/// The successor of a branch whose only effects are private faults, or null.
BasicBlock* faultArmOf(const OwnValues::Decision& decision) {
  const auto* branch = dyn_cast<BranchInst>(decision.place);
  if (branch == nullptr) return nullptr;
  BasicBlock* arm = branch->getSuccessor(0);
  const auto mayMove = [](const Instruction& step) {
    return isPrivateFault(step) || !(step.mayReadOrWriteMemory() || isa<PHINode>(step));
  };
  const bool onlyFaults = llvm::any_of(*arm, isPrivateFault) && llvm::all_of(*arm, mayMove);
  return onlyFaults && arm->getSinglePredecessor() != nullptr ? arm : nullptr;
}

void flatten(BasicBlock& arm) {
  auto* branch = cast<BranchInst>(arm.getSinglePredecessor()->getTerminator());
  while (!arm.front().isTerminator()) {
    Instruction& step = arm.front();
    step.moveBefore(branch);
    if (!isPrivateFault(step)) continue;
    IRBuilder<> builder(&step);
    Value* predicate = step.getOperand(0);
    Value* happens = builder.CreateZExt(branch->getCondition(), builder.getInt8Ty());
    step.setOperand(
        0, ir::emit(builder, Intrinsic::CipherScale, predicate->getType(), {predicate, happens}));
  }
}

}  // namespace

bool isSteered(Module& module) {
  return !OwnValues(module).decisions().empty();
}

void flattenOpenFaults(Module& module) {
  if (ir::callsOf(module, Intrinsic::PrivateFault).empty()) return;
  const OwnValues own(module);
  if (!llvm::all_of(own.decisions(), faultArmOf)) return;
  for (const OwnValues::Decision& decision : own.decisions()) {
    if (BasicBlock* arm = faultArmOf(decision)) flatten(*arm);
  }
}

void findSteering(ir::Program& program) {
  const OwnValues own(*program.module);
  for (const Intrinsic kind : {Intrinsic::CipherLift, Intrinsic::CipherScale}) {
    for (CallInst* call : ir::callsOf(*program.module, kind)) {
      if (own.contains(call->getArgOperand(call->arg_size() - 1))) ir::markHostsOwn(*call);
    }
  }
  if (own.decisions().empty()) return;
  const OwnValues::Decision first =
      std::ranges::min(own.decisions(), {}, [](const OwnValues::Decision& decision) {
        const SourceLocation place = placeNear(*decision.place);
        return std::tuple(faultArmOf(decision) != nullptr, place.line == 0, place);
      });
  program.manifest.steering = {program.manifest.inputs.at(first.input).name,
                               placeNear(*first.place)};
}

}  // namespace secc::middle
