#include "middle/secrecy/worklist.h"

#include <algorithm>
#include <utility>

namespace secc::middle {

void Worklist::solve(Instance& instance) {
  Progress& progress = progressOf(instance);
  if (std::exchange(progress.isBusy, true)) return;
  const auto next = [&] {
    return progress.stale.find_first_in(progress.firstStale, progress.stale.size());
  };
  for (int item = next(); item >= 0; item = next()) {
    progress.stale.reset(item);
    progress.firstStale = item;
    visit_(instance, *instance.procedure.items()[item]);
  }
  progress.isBusy = false;
}

void Worklist::solveAll(Instance& root) {
  solve(root);
  for (; !queue_.empty(); queue_.pop_front()) {
    progressOf(*queue_.front()).isQueued = false;
    solve(*queue_.front());
  }
}

void Worklist::addCall(Instance& caller, const Instruction& call, const Instance& callee) {
  progressOf(callee).callers.insert({&caller, &call});
}

void Worklist::addReader(FieldId field, Instance& instance, const Instruction& load) {
  readers_[field].insert({&instance, &load});
}

void Worklist::revisit(Instance& instance, const Value& item) {
  Progress& progress = progressOf(instance);
  const unsigned number = instance.procedure.numberOf(&item);
  progress.stale.set(number);
  progress.firstStale = std::min(progress.firstStale, number);
  if (!progress.isBusy && !std::exchange(progress.isQueued, true)) queue_.push_back(&instance);
}

void Worklist::revisitUsers(Instance& instance, const Value& value) {
  if (isa<ReturnInst>(value)) revisitCallers(instance);
  for (const User* user : value.users()) revisit(instance, *user);
}

void Worklist::revisitCallers(const Instance& instance) {
  for (const auto& [caller, call] : progressOf(instance).callers) revisit(*caller, *call);
}

void Worklist::revisitReaders(FieldId field) {
  for (const auto& [instance, load] : readers_[field]) revisit(*instance, *load);
}

Worklist::Progress& Worklist::progressOf(const Instance& instance) {
  if (instance.id >= progress_.size()) progress_.resize(instance.id + 1);
  Progress& progress = progress_[instance.id];
  progress.stale.resize(instance.facts.size(), true);
  return progress;
}

}  // namespace secc::middle
