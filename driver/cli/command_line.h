#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/cli/options.h"

namespace secc::driver {

struct Invocation {
  ExitStatus (*command)(const Options&) = nullptr;
  Options options;
};

/// Reads the arguments after the program's name. It answers `--help` and `--version` by itself, and
/// then gives nothing. Bad usage throws `InputError`.
std::optional<Invocation> parseCommandLine(std::vector<std::string> arguments);

}  // namespace secc::driver
