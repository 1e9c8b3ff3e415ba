#pragma once

#include "driver/ceal/command_line.h"
#include "support/error.h"

namespace secc::ceal {

/// A mistake in a CEAL source. The message starts with its place.
class ProgramError : public Error {
 public:
  using Error::Error;
};

/// Does what `commandLine` asks. Results go to standard output, and warnings to standard error.
void perform(const CommandLine& commandLine);

}  // namespace secc::ceal
