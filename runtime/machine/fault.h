#pragma once

#include "support/error.h"

namespace secc::runtime {

/// The program did something that the machine cannot, or ran out of steps.
class MachineFault : public RunError {
 public:
  using RunError::RunError;
};

}  // namespace secc::runtime
