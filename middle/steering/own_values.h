#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "middle/analysis/carriers.h"
#include "middle/steering/forks.h"

namespace secc::middle {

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
    const llvm::Instruction* place;
    unsigned input;
  };

  explicit OwnValues(llvm::Module& module);

  bool contains(const llvm::Value* value) const { return inputs_.contains(value); }
  const std::vector<Decision>& decisions() const { return decisions_; }

 private:
  void add(const llvm::Value* value, unsigned input);
  void write(const llvm::Value* carrier, unsigned input);
  void follow(const llvm::Use& use, unsigned input);
  void followBranch(const llvm::BasicBlock& block, const Decision& cause);
  void followExits(const llvm::BasicBlock& block, const Decision& cause);
  void decide(const Forks::Fork& fork, const llvm::BasicBlock& start, const llvm::Loop* left,
              const Decision& cause);
  void decide(const llvm::BasicBlock& block, const Decision& cause);
  void decideStores(const llvm::Instruction& step, unsigned input);
  const Forks& forksAt(const llvm::BasicBlock& block);

  std::optional<Carriers> carriers_;  ///< This and the next only if there is an open input.
  std::optional<PrivateWork> work_;
  std::map<const llvm::Function*, Forks> forks_;
  /// The loads of each region and the calls of each function, until they are found to be own.
  llvm::DenseMap<const llvm::Value*, llvm::SmallVector<const llvm::Instruction*, 2>> readers_;
  llvm::DenseMap<const llvm::Value*, unsigned> inputs_;  ///< For each own value, one source.
  llvm::DenseSet<const llvm::Value*> decided_;  ///< Blocks, and the functions that they call.
  llvm::DenseSet<const llvm::Loop*> endedLoops_;
  std::deque<const llvm::Value*> pending_;
  std::vector<Decision> decisions_;
};

}  // namespace secc::middle
