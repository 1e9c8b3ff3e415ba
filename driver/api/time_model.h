#pragma once

#include "backend/evaluate/evaluate.h"
#include "runtime/host/rehearsal.h"

namespace secc::api {

/// Predicts the time that the host and its oracle take together on one core, from a few
/// milliseconds of measuring the runtime's own arithmetic.
class TimeModel {
 public:
  TimeModel(unsigned keyBits, bool embedG, runtime::Cells cells, double latencySeconds);

  /// The seconds of some work, if it is done in wide batches. On shares that is rough.
  double work(const backend::Cost& cost) const;
  /// Those of a whole run on shares.
  double work(const runtime::Rehearsal& rehearsal) const;

  /// What the round trips of a whole run add to that.
  double waiting(uint64_t roundTrips) const;

 private:
  double embeddedRequests(const backend::Cost& cost) const;
  double sharedRequests(const backend::Cost& cost) const;
  double blindRequests(const backend::Cost& cost) const;

  unsigned keyBits_;
  bool embedG_;
  bool isOnShares_;
  double latency_;
  double multiplication_;
  double exponentiation_;
  double hash_;
};

}  // namespace secc::api
