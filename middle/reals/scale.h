#pragma once

#include <algorithm>
#include <vector>

#include "middle/ir.h"

namespace secc::middle {

/// An open integer that something was divided by. It counts by its magnitude, and 0 counts as 1.
struct Divisor {
  Value* value = nullptr;
  unsigned bits = 0;  ///< The magnitude is at most 2^bits.
  bool mayBeNegative = false;

  bool operator==(const Divisor&) const = default;
};

/// What an integer must be divided by to give a real: 2^shift, and each of `divisors`.
struct Scale {
  unsigned shift = 0;
  std::vector<Divisor> divisors = {};
  /// Whether a rounded reciprocal went into it, so that its last bits are noise.
  bool isRough = false;

  unsigned divisorBits() const {
    unsigned total = 0;
    for (const Divisor& divisor : divisors) total += divisor.bits;
    return total;
  }
  unsigned bits() const { return shift + divisorBits(); }

  /// The divisors that `other` has more of.
  std::vector<Divisor> lacking(const Scale& other) const {
    std::vector<Divisor> rest = other.divisors;
    for (const Divisor& divisor : divisors) {
      if (const auto found = std::ranges::find(rest, divisor); found != rest.end())
        rest.erase(found);
    }
    return rest;
  }

  /// The least scale that both divide.
  Scale joinedWith(const Scale& other) const {
    Scale joined{std::max(shift, other.shift), divisors, isRough || other.isRough};
    for (const Divisor& divisor : lacking(other)) joined.divisors.push_back(divisor);
    return joined;
  }

  bool operator==(const Scale&) const = default;
};

/// A real, as a signed integer of `width` bits and its scale.
struct Scaled {
  Value* number = nullptr;  ///< Of any integer type.
  Scale scale = {};
  unsigned width = 2;
  bool isOpen = false;
};

}  // namespace secc::middle
