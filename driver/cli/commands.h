#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/cli/options.h"

/// The commands of `secc`, as `docs/commands.md` describes them. They throw `secc::Error`.
namespace secc::driver {

ExitStatus runCommand(const Options& options);
ExitStatus checkCommand(const Options& options);
ExitStatus costCommand(const Options& options);
ExitStatus benchCommand(const Options& options);
ExitStatus lspCommand(const Options& options);
ExitStatus inspectCommand(const Options& options);
ExitStatus keygenCommand(const Options& options);
ExitStatus buildCommand(const Options& options);
ExitStatus encryptCommand(const Options& options);
ExitStatus formCommand(const Options& options);
ExitStatus execCommand(const Options& options);
ExitStatus decryptCommand(const Options& options);
ExitStatus oracleCommand(const Options& options);

/// `exec`, with something else in the place of `runtime::connectOracle` for a run on ciphertexts.
ExitStatus execThrough(const Options& options,
                       const std::function<decltype(runtime::connectOracle)>& connect);

struct Invocation {
  ExitStatus (*command)(const Options&) = nullptr;
  Options options;
};

/// Reads the arguments after the program's name. It answers `--help` and `--version` by itself, and
/// then gives nothing. Bad usage throws `InputError`.
std::optional<Invocation> parseCommandLine(std::vector<std::string> arguments);

}  // namespace secc::driver
