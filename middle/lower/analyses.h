#pragma once

#include "middle/analysis/bit_use.h"
#include "middle/analysis/carriers.h"
#include "middle/analysis/late_wrapping.h"
#include "middle/analysis/private_values.h"
#include "middle/analysis/signedness.h"
#include "middle/analysis/value_ranges.h"

namespace secc::middle {

/// All that the lowering knows of a module in predicated form.
struct Analyses {
  explicit Analyses(Module& module, const Target& target = Target::gAlone())
      : target(target),
        privateValues(module),
        carriers(module),
        ranges(module, carriers),
        signedness(module, carriers),
        bitUse(module, privateValues, ranges),
        lateWrapping(module, privateValues, carriers, ranges, bitUse, target) {}

  Target target;
  PrivateValues privateValues;
  Carriers carriers;
  ValueRanges ranges;
  Signedness signedness;
  BitUse bitUse;
  LateWrapping lateWrapping;
};

}  // namespace secc::middle
