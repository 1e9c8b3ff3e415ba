#pragma once

#include <vector>

#include "middle/bounds/bound_graph.h"
#include "middle/lower/analyses.h"

namespace secc::middle {

/// Decides the premises. Switched-off code is only code that runs on other values, so a private
/// value leaves its range only downstream of what C leaves undefined: a signed overflow, a division
/// by zero or a shift that is too long. Every premise is assumed until such an operation can reach
/// it.
class Assumptions {
 public:
  Assumptions(const Module& module, const Analyses& analyses, const ValueRanges& openRanges);

  // What only the lowering knows.

  /// The bounds will tell whether `operation` overflows, so its `nsw` or `nuw` is no reason yet.
  /// Gives false if there is nothing to tell.
  bool leaveToBounds(const Value* operation, bool isSigned);
  /// Only low bits of `product` are made, and they are right even if it overflows.
  void excuseOverflow(const Value* product);
  /// `comparison` is 0 or 1 whatever it compares.
  void noteAlwaysBit(const Value* comparison) { alwaysBits_.insert(comparison); }
  /// `value` was reduced or folded, which gives another number if it is out of range.
  void noteConverted(const Value* value) { converted_.insert(value); }

  /// Drops the assumptions that these notes refute, once the lowering is done.
  void start();

  /// Each gives true if the assumption had held until now.
  bool dropRange(const Value* value);
  bool dropTests(const Value* value);
  void dropAll() { hasDroppedAll_ = true; }

  bool holds(const Premise& premise) const;

 private:
  using Values = DenseSet<const Value*>;

  void inspect(const Instruction& operation);
  bool isNarrowedChoice(const Instruction& operation) const;
  bool mayBeUndefined(const Instruction& operation) const;
  bool trustsTooMuch(const Value* arm, const User& test, unsigned depth) const;
  const Value* receiverOf(const Use& use) const;
  void dropSameNumber(const Value* value);

  const Analyses& analyses_;
  const ValueRanges& openRanges_;
  /// By node of `Carriers`: the private values that it stands for.
  DenseMap<const Value*, SmallVector<const Value*, 1>> readers_;
  std::vector<const Value*> suspects_;
  std::vector<const Instruction*> narrowedChoices_;
  DenseSet<std::pair<const Value*, unsigned>> mayOverflow_;  ///< With its signedness.
  Values excused_;
  Values alwaysBits_;
  Values converted_;
  Values inexact_;     ///< Nodes.
  Values outOfRange_;  ///< Nodes.
  Values drifting_;
  bool hasDroppedAll_ = false;
};

}  // namespace secc::middle
