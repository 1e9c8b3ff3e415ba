#pragma once

#include "driver/api/secc.h"

namespace secc::api {

enum class FileKind { PublicKey, SecretKey, Image, Inputs, Results };

/// What anyone may know of a file: no part of a secret key, and no value.
struct FileDescription {
  FileKind kind = FileKind::PublicKey;
  std::string fingerprint;
  bool holdsKey = false;                   ///< Whoever reads the file can decrypt everything.
  std::optional<unsigned> version{};       ///< Keys have none.
  std::optional<unsigned> keyBits{};       ///< A `.enc` file does not state it.
  std::optional<Protection> protection{};  ///< Of an image.
  /// What an image runs on by default, and how a `.enc` file holds its values.
  std::optional<runtime::Cells> cells{};
  std::optional<std::string> image{};     ///< The checksum of this image, or of these results'.
  std::optional<uint64_t> ciphertexts{};  ///< In a `.enc` file.
  std::vector<InputDeclaration> inputs{};
  std::vector<OutputDeclaration> outputs{};
};

/// Tells a key, an image or a `.enc` file by its content, and refuses one that is damaged.
FileDescription inspect(const std::string& path);

}  // namespace secc::api
