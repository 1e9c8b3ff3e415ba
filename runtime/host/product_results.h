#pragma once

#include <cstdint>
#include <vector>

#include "runtime/formats/record.h"
#include "runtime/host/deferred_products.h"

namespace secc::runtime {

/// Turns results that hold deferred products into records that `decrypt` can finish, after Catalano
/// and Fiore (CCS 2015): the masked factors, the products to form of them, and a ciphertext that
/// takes the masks out again. From the first such result on, it holds all records back.
///
/// Hides: the factors, and the weights that open inputs give the products.
/// Reveals: how many products a result has, and which of them share a factor.
/// Checked by: `DegreeTwo` in tests/driver/test_blindness.py.
class ProductResults {
 public:
  ProductResults(const Manifest& manifest, RecordSink& sink) : manifest_(manifest), sink_(sink) {}

  /// `remainder` is that of the cell in a `Value`.
  void add(Record record, int64_t remainder = 0);

  /// Passes on what it holds. No work may be pending.
  void finish(const DeferredProducts& products, const CellArithmetic& arithmetic);

 private:
  struct Held {
    Record record;
    int64_t remainder;
  };

  const Manifest& manifest_;
  RecordSink& sink_;
  std::vector<Held> held_;
};

}  // namespace secc::runtime
