#pragma once

#include <compare>
#include <span>

#include "runtime/garbling/gates.h"
#include "support/image/port_protocol.h"

namespace secc::runtime {

/// A circuit on a number z of the key holder's and a number r of the host's. All but the first kind
/// tell of x = z − r, at one AND gate a bit.
struct Circuit {
  enum class Kind {
    Xor,      ///< The bits of z XOR r.
    Bits,     ///< The bits of x.
    Sign,     ///< Whether x > 0, and whether x < 0, each if it is wanted.
    Range,    ///< The low `rangeBits` bits of x and a 1 if x has no other bits; else zeros.
    NonZero,  ///< Whether x is not 0.
  };

  Kind kind = Kind::Xor;
  unsigned inputBits = 0;
  bool wantsPositive = false;
  bool wantsNegative = false;
  /// Whether x may need more than the input's bits. It then gets some sign, and never both.
  bool mayNotFit = false;
  unsigned rangeBits = 0;

  /// The test of a sign on at most `mostBits`.
  static Circuit sign(port::Bound bound, unsigned mostBits, bool wantsPositive, bool wantsNegative);
  /// Whether that test would give either sign.
  static Circuit nonZero(port::Bound bound, unsigned mostBits);

  auto operator<=>(const Circuit&) const = default;

  unsigned outputBits() const;
  size_t andGates() const;

  /// Runs many copies side by side, each on the next `inputBits` wires of r, and the next bits of z
  /// from `firstBit` on. Only the garbler has z. The result has each copy's outputs in turn.
  Labels run(Gates& gates, std::span<const Label> r, const BitString& z, size_t firstBit) const;
};

/// The bits that hold every value within `bound` as a two's complement, or `most` if that is less.
unsigned signedBits(port::Bound bound, unsigned most);

}  // namespace secc::runtime
