#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/formats/enc_file.h"

/// What a file tells of itself to someone who has no other file.
namespace secc::runtime {

/// Whether `text` starts as a `.enc` file does.
bool looksLikeEnc(std::string_view text);
/// The same for a regular file.
bool isEncFile(const std::string& path);

struct EncSummary {
  EncHeader header;
  uint64_t ciphertexts = 0;
};

/// Reads a whole `.enc` file, and refuses one that is damaged, cut off or newer.
EncSummary summariseEnc(LineReader lines);

/// The format version that an image states; 0 if `text` is no image from `secc build`.
unsigned imageVersionOf(std::string_view text, const std::string& name);

}  // namespace secc::runtime
