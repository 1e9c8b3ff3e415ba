#pragma once

#include <string>
#include <vector>

#include "driver/options.h"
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

/// `paths`, with each folder replaced by its `.enc` files in the order of their names.
std::vector<std::string> expandFolders(const std::vector<std::string>& paths);

/// Refuses outputs that would overwrite an input, a key, a source or each other.
void checkOutputs(const Options& options);

}  // namespace secc::driver
