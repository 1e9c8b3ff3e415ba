#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "runtime/host/round.h"

namespace secc::runtime {

/// The products that a program of degree 2 has made, and the sums of them. A ciphertext names such
/// a sum as its `remainder`, and stands for its own plaintext plus that sum.
class DeferredProducts {
 public:
  struct Product {
    BoundedCell left;
    BoundedCell right;
  };
  struct Term {
    const Product* product;
    mpz_class weight;
  };
  struct Expansion {
    std::vector<Term> terms;                        ///< Also those whose weights cancel.
    std::vector<std::pair<size_t, int64_t>> parts;  ///< Later expansions, and their weights.
  };

  /// The remainder for a product, a sum and a multiple.
  uint32_t multiply(const BoundedCell& left, const BoundedCell& right);
  uint32_t add(const Cell& a, const Cell& b);
  uint32_t scale(const Cell& cell, mpz_class factor);

  /// A cell's remainder, negative if the cell is the negation of its ciphertext.
  static int64_t remainderOf(const Cell& cell);

  /// One expansion for each remainder. If `sharesSums`, one follows for each sum that several need,
  /// so that running totals take no more room than their products.
  std::vector<Expansion> expand(std::span<const int64_t> remainders, const mpz_class& modulus,
                                bool sharesSums) const;

 private:
  struct Sum {
    int64_t first;
    int64_t second;
    mpz_class factor = 1;
  };

  uint32_t append(std::variant<Sum, Product> node);

  std::vector<std::variant<Sum, Product>> nodes_;  ///< Numbered from 1.
};

}  // namespace secc::runtime
