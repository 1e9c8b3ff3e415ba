#pragma once

#include <cstdint>
#include <map>

#include "middle/ir.h"

namespace secc::middle {

/// An address as a symbolic base plus a constant. Addresses with one base are equal exactly when
/// their offsets are.
struct Address {
  Value* object = nullptr;  ///< The `alloca`, global or allocation that it is in, if known.
  unsigned base = 0;
  int32_t offset = 0;
  bool isStatic = false;  ///< The base is the object's start.
};

/// Decomposes addresses into base and offset, also ones cast to integers. It computes modulo 2^32,
/// which is more cells than any memory has, so it may look through casts and wrapping arithmetic of
/// 32 bits and more.
class Addresses {
 public:
  Address of(Value* address);

 private:
  using Terms = std::map<Value*, uint32_t>;

  static void gather(Value* value, uint32_t factor, unsigned depth, Terms& terms, uint32_t& offset);

  DenseMap<Value*, Address> known_;
  std::map<Terms, unsigned> bases_;
};

}  // namespace secc::middle
