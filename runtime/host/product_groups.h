#pragma once

#include <array>
#include <span>
#include <vector>

#include "runtime/oracle/jobs.h"
#include "support/zeroed_pages.h"

namespace secc::runtime {

/// A product of two slots, and the bits of each as a two's complement.
struct Product {
  std::array<uint32_t, 2> factors;
  std::array<uint16_t, 2> bits;
  uint32_t answer;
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
