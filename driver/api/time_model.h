#pragma once

#include "backend/evaluate/evaluate.h"

namespace secc::api {

/// Predicts the time that the host and a blind oracle take together on one core, from a few
/// milliseconds of measuring the runtime's own arithmetic.
class TimeModel {
 public:
  TimeModel(unsigned keyBits, bool embedG, double latencySeconds);

  /// The seconds of some work, if it is done in wide batches.
  double work(const backend::Cost& cost) const;

  /// What the round trips of a whole run add to that.
  double waiting(uint64_t roundTrips) const;

 private:
  double embeddedRequests(const backend::Cost& cost) const;
  double blindRequests(const backend::Cost& cost) const;

  unsigned keyBits_;
  bool embedG_;
  double latency_;
  double multiplication_;
  double exponentiation_;
};

}  // namespace secc::api
