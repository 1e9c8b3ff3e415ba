#pragma once

#include "middle/ir.h"

namespace secc::middle {

/// A carrier hands values from many writers to many readers: a `phi`, a parameter, a function's
/// result (named by the function) or a region of memory (named by one of its accesses).
class Carriers {
 public:
  explicit Carriers(const Module& module);

  /// The carrier that `value` is read from, or null if it is computed.
  const Value* readBy(const Value* value) const;

  /// The carrier that `use` writes its value to, or null.
  const Value* writtenBy(const Use& use) const;

  /// Null if nothing accesses the region.
  const Value* ofRegion(unsigned region) const { return regions_.lookup(region); }

  /// One name for a computed value, or for all the reads of one carrier.
  const Value* nodeOf(const Value* value) const {
    const Value* carrier = readBy(value);
    return carrier != nullptr ? carrier : value;
  }

 private:
  DenseMap<unsigned, const Value*> regions_;
};

}  // namespace secc::middle
