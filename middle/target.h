#pragma once

#include <algorithm>
#include <limits>

namespace secc::middle {

/// The requests that the lowering may use, and what each is predicted to cost. Widths are in bits.
struct Target {
  /// G alone. The unit is one call, whatever its operands.
  static constexpr Target gAlone() { return {.call = 1}; }

  /// G, product and split. The unit is a microsecond of both parties at 2048 bits, in a wide batch.
  static constexpr Target blindOracle() {
    return {.hasProductAndSplit = true,
            .call = 200,
            .privateValue = 320,
            .productTerm = 340,
            .maskedBit = 5.5,
            .addition = 5,
            .roundTrip = 100};
  }

  bool hasProductAndSplit = false;
  double call = 0;          ///< One answer.
  double privateValue = 0;  ///< What G takes more for a y that is not open, besides its mask.
  double productTerm = 0;   ///< With its answer.
  double maskedBit = 0;
  double addition = 0;
  double roundTrip = 0;  ///< One request's share, since a batch has many.

  constexpr double masking(unsigned width) const { return maskedBit * (width + kMaskBits); }

  /// G(x, 1).
  constexpr double test(unsigned width) const { return masking(width) + call + roundTrip; }

  /// G(x, y), for a bit x.
  constexpr double gate(unsigned width) const { return test(1) + masking(width) + privateValue; }

  constexpr double product(unsigned first, unsigned second) const {
    if (!hasProductAndSplit) return kImpossible;
    return masking(first) + masking(second) + productTerm + roundTrip;
  }

  constexpr double split(unsigned width, unsigned fields) const {
    return hasProductAndSplit ? masking(width) + fields * call + roundTrip : kImpossible;
  }

  /// The low `count` bits of a number. With G, one test a bit, and all that it has above them.
  constexpr double decomposition(unsigned width, unsigned count) const {
    return std::min(split(width, count), (width > count + 1 ? width : count) * test(width));
  }

  /// By a number of that width: a doubling a bit, and an addition for every other.
  constexpr double scaling(unsigned width) const { return 1.5 * width * addition; }

 private:
  static constexpr unsigned kMaskBits = 42;
  static constexpr double kImpossible = std::numeric_limits<double>::infinity();
};

}  // namespace secc::middle
