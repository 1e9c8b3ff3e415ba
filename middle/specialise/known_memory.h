#pragma once

#include <cstdint>
#include <utility>

#include "middle/specialise/addresses.h"
#include "middle/specialise/scopes.h"

namespace secc::middle {

/// One load or store.
struct Access {
  Address address;
  unsigned region = 0;
  /// If this is true at run time, the access goes to a scratch cell instead.
  Value* diverted = nullptr;
};

/// What the cells hold at the current point of code that is written in topological order.
/// Nothing is copied at a branch: a fact counts if its scope is active and it is younger than every
/// store that may have touched its cell.
class KnownMemory {
 public:
  /// Globals start with their initial values, but for those in `changedRegions`.
  KnownMemory(const Scopes& scopes, const DenseSet<unsigned>& changedRegions);

  /// The value that a load gives, or null.
  Value* find(const Access& access, Type* type) const;

  void loaded(const Access& access, Value* value);
  void stored(const Access& access, Value* value);
  void cleared(const Value* object);
  void forget(unsigned region);

 private:
  using Time = uint64_t;

  struct Fact {
    Value* value = nullptr;
    Value* diverted = nullptr;
    Scopes::Scope scope = Scopes::kRoot;
    Time time = 0;
  };

  /// The times of a group of stores.
  class Stores {
   public:
    void add(unsigned base, Time time);
    Time latestWithoutBase(unsigned base) const { return base == base_ ? other_ : latest_; }

   private:
    unsigned base_ = 0;
    Time latest_ = 0;
    Time other_ = 0;
  };

  /// When a store through another base, or a clear of an unknown object, last may have hit a cell.
  Time lastHazard(const Access& access) const;

  const Scopes& scopes_;
  const DenseSet<unsigned>& changedRegions_;
  Time now_ = 0;
  Time lastClear_ = 0;
  DenseMap<std::pair<unsigned, int64_t>, Fact> cells_;
  DenseMap<const Value*, Fact> clears_;
  DenseMap<unsigned, Stores> byRegion_;
  /// By region and object; stores into an unknown object are under null.
  DenseMap<std::pair<unsigned, const Value*>, Stores> byObject_;
};

}  // namespace secc::middle
