#pragma once

#include <array>
#include <span>
#include <vector>

#include "runtime/oracle/jobs.h"
#include "support/zeroed_pages.h"

namespace secc::runtime {

/// A product of two slots, and the bits of each. The first is private, and a two's complement.
struct Product {
  /// The second is the same, or is the host's own.
  enum class Kind : uint8_t { Private, OwnSigned, OwnUnsigned };

  std::array<uint32_t, 2> factors;
  uint32_t answer;
  std::array<uint16_t, 2> bits;
  Kind kind;
};

/// Turns the products of a round into jobs. One factor of each is split into bits, and a split
/// serves all the products of its factor.
class ProductGroups {
 public:
  /// There are so many `slots`.
  void add(std::span<const Product> products, size_t slots, std::vector<Group>& groups);

 private:
  ZeroedPages marks_;  ///< A number for each slot, which is 0 between two calls.
};

}  // namespace secc::runtime
