#pragma once

#include <compare>
#include <string>

namespace secc {

/// A place in a source file. Lines and columns count from 1; 0 means unknown.
struct SourceLocation {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;  ///< In bytes.

  bool operator==(const SourceLocation&) const = default;
  std::strong_ordering operator<=>(const SourceLocation&) const = default;
};

}  // namespace secc
