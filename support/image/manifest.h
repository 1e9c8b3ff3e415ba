#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/source_location.h"

namespace secc {

/// A fixed-point real counts units of 2^-fractionBits. Its magnitude is below 2^this.
inline constexpr unsigned kRealWholeBits = 48;
inline constexpr unsigned kMinFractionBits = 8;
inline constexpr unsigned kMaxFractionBits = 40;

/// A constant of an enum.
struct Choice {
  std::string name;
  int64_t value = 0;
  std::string label{};
};

/// An `input` variable, or a field of one: an integer, a real, a struct, or an array of either.
/// Its values lie row by row and field by field.
struct InputDeclaration {
  std::string name;
  bool isPrivate = false;  ///< Of a struct: whether any field is.
  /// 1 for `bool`; 8, 16, 32 or 64; 1 + kRealWholeBits + fractionBits in fixed point; 0 for a
  /// struct.
  unsigned bits = 0;
  bool isSigned = false;
  std::vector<uint64_t> shape;  ///< Empty for a scalar. A first dimension of 0 is unstated.
  unsigned fractionBits = 0;    ///< 0 unless it is a fixed-point real.
  bool isText = false;          ///< An array of plain `char`: its last dimension is a string.
  std::vector<InputDeclaration> fields{};

  // What owners are told and held to. It is no part of the type, and a `.enc` file has none of it.
  std::string label{};            ///< The `///` comment above it.
  std::vector<Choice> choices{};  ///< Of an enum.
  bool isOneRow = false;          ///< Each owner gives exactly one row.
  bool isOneHot = false;          ///< Each row is a single 1 among zeros.

  /// An IEEE `float` or `double`. Its value is its bits, as a signed integer.
  bool isFloating = false;

  bool isFixedPoint() const { return fractionBits != 0; }
  bool isReal() const { return isFloating || isFixedPoint(); }
  bool isStruct() const { return !fields.empty(); }
  bool hasOpenValues() const {
    return !isPrivate || std::ranges::any_of(fields, &InputDeclaration::hasOpenValues);
  }
};

/// An `output` variable is described as the input that it can become.
using OutputDeclaration = InputDeclaration;

/// One output statement; `puts` and `putchar` are written as formats too. Each conversion and each
/// `*` takes one value, but `%s` takes a count and then that many characters.
struct PrintSite {
  /// The one value of `Status` stands in for the exit status that the host sees.
  enum class Stream { Output, Error, Status };

  SourceLocation location;
  std::string format;
  Stream stream = Stream::Output;
  /// A first value says whether C would print. If it is 0, so are all private ones after it.
  bool hasFlag = false;
};

/// A place where a run can fault.
struct FaultSite {
  SourceLocation location;
  std::string message;
};

/// A branch or an address of private work that an open input decides.
struct Steering {
  std::string input;
  SourceLocation location;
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
  /// The run gives the same results if private values are held modulo 2^this, at most 256.
  unsigned ringBits = 256;
  /// Whether a fault may depend on a private value, so that only the key holder learns of it.
  bool hasPrivateFaults = true;
  /// The first place, if any, where the host's own values decide which private values are combined.
  std::optional<Steering> steering{};
  /// Whether it has products but no oracle, so that `decrypt` finishes them.
  bool defersProducts = false;
  /// Then, 0 if the key holder may see by how much each product counts in a result. Otherwise open
  /// inputs decide those weights, which lie below 2^this and are hidden.
  unsigned productWeightBits = 0;
  /// Output i is sent just before the exit, as the values of print site i, whose format is empty.
  std::vector<OutputDeclaration> outputs{};
};

}  // namespace secc
