#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/source_location.h"

namespace secc {

/// An `input` variable.
struct InputDeclaration {
  std::string name;
  bool isPrivate = false;
  unsigned bits = 0;  ///< 1 for `bool`, else 8, 16, 32 or 64.
  bool isSigned = false;
  std::vector<uint64_t> shape;  ///< Empty for a scalar. A first dimension of 0 is unstated.
};

/// One output statement; `puts` and `putchar` are written as formats too. Each conversion and each
/// `*` takes one value, but `%s` takes a count and then that many characters.
struct PrintSite {
  SourceLocation location;
  std::string format;
};

/// A place where a run can fault.
struct FaultSite {
  SourceLocation location;
  std::string message;
};

enum class Protection { Encryption, Oracle, Embedded };

/// What it takes, besides its cells, to feed a program and to read its output.
/// Sites are named by their index.
struct Manifest {
  std::vector<InputDeclaration> inputs;
  std::vector<PrintSite> prints;
  std::vector<FaultSite> faults;
  Protection protection = Protection::Encryption;
  /// With an embedded G, the addresses of the cells in which it counts as it runs.
  uint64_t gCallCounter = 0;
  uint64_t signTestCounter = 0;
  /// Whether it asks its oracle for products or splits, which protocol 1 lacks.
  bool needsBlindOracle = false;
  /// Whether it has products but no oracle, so that `decrypt` finishes them.
  bool defersProducts = false;
  /// Then, 0 if the key holder may see by how much each product counts in a result. Otherwise open
  /// inputs decide those weights, which lie below 2^this and are hidden.
  unsigned productWeightBits = 0;
};

}  // namespace secc
