#pragma once

#include <string>
#include <vector>

#include "driver/cli/options.h"
#include "runtime/crypto/paillier.h"
#include "runtime/data/inputs.h"
#include "runtime/formats/program_file.h"

/// The files that a command line names.
namespace secc::driver {

runtime::ProgramFile loadProgram(const std::string& path);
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
