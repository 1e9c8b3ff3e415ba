#pragma once

#include <cstdint>
#include <functional>

#include "runtime/crypto/paillier.h"
#include "runtime/data/inputs.h"
#include "runtime/formats/enc_file.h"

namespace secc::runtime {

/// Writes the inputs that are given as a `.enc` file, the private ones encrypted under `key`.
/// `progress` hears how many values are done.
void encryptInputs(const Inputs& inputs, const PublicKey& key, Cells cells,
                   EncWriter::Output output, const std::function<void(uint64_t done)>& progress);

}  // namespace secc::runtime
