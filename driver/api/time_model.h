#pragma once

#include "backend/evaluate/evaluate.h"

namespace secc::api {

/// Predicts the time of an encrypted run on one core, from a few milliseconds of measuring the
/// runtime's own arithmetic.
class TimeModel {
 public:
  TimeModel(unsigned keyBits, bool embedG);

  double seconds(const backend::Cost& cost) const;

 private:
  double addition_;
  double signTest_;
  double gCall_;  ///< Without its sign test.
};

}  // namespace secc::api
