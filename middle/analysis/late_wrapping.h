#pragma once

#include <optional>

#include "middle/analysis/bit_use.h"
#include "middle/target.h"

namespace secc::middle {

/// Values that flow round through sums and choices without ever being reduced. If the magnitudes of
/// what enters stay within `step` and `start`, those inside stay within `held`, since no run adds
/// 2^48 times.
struct LateGroup {
  unsigned id = 0;
  double step = 0;   ///< For what is added.
  double start = 0;  ///< For what is chosen or stored.
  double held = 0;
};

/// Finds the `phi` nodes and regions that may hold a number which is only congruent to their value,
/// so that a wrapping sum over a run-time loop needs no G.
class LateWrapping {
 public:
  LateWrapping(Module& module, const PrivateValues& privateValues, const Carriers& carriers,
               const ValueRanges& ranges, const BitUse& bitUse, const Target& target);

  /// Of a value or a carrier.
  std::optional<LateGroup> groupOf(const Value* node) const;

 private:
  const Carriers& carriers_;
  DenseMap<const Value*, LateGroup> groups_;
};

}  // namespace secc::middle
