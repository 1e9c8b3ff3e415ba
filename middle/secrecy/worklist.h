#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/SetVector.h>

#include <deque>
#include <functional>

#include "middle/secrecy/facts.h"

namespace secc::middle {

/// The items whose facts may be out of date; at first, all of an instance's. It hands them out in
/// source order, so that a forward flow of any length takes one sweep.
class Worklist {
 public:
  using Visitor = std::function<void(Instance&, const Value& item)>;

  explicit Worklist(Visitor visit) : visit_(std::move(visit)) {}

  /// Visits the stale items of `instance` until there are none, unless that is already under way.
  void solve(Instance& instance);
  /// The same, and then for every other instance that has become stale.
  void solveAll(Instance& root);

  void addCall(Instance& caller, const Instruction& call, const Instance& callee);
  void addReader(FieldId field, Instance& instance, const Instruction& load);

  void revisit(Instance& instance, const Value& item);
  /// The users of a `ret` are the calls.
  void revisitUsers(Instance& instance, const Value& value);
  void revisitCallers(const Instance& instance);
  void revisitReaders(FieldId field);

 private:
  using Items = llvm::SmallSetVector<std::pair<Instance*, const Instruction*>, 2>;

  struct Progress {
    llvm::BitVector stale;
    unsigned firstStale = 0;
    bool isBusy = false;
    bool isQueued = false;
    Items callers;
  };

  Progress& progressOf(const Instance& instance);

  Visitor visit_;
  std::deque<Progress> progress_;  // By instance.
  std::deque<Instance*> queue_;
  DenseMap<FieldId, Items> readers_;
};

}  // namespace secc::middle
