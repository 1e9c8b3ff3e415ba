#pragma once

#include "support/error.h"

namespace secc::runtime {

/// The program did something that the machine cannot, or ran out of steps.
class MachineFault : public RunError {
 public:
  using RunError::RunError;
};

/// An input turned out not to be a unit modulo N².
class NotACiphertext : public InputError {
 public:
  NotACiphertext() : InputError("an input is not a ciphertext under the program's key") {}
};

}  // namespace secc::runtime
