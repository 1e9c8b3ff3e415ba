#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/formats/image.h"
#include "support/file.h"
#include "support/image/manifest.h"

/// The `.sce` file of a compiled program: an image with its manifest in `#secc` lines.
namespace secc::runtime {

inline constexpr unsigned kImageVersion = 3;
inline constexpr size_t kMaxImageFileBytes = 1024 * kMebibyte;

/// By address: the `FILE:LINE` that the instructions from there on come from. It is empty for those
/// of a shared routine.
using SourceMap = std::map<uint64_t, std::string>;

struct ProgramFile {
  std::string name;  ///< What messages call it.
  Image image;
  Manifest manifest;
  std::string checksum;   ///< Of manifest and cells; results name their program by it.
  SourceMap sourceMap{};  ///< Only an image that was built from CEAL has one.
};

/// Sites keep only the names of their files, so that the text does not depend on any folder.
std::string writeProgramFile(Image image, const Manifest& manifest,
                             const SourceMap& sourceMap = {});

/// The `#secc` lines alone, as the CEAL text of a program starts with them; and their way back. The
/// second refuses a text that has none.
std::vector<std::string> manifestLines(const Manifest& manifest);
Manifest readManifest(std::string_view text, const std::string& name);

/// Only a run needs the cells, which take most of the time to read.
enum class ImagePart { Header, Whole };

/// Refuses a file that is damaged, cut off, newer, or not from `secc build`.
ProgramFile readProgramFile(std::string_view text, const std::string& name,
                            ImagePart part = ImagePart::Whole);

/// `encryption`, `oracle` or `embedded`.
std::string protectionName(Protection protection);

/// Refuses a version of `format` that this release cannot read, and returns any other.
unsigned checkVersion(uint64_t version, unsigned newest, const std::string& format);

/// The format version that an image states; 0 if `text` is no image from `secc build`.
unsigned imageVersionOf(std::string_view text, const std::string& name);

}  // namespace secc::runtime
