#include "stdlib/library.h"

#include <map>

namespace secc {

std::optional<std::string_view> libraryText(std::string_view path) {
  static const std::map<std::string_view, std::string_view> texts = {
#include "library_texts.inc"
  };
  const auto found = texts.find(path);
  if (found == texts.end()) return std::nullopt;
  return found->second;
}

}  // namespace secc
