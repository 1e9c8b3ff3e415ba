#pragma once

#include <map>
#include <set>
#include <vector>

#include "middle/secrecy/facts.h"

namespace secc::middle {

/// Chooses the instance that serves a call.
///
/// A signature says which arguments are private, whether the call is under a private condition,
/// and what each pointer leads to. Calls inside a recursion leave out the last part, and so do all
/// new calls once the instances are far larger than the program: their pointees then mix.
///
/// One function gets at most `mostPatterns` patterns of private arguments. Calls with any further
/// pattern share an instance, in which a parameter is private if one of them makes it so.
class InstanceTable {
 public:
  InstanceTable(Secrecy& secrecy, size_t mostPatterns);

  bool hasMergedPatterns() const { return hasMergedPatterns_; }

  /// An instance that nothing calls, and that shares no callee with earlier ones.
  Instance& addRoot(const Procedure& procedure);
  /// Gives a new instance at the back of `Secrecy::instances` if there is none yet.
  Instance& calleeOf(const Instance& caller, const CallInst& call, bool isPredicated);

 private:
  enum class Detail : unsigned { Pointees, PrivacyOfPointees, Recursion };
  using Signature = std::vector<unsigned>;

  /// The instances through which one was first reached.
  struct Lineage {
    unsigned root = 0;
    unsigned cycleEntry = 0;
  };

  /// Which arguments are private; empty if the function has too many patterns already.
  Signature patternOf(const Instance& caller, const CallInst& call);
  Signature pointeesOf(const Instance& caller, const CallInst& call, Detail detail) const;
  Instance& add(const Procedure& procedure, Lineage lineage);

  Secrecy& secrecy_;
  DenseMap<const Function*, const Procedure*> procedures_;
  std::map<std::pair<const Procedure*, Signature>, Instance*> instances_;
  std::vector<Lineage> lineages_;
  std::map<const Function*, std::set<Signature>> patterns_;
  size_t mostPatterns_;
  bool hasMergedPatterns_ = false;
  size_t items_ = 0;
  size_t itemBudget_;
};

}  // namespace secc::middle
