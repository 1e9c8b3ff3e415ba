#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/diagnostics.h"
#include "support/ir/program.h"

namespace secc::frontend {

struct Options {
  std::vector<std::string> defines;  ///< `NAME` or `NAME=VALUE`.
  std::vector<std::string> includeDirectories;
  bool checkOverflow = false;  ///< Make signed overflow and bad shift counts faults.
};

/// Compiles secure C `text`, which came from `file`, to LLVM IR in source form.
/// Gives nothing if it reported an error. The deepest source that it accepts needs 64 MiB of stack.
std::optional<ir::Program> compile(const std::string& file, std::string text,
                                   const Options& options, Diagnostics& diagnostics);

}  // namespace secc::frontend
