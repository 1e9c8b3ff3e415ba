#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/cli/options.h"
#include "runtime/crypto/paillier.h"
#include "runtime/data/inputs.h"
#include "runtime/formats/program_file.h"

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

// The files that a command line names.

runtime::ProgramFile loadProgram(const std::string& path, runtime::ImagePart part);
runtime::PublicKey loadPublicKey(const std::string& path);
runtime::PrivateKey loadPrivateKey(const std::string& path);

/// Reads the DATA of a command line, and reports its warnings.
api::FillInputs dataOf(const Options& options);

/// `paths`, with each folder replaced by the `.enc` files in it, whatever their names. Those are
/// sorted with numbers by value. Refuses a file that is named twice.
std::vector<std::string> expandFolders(const std::vector<std::string>& paths);

/// Refuses outputs that would overwrite an input, a key, a source or each other. Encrypted inputs
/// are replaced only by their like: by `-o` if it `writesInputs`, and a kept file by `--keep`.
void checkOutputs(const Options& options, bool writesInputs = false);

}  // namespace secc::driver
