#pragma once

#include <string>

#include "backend/evaluate/int256.h"
#include "support/image/port_protocol.h"

/// Arithmetic on plaintexts. It is exact up to 2^250, far past any bound. Beyond that it works as a
/// key does, modulo a large odd number: garbage still cancels, and never looks small.
namespace secc::backend::evaluator {

/// Whether |value| < 2^bits.
inline bool isBelow(const Int256& value, unsigned bits) {
  const Int256 size = value.isNegative() ? Int256{} - value : value;
  if (bits < 128) return size.high == 0 && size.low >> bits == 0;
  return bits >= 256 || size.high >> (bits - 128) == 0;
}

Int256 reduced(const Int256& value);
Int256 reducedProduct(const Int256& a, const Int256& b);

/// For a sum or a difference of two plaintexts.
inline Int256 asPlaintext(const Int256& value) {
  return isBelow(value, 250) ? value : reduced(value);
}

inline Int256 plaintextProduct(const Int256& a, const Int256& b) {
  return isBelow(a, 180) && isBelow(b, 70) ? a * b : reducedProduct(a, b);
}

inline Int256 fieldOf(const Int256& value, const port::Field& field) {
  const auto lowered = [](const Int256& number, unsigned places) -> Int256 {
    if (places >= 128) return {number.high >> (places - 128), 0};
    if (places == 0) return number;
    return {number.low >> places | number.high << (128 - places), number.high >> places};
  };
  const Int256 moved = lowered(value, field.first);
  const Int256 mask = lowered(Int256::of(-1), 256 - field.width);
  return {moved.low & mask.low, moved.high & mask.high};
}

std::string toText(const Int256& value);

}  // namespace secc::backend::evaluator
